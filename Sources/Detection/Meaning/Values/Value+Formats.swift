import ResidueFormats
import ResidueModel

/// Quick tests of a value's format, for profiling columns.
extension Value {
  /// Placeholder account names that identify nobody.
  private static let placeholderIDs: Set<Bytes> = [
    "local", "anonymous", "guest", "default", "admin", "system", "unknown",
  ]

  var isPresent: Bool {
    switch self {
    case .null: false
    case .text(let bytes), .data(let bytes): !bytes.isEmpty
    case .list(let items): !items.isEmpty
    default: true
    }
  }

  /// The value as a number, whether it is stored as a number or as text. Nil if it is not numeric.
  package var number: Double? {
    switch self {
    case .real(let number): number
    case .integer(let number): Double(number)
    case .text(let text), .data(let text):
      text.count <= 24 && text.last?.isDigit == true ? Double(text.string) : nil
    default: nil
    }
  }

  /// The value as text, as a match stores it. Nil for lists, maps and other values that have no text form.
  package var scalarText: Bytes? {
    switch self {
    case .integer(let number): Bytes(utf8: String(number))
    case .real(let number), .date(let number): Bytes(utf8: String(number))
    default: bytes
    }
  }

  /// Whether the value is a plausible Unix time (2004 to 2033), in seconds or milliseconds.
  var isUnixTime: Bool {
    number.map { (1.1e9..<2e9).contains($0) || (1.1e12..<2e12).contains($0) } == true
  }

  /// Whether the value reads as prose rather than code or markup: three or more words, or a few characters of
  /// a script without spaces.
  var looksLikeSentence: Bool {
    guard let text = bytes, text.count >= 10, text[0].isLetter || text[0] >= 0x80 else { return false }
    let start = text.slice(upTo: 96)
    guard start.holds(" ") || start[0] >= 0xE0 else { return false }
    var spaces = 0
    var letters = 0
    var wide = 0
    for byte in start {
      guard byte >= 0x20 || byte.isSpace else { return false }
      spaces += byte.is(" ") ? 1 : 0
      letters += byte.isLower ? 1 : 0
      wide += byte >= 0x80 ? 1 : 0
    }
    return (spaces >= 2 || wide * 10 >= start.count * 9) && (letters + wide + spaces) * 4 >= start.count * 3
      && (wide == 0 || !TextEncoding.isLatin1(text))
  }

  var looksLikeID: Bool {
    if let int { return int >= 10_000 }
    guard let text = bytes, (5...128).contains(text.count), !Self.placeholderIDs.contains(text),
      !Wording.isPlaceholder(text)
    else { return false }
    return text.allSatisfy { (0x21..<0x7F).contains($0) }
      && text.contains { $0.isAlphanumeric && !$0.is("0") }
  }

  /// Whether the value may be a phone number or an e-mail address. A list is judged by its first item, and a
  /// map by its first four members.
  var looksLikeContact: Bool {
    if let first = items?.first { return first.looksLikeContact }
    if let members {
      return members.prefix(4).contains { $0.value.members == nil && $0.value.looksLikeContact }
    }
    return bytes.map { $0.holds("@") || $0.slice(upTo: 40).count(where: \.isDigit) >= 7 }
      ?? (int ?? 0 > 1_000_000)
  }
}

extension Bytes {
  /// Whether the text starts like JSON. The walker parses such text, and its members are classified
  /// separately.
  var looksLikeJSON: Bool {
    guard count > 2, self[0].is("{") || self[0].is("[") else { return false }
    return self[0].is("{") && self[1].isSpace
      || dropFirst().first { !$0.isSpace }.map(#""{["#.utf8.contains) == true
  }

  /// The number in a text that may also have a short unit or currency, as in `-12,50 €` or `500 mg`.
  var quantity: Double? {
    guard count <= 24, let start = firstIndex(where: \.isDigit), let last = lastIndex(where: \.isDigit) else {
      return nil
    }
    let lead = slice(upTo: start)
    let figure = slice(start..<last + 1)
    let unit = slice(from: last + 1)
    guard figure.allSatisfy({ $0.isDigit || $0.is(".") || $0.is(",") }), lead.count <= 4, unit.count <= 7,
      lead.last?.isLetter != true, figure.count(where: { $0.is(".") }) <= 1
    else { return nil }
    // The last dot or comma is the decimal separator, as in `12,50`. The exception is a comma before exactly
    // three digits, as in `1,250`, which separates thousands.
    let mark = figure.lastIndex { !$0.isDigit }.flatMap {
      figure[$0].is(",") && $0 == figure.count - 4 ? nil : $0
    }
    let digits = figure.reduce(0.0) { $1.isDigit ? $0 * 10 + Double($1 - 48) : $0 }
    let scale = (0..<(mark.map { figure.count - $0 - 1 } ?? 0)).reduce(1.0) { scale, _ in scale * 10 }
    return (lead.holds("-") ? -digits : digits) / scale
  }

  /// Whether the text looks like a date, as `2026-05-08`, `5/8/26` and `8 May 2026` do.
  var looksLikeDate: Bool {
    var groups = 0
    var length = 0
    var hasYear = false
    for index in 0...count {
      guard index == count || !self[index].isDigit else {
        length += 1
        continue
      }
      hasYear =
        hasYear
        || (length == 4 || length == 8) && (has("19", at: index - length) || has("20", at: index - length))
      groups += length > 0 ? 1 : 0
      length = 0
    }
    guard groups >= 2 else { return false }
    let letters = count { $0.isLetter }
    return letters <= 14 && (hasYear || groups >= 3 && letters <= 2 && holds("/"))
      && (groups >= 3 || letters >= 1)
  }
}
