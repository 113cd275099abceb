import ResidueModel

/// Reads binary and XML property lists.
package enum PropertyList {
  package static let binaryMagic: Bytes = "bplist00"

  /// Whether the content starts as a property list does. `head` may be only its first bytes.
  package static func isPropertyList(_ head: Bytes) -> Bool {
    // Percent-encoding leaves the signature as it is.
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

  /// Whether a property list was cut off before it could be recognised.
  package static func isCutOffStart(_ text: Bytes) -> Bool {
    if text.hasPrefix("bplist") || binaryMagic.hasPrefix(text) { return true }
    let tags = text.trimmed.parts(separatedBy: "<")
    return tags.count > 1 && tags[0].isEmpty
      && tags.dropFirst().allSatisfy {
        $0.hasPrefix("?") || $0.hasPrefix("!") || $0.hasPrefix("plist") || Bytes("plist").hasPrefix($0)
      }
  }

  /// Reads an intact property list.
  package static func parse(_ bytes: Bytes) throws(FormatError) -> Value {
    let (value, damage) = salvage(bytes)
    if let damage { throw damage }
    return value
  }

  /// Reads a binary property list at the start of `bytes` whose end is not known.
  package static func embedded(atStartOf bytes: Bytes) -> Value {
    BinaryPropertyList.readWithoutTrailer(bytes)
  }

  /// Reads what there is to read, and says what stopped it if anything did.
  package static func salvage(_ bytes: Bytes) -> (value: Value, damage: FormatError?) {
    bytes.hasPrefix(binaryMagic)
      ? BinaryPropertyList.read(bytes) : XMLPropertyList.read(TextEncoding.honouringByteOrderMark(bytes))
  }
}
