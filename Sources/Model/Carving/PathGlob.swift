/// A glob that matches the last components of a path. `Caches/*.db` matches `Library/Caches/a.db`.
package struct PathGlob: Sendable {
  private let components: [Bytes]

  package init(_ pattern: String) { components = Bytes(utf8: pattern).parts(separatedBy: "/") }

  /// The glob's last component, which matches the file's name.
  package var name: Bytes { components[components.count - 1] }

  package func matches(_ path: [Bytes]) -> Bool {
    matchesPrefix(components.count, of: path, upTo: path.count)
  }

  /// Returns whether the glob could match any file in `folder`.
  package func admits(folder: [Bytes]) -> Bool {
    name == "**" || matchesPrefix(components.count - 1, of: folder, upTo: folder.count)
  }

  /// Returns whether the glob's first `patternEnd` components match the end of `path[..<pathEnd]`.
  private func matchesPrefix(_ patternEnd: Int, of path: [Bytes], upTo pathEnd: Int) -> Bool {
    guard patternEnd > 0 else { return true }
    let pattern = components[patternEnd - 1]
    if pattern == "**" { return (0...pathEnd).contains { matchesPrefix(patternEnd - 1, of: path, upTo: $0) } }
    return pathEnd > 0 && Self.matchesComponent(pattern, name: path[pathEnd - 1])
      && matchesPrefix(patternEnd - 1, of: path, upTo: pathEnd - 1)
  }

  /// Returns whether one component of a glob matches one file or folder name.
  package static func matchesComponent(_ pattern: Bytes, name: Bytes) -> Bool {
    guard pattern != name, pattern != "*" else { return true }
    // Most patterns end with a literal character, so comparing the last byte rejects most names quickly.
    if let last = pattern.last, last.isAlphanumeric, last != name.last { return false }
    return Glob.matches(pattern.string, name.string)
  }
}
