/// A test that picks the files a ``Carver`` reads.
public struct Claim: Sendable {
  /// How many leading bytes a content test sees.
  package static let headSize: Int = 8192

  package let glob: PathGlob?
  package let test: (@Sendable (_ head: Bytes, _ size: Int) -> Bool)?
  package var skipsBundles: Bool = false
  /// The suffix of a companion that has to be there.
  package var companion: String?

  /// Files whose path ends with `pattern`, compared by whole components. `*` stands for any run of
  /// characters within a name and `**` for any number of folders: `Library/Preferences/*.plist`.
  public static func path(_ pattern: String) -> Claim { Claim(glob: PathGlob(pattern), test: nil) }

  /// Files that have `signature` at `offset`, under any name.
  public static func magic(_ signature: Bytes, at offset: Int = 0) -> Claim {
    content { head, _ in head.has(signature, at: offset) }
  }

  /// Files whose first bytes and size pass `test`. It runs on every file, so it must be quick.
  package static func content(_ test: @escaping @Sendable (_ head: Bytes, _ size: Int) -> Bool) -> Claim {
    Claim(glob: nil, test: test)
  }

  /// What is left of a file whose content never reached the disk.
  package static let zeros: Claim = .content { head, _ in head.isAllZero }

  /// Narrows a claim by content to the paths that end with `pattern`.
  public func at(_ pattern: String) -> Claim { Claim(glob: PathGlob(pattern), test: test) }

  /// Leaves out the files below a folder that is named as an app's bundle is.
  package var outsideBundles: Claim { Claim(glob: glob, test: test, skipsBundles: true) }

  /// Narrows a claim to the files that have a companion with this suffix.
  package func accompanied(by suffix: String) -> Claim {
    Claim(glob: glob, test: test, skipsBundles: skipsBundles, companion: suffix)
  }

  package func matches(path: [Bytes], head: Bytes, size: Int) -> Bool {
    glob?.matches(path) != false && test?(head, size) != false
      && !(skipsBundles && path.dropLast().contains(where: \.looksLikeBundleName))
  }
}

/// A pattern over the last components of a path.
package struct PathGlob: Sendable {
  private let components: [Bytes]

  package init(_ pattern: String) { components = Bytes(utf8: pattern).parts(separatedBy: "/") }

  /// The pattern for the file's own name.
  package var name: Bytes { components[components.count - 1] }

  package func matches(_ path: [Bytes]) -> Bool { matches(components.count, path, path.count) }

  /// Whether a file in `folder` could match, whatever its name.
  package func admits(folder: [Bytes]) -> Bool {
    name == "**" || matches(components.count - 1, folder, folder.count)
  }

  private func matches(_ patternEnd: Int, _ path: [Bytes], _ pathEnd: Int) -> Bool {
    guard patternEnd > 0 else { return true }
    let pattern = components[patternEnd - 1]
    if pattern == "**" { return (0...pathEnd).contains { matches(patternEnd - 1, path, $0) } }
    return pathEnd > 0 && Self.matches(pattern, name: path[pathEnd - 1])
      && matches(patternEnd - 1, path, pathEnd - 1)
  }

  package static func matches(_ pattern: Bytes, name: Bytes) -> Bool {
    guard pattern != name, pattern != "*" else { return true }
    // Most patterns end in plain text, which rules out most names at once.
    if let last = pattern.last, last.isAlphanumeric, last != name.last { return false }
    return Glob.matches(pattern.string, name.string)
  }
}
