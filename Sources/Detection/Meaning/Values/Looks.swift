import ResidueFormats
import ResidueModel

/// Whether a value looks like what its name says. A form's label under the same name does not.
extension Value {
  private static let keysOfDefinitions: Set<Bytes> = ["$ref", "placeholder", "required", "NSPropertyName"]
  private static let typeNames: Set<Bytes> = ["string", "number", "integer", "boolean", "array", "object"]
  private static let fileEndings: [Bytes] = Lexicon.list(
    ".png .jpg .jpeg .gif .webp .svg .ico .js .css .json .mp3 .mp4")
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

  /// The one item of a list, or else the value itself.
  var only: Value { items.flatMap { $0.count == 1 ? $0[0] : nil } ?? self }

  /// For a list or a map, its longest value.
  func longestText(depth: Int = 2) -> Bytes? {
    guard let parts = items ?? members?.map(\.value) else { return scalarText }
    return parts.prefix(16).compactMap { depth > 0 ? $0.longestText(depth: depth - 1) : $0.scalarText }.max {
      $0.count < $1.count
    }
  }

  /// A number that may have its unit or currency with it, in one text or in a small map.
  var quantity: Double? {
    if let number { return number }
    if let members { return members.count <= 4 ? members.lazy.compactMap(\.value.number).first : nil }
    guard let text = bytes, text.count <= 20, text.count(where: \.isLetter) <= 4, !looksLikeDate(text) else {
      return nil
    }
    return Double(Bytes(text.filter { $0.isDigit || $0.is("-") }).string)
  }

  private func looksLikeDate(_ text: Bytes) -> Bool { text.holds(":") || text.holds("/") }

  /// A body's value lies above one and below a day in seconds or a weight in grams. A series is a list of them.
  var looksLikeMeasurement: Bool {
    if case .date = self { return true }
    if let items { return items.prefix(4).contains { $0.looksLikeMeasurement } }
    return number.map { $0 > 1 && ($0 < 300_000 || $0 > 1e8) } ?? (bytes?.first?.isDigit == true)
  }

  /// A body may come with its type, as in `{"type": "text", "body": …}`, and that may be stored as text.
  var writtenText: Bytes? {
    guard let text = bytes else {
      return members == nil ? nil : longestText().flatMap { Value.text($0).looksLikeProse ? $0 : nil }
    }
    return looksLikeProse || text.hasPrefix("{") && text.slice(upTo: 256).find(#""text":"#) != nil
      ? text : nil
  }

  /// Three words or more, or a few characters of a script that has no spaces. No code, list or markup.
  var looksLikeSentence: Bool {
    guard let text = bytes, text.count >= 10, text[0].isLetter || text[0] >= 0x80 else { return false }
    let start = text.slice(upTo: 96)
    guard start.holds(" ") || start[0] >= 0xE0 else { return false }
    var (spaces, letters, wide) = (0, 0, 0)
    for byte in start {
      guard byte >= 0x20 || byte.isSpace else { return false }
      (spaces, letters, wide) = (
        spaces + (byte.is(" ") ? 1 : 0), letters + (byte.isLower ? 1 : 0), wide + (byte >= 0x80 ? 1 : 0)
      )
    }
    return (spaces >= 2 || wide * 10 >= start.count * 9) && (letters + wide + spaces) * 4 >= start.count * 3
      && (wide == 0 || !TextEncoding.isLatin1(text))
  }

  /// A title, a search or a diagnosis: a word or a line, and no id or address.
  var looksLikeLabel: Bool {
    guard let text = bytes, (2...400).contains(text.count), !text[0].is("{"), text.find("://") == nil else {
      return false
    }
    return text.contains { $0.isLetter || $0 >= 0x80 } && !TextTraits(of: text).contains(.control)
      && (text.holds(" ") || text.count <= 24 && !text.holds("_") && !Wording.isPlaceholder(text))
  }

  var looksLikeWebPage: Bool {
    guard let text = bytes, text.hasPrefix("http"), text.slice(upTo: 8).find("://") != nil else {
      return false
    }
    let path = text.slice(upTo: text.find("?") ?? text.count)
    return !Self.fileEndings.contains(where: path.hasSuffix)
  }

  /// Someone who writes or is written to, and no bound of a range or code of a language.
  var looksLikeParty: Bool {
    guard let text = bytes else {
      return int.map { $0 > 1000 && !(1_000_000_000..<2_000_000_000).contains($0) && $0 < 1 << 40 }
        ?? (bool == nil && number == nil)
    }
    let isDate =
      text.count(where: \.isDigit) * 2 > text.count && (text.holds("-") || text.holds(":"))
      && !text.hasPrefix("+")
    return text == "me" || text.count > 3 && !isDate && !(text.count == 5 && !text[2].isAlphanumeric)
  }

  var looksLikeTime: Bool {
    if case .date = self { return true }
    if let number { return number > 1e8 || number < 2.1e7 && number > 2e7 }
    if let members { return members.prefix(8).contains { $0.value.members == nil && $0.value.looksLikeTime } }
    return bytes.map {
      $0.count <= 40 && !$0.hasPrefix("{") && $0.count(where: \.isDigit) * 3 >= max($0.count, 12)
    } == true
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
