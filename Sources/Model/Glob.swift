import ResidueEssentials

/// The one kind of pattern for names, ids and paths: a shell's, in which `*` also passes a slash.
package enum Glob {
  /// Brackets make a class, or stand for themselves, as in the route `users/[id].json`.
  package static func matches(_ pattern: String, _ text: String) -> Bool {
    fnmatch(pattern, text, FNM_NOESCAPE) == 0
      || pattern.utf8.contains(UInt8(ascii: "["))
        && fnmatch(pattern.replacing("[", with: "[[]"), text, FNM_NOESCAPE) == 0
  }

  package static func isLiteral(_ pattern: String) -> Bool {
    !pattern.utf8.contains(where: "*?[".utf8.contains)
  }
}
