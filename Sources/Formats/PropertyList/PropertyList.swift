import ResidueModel

/// Reads binary and XML property lists.
package enum PropertyList {
  package static let binaryMagic: Bytes = "bplist00"

  /// Returns whether `head`, the first bytes of a file or value, starts a binary or XML property list.
  package static func isPropertyList(_ head: Bytes) -> Bool {
    // `bplist00%D4%01…` is percent-encoded, and has to be decoded before it counts as a property list.
    guard !head.hasPrefix(binaryMagic) else { return !head.has("%", at: binaryMagic.count) }
    guard let first = head.first, first.is("<") || first.isSpace || first >= 0xEF else { return false }
    var scanner = XMLScanner(TextEncoding.honouringByteOrderMark(head.slice(upTo: 1024)))
    while let token = scanner.next() {
      switch token {
      case .open(let name, _, _): return name == "plist"
      case .text(let text) where !text.trimmed.isEmpty: return false
      default: continue
      }
    }
    return false
  }

  /// Returns whether `text` could be a property list that was truncated within its signature or XML prolog.
  package static func isCutOffStart(_ text: Bytes) -> Bool {
    if text.hasPrefix("bplist") || binaryMagic.hasPrefix(text) { return true }
    let tags = text.trimmed.parts(separatedBy: "<")
    return tags.count > 1 && tags[0].isEmpty
      && tags.dropFirst().allSatisfy {
        $0.hasPrefix("?") || $0.hasPrefix("!") || $0.hasPrefix("plist") || Bytes("plist").hasPrefix($0)
      }
  }

  /// Parses a property list, and throws if any of it is damaged.
  package static func parse(_ bytes: Bytes) throws(FormatError) -> Value {
    let (value, damage) = salvage(bytes)
    if let damage { throw damage }
    return value
  }

  /// Parses a binary property list that is followed by other data, so that its trailer cannot be located.
  package static func embedded(atStartOf bytes: Bytes) -> Value {
    BinaryPropertyList.readWithoutTrailer(bytes)
  }

  /// Parses as much of a property list as possible, and returns the first error along with the value.
  package static func salvage(_ bytes: Bytes) -> (value: Value, damage: FormatError?) {
    bytes.hasPrefix(binaryMagic)
      ? BinaryPropertyList.read(bytes) : XMLPropertyList.read(TextEncoding.honouringByteOrderMark(bytes))
  }
}
