import ResidueModel

/// Whether a value looks like what its name says. A form's label under the same name does not.
extension Value {
  private static let keysOfDefinitions: Set<Bytes> = ["$ref", "placeholder", "required", "NSPropertyName"]
  private static let typeNames: Set<Bytes> = ["string", "number", "integer", "boolean", "array", "object"]
  /// Accounts that are nobody's.
  private static let standInIDs: Set<Bytes> = [
    "local", "anonymous", "guest", "default", "admin", "system", "unknown",
  ]

  var isPresent: Bool { self != .null && bytes?.isEmpty != true && items?.isEmpty != true }

  /// Whether this says what `key` is, as a schema or a form's description does, and holds no value for it.
  func defines(_ key: Bytes) -> Bool {
    members?.prefix(24).contains { member in
      (member.key == "name" && member.value.bytes == key) || Self.keysOfDefinitions.contains(member.key)
        || (member.key == "type" && Self.typeNames.contains(member.value.bytes ?? ""))
    } == true && self["value"] == nil
  }

  /// A number, however it is stored.
  package var number: Double? {
    switch self {
    case .real(let number): number
    case .integer(let number): Double(number)
    case .text(let text), .data(let text):
      text.count <= 24 && text.last?.isDigit == true ? Double(text.string) : nil
    default: nil
    }
  }

  /// The value as a finding holds it.
  package var scalarText: Bytes? {
    switch self {
    case .integer(let number): Bytes(utf8: String(number))
    case .real(let number), .date(let number): Bytes(utf8: String(number))
    default: bytes
    }
  }

  var looksLikeTime: Bool {
    if case .date = self { return true }
    if let number { return number > 1e8 }
    if let members { return members.prefix(8).contains { $0.value.members == nil && $0.value.looksLikeTime } }
    return bytes.map { $0.count <= 40 && $0.count(where: \.isDigit) >= 4 } == true
  }

  var looksLikeBirthDate: Bool {
    if case .date = self { return true }
    if let number { return abs(number) > 1e6 }
    if let members { return members.count >= 3 && members.count { $0.value.number ?? 0 > 0 } >= 3 }
    return bytes.map { $0.count <= 32 && $0.count(where: \.isDigit) >= 6 && !$0.hasPrefix("0000") } == true
  }

  /// Words that someone wrote, and no id, address or document.
  var looksLikeProse: Bool {
    guard let text = bytes, let first = text.first, !first.is("{"), !first.is("[") else { return false }
    let start = text.slice(upTo: 4096).trimmed.slice(upTo: 256)
    let traits = TextTraits(of: start)
    guard !traits.contains(.control), traits.contains(.nonASCII) || start.contains(where: \.isLetter) else {
      return false
    }
    return start.holds(" ") || traits.contains(.nonASCII)
      || (text.count <= 16 && text.allSatisfy { $0.isLetter || "!?.'".utf8.contains($0) }
        && !Wording.isPlaceholder(text))
  }

  var looksLikePersonName: Bool {
    guard let text = bytes, (2...80).contains(text.count), text.count(where: \.isSpace) <= 4 else {
      return false
    }
    return text.allSatisfy { $0.isLetter || $0 >= 0x80 || " .,'-".utf8.contains($0) }
      && text.contains { $0.isLetter || $0 >= 0x80 } && !Wording.isPlaceholder(text)
  }

  /// A house number and words.
  var looksLikeStreet: Bool {
    guard let text = bytes, (6...240).contains(text.count), text.holds(" "), !text.holds("@"),
      text.find("://") == nil
    else { return false }
    return text.contains(where: \.isDigit) && text.count { $0.isLower || $0 >= 0x80 || $0.isUpper } >= 4
      && text.count(where: \.isDigit) * 2 < text.count
  }

  var looksLikeID: Bool {
    if let int { return int >= 10_000 }
    guard let text = bytes, (5...128).contains(text.count), !Self.standInIDs.contains(text),
      !Wording.isPlaceholder(text)
    else { return false }
    return text.allSatisfy { (0x21..<0x7F).contains($0) }
      && text.contains { $0.isAlphanumeric && !$0.is("0") }
  }

  /// A phone number or an e-mail address, or a list that starts with one.
  var looksLikeContact: Bool {
    if let first = items?.first { return first.looksLikeContact }
    if let members {
      return members.prefix(4).contains { $0.value.members == nil && $0.value.looksLikeContact }
    }
    return bytes.map { $0.holds("@") || $0.slice(upTo: 40).count(where: \.isDigit) >= 7 }
      ?? (int ?? 0 > 1_000_000)
  }
}
