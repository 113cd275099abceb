import ResidueModel

extension String {
  /// Decodes a file name, writing each byte that is not valid UTF-8 as `\xNN`.
  init(fileName bytes: UnsafeBufferPointer<UInt8>) {
    self.init(decoding: bytes, as: UTF8.self)
    // Decoding replaces invalid bytes with U+FFFD, which takes three bytes and starts with 0xEF. So if the
    // length is unchanged and there is no 0xEF, the name was valid.
    guard utf8.count != bytes.count || utf8.contains(0xEF) else { return }
    self = ""
    var rest = bytes[...]
    while let first = rest.first {
      var iterator = rest.makeIterator()
      var decoder = UTF8()
      if case .scalarValue(let scalar) = decoder.decode(&iterator) {
        unicodeScalars.append(scalar)
        rest = rest.dropFirst(UTF8.width(scalar))
      } else {
        self += "\\x" + Bytes([first]).hex
        rest = rest.dropFirst()
      }
    }
  }

  init(fileName bytes: Bytes) { self = bytes.withBuffer(String.init(fileName:)) }

  /// The components of a path. The split is done on bytes, because a slash followed by a combining mark would
  /// count as a single `Character`.
  var pathSegments: [String] { utf8.split(separator: 47).map { String(Substring($0)) } }

  /// The path without its last component. Empty if there is only one component.
  var parentPath: String { pathSegments.dropLast().joined(separator: "/") }

  /// Joins two paths with a slash. Either path may be empty.
  func appending(segment other: String) -> String {
    isEmpty ? other : other.isEmpty ? self : self + "/" + other
  }

  /// Every prefix of the path, ending with the path itself: `a`, `a/b` and `a/b/c` for `a/b/c`.
  var withAncestors: [String] {
    pathSegments.reduce(into: []) { $0.append(($0.last ?? "").appending(segment: $1)) }
  }

  /// Returns whether this path is `folder` or is inside it. Every path is inside the empty path.
  func isWithin(_ folder: String) -> Bool {
    folder.isEmpty || (utf8.starts(with: folder.utf8) && utf8.dropFirst(folder.utf8.count).first ?? 47 == 47)
  }

  /// Drops a leading folder path of `length` bytes, and the slash after it. For a length of 3, `a/b/c` gives
  /// `c`.
  func relativePath(after length: Int) -> String {
    length == 0 ? self : String(Substring(utf8.dropFirst(length + 1)))
  }

  func removing(prefix: String) -> String? { hasPrefix(prefix) ? String(dropFirst(prefix.count)) : nil }

  func removing(suffix: String) -> String? { hasSuffix(suffix) ? String(dropLast(suffix.count)) : nil }

  /// Tests for a suffix, ignoring case. `ending` must be lowercase ASCII.
  func hasSuffixIgnoringCase(_ ending: String) -> Bool {
    utf8.reversed().lazy.map(\.lowered).starts(with: ending.utf8.reversed())
  }

  var isUUID: Bool { utf8.count == 36 && utf8.allSatisfy { $0.isHexDigit || $0.is("-") } }
}
