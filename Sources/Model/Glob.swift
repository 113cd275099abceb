import ResidueEssentials

/// Shell-style wildcard matching for names, ids and paths. Unlike in a shell, `*` also matches a slash, so
/// `Library/*.db` matches `Library/Caches/a.db`.
package enum Glob {
  /// Returns whether `pattern` matches all of `text`. Brackets are tried as a character class and then as
  /// literal characters, because file names such as `users/[id].json` contain them.
  package static func matches(_ pattern: String, _ text: String) -> Bool {
    fnmatch(pattern, text, FNM_NOESCAPE) == 0
      || pattern.utf8.contains(UInt8(ascii: "["))
        && fnmatch(pattern.replacing("[", with: "[[]"), text, FNM_NOESCAPE) == 0
  }

  /// Returns whether `pattern` contains no wildcard.
  package static func isLiteral(_ pattern: String) -> Bool {
    !pattern.utf8.contains(where: "*?[".utf8.contains)
  }
}
