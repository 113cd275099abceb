import ResidueFormats
import ResidueModel

/// The broad form of a value, which limits the kinds of personal data that it can be. A position is never a text.
///
/// Flags, zeros, random ids, binary data and nested records have no form, and are never a finding of the judge's.
package enum ValueForm: Int, CaseIterable, Sendable {
  case text, number, date, point, link
  /// Eight digits or more, which may be a time, an id, a phone number or an amount.
  case longNumber
  /// A phone number or an e-mail address.
  case contact
  /// These two need a name that says so.
  case userID, deviceID

  /// So much of a text decides its form.
  private static let head: Int = 64

  /// For each byte, a one in the counter of its class: letters, digits, spaces, `@` or control characters. Each counter
  /// has eight bits of one number, so that a text is counted without a branch.
  private static let counters: [Int] = (0...UInt8.max).map { (byte: UInt8) -> Int in
    let classes = [byte.isLetter || byte >= 0x80, byte.isDigit, byte.isSpace, byte.is("@"), byte < 0x20]
    return classes.firstIndex(of: true).map { 1 << (8 * $0) } ?? 0
  }

  /// `senses` are those of the value's name. ``Row`` finds the positions, since most take two cells.
  init?(of value: Value, named senses: Senses) {
    if senses.has(anyOf: Senses(.userID, .deviceID)), value.looksLikeID, let id = value.scalarText,
      !id.holds("@")
    {
      guard senses.has(.userID) || id.count >= 12 && id.contains(where: \.isDigit) else { return nil }
      self = senses.has(.userID) ? .userID : .deviceID
      return
    }
    let form: ValueForm? =
      switch value {
      case .integer(let number): Self.form(of: Double(number))
      case .real(let number): Self.form(of: number)
      case .date: .date
      case .text(let text): Self.form(of: text)
      case .data(let bytes): Self.form(of: bytes).flatMap { TextEncoding.isLatin1(bytes) ? nil : $0 }
      default: nil
      }
    guard let form else { return nil }
    self = form == .longNumber && senses.has(.phone) ? .contact : form
  }

  private static func form(of number: Double) -> ValueForm? {
    number == 0 || !number.isFinite ? nil : abs(number) < 1e7 ? .number : .longNumber
  }

  private static func form(of whole: Bytes) -> ValueForm? {
    let text = whole.slice(upTo: head)
    let sum = text.withBuffer { text in
      counters.withUnsafeBufferPointer { counters in text.reduce(0) { $0 &+ counters[Int($1)] } }
    }
    let (letters, digits, spaces) = (sum & 255, sum >> 8 & 255, sum >> 16 & 255)
    let hasAt = sum >> 24 & 255 > 0
    guard sum >> 32 == 0 else { return nil }
    guard letters + digits > 0, !text.looksLikeJSON else { return nil }
    if digits > 0, whole.count <= 40, let form = form(ofDigitsIn: text, digits: digits, letters: letters) {
      return form
    }
    // A header such as `lang=en; id=7` is judged by its parts, as JSON is.
    guard spaces == 0 else { return letters > 0 && !startsWithCookie(text) ? .text : nil }
    if text.find("://") != nil { return text.hasPrefix("http") ? .link : nil }
    if hasAt, !text[0].is("@") { return .contact }
    // A script without spaces has long words, but other long words are ids.
    return letters > 0 && (text.contains { $0 >= 0x80 } || text.count <= (digits > 0 ? 10 : 32)) ? .text : nil
  }

  private static func startsWithCookie(_ text: Bytes) -> Bool {
    let firstWord = text.slice(upTo: text.firstIndex(where: \.isSpace) ?? text.count)
    return firstWord.hasSuffix(";") && firstWord.holds("=")
  }

  private static func form(ofDigitsIn text: Bytes, digits: Int, letters: Int) -> ValueForm? {
    let isDialled = text[0].is("+") || text[0].is("(") || text[0].is("0") && !text.holds(".")
    if letters == 0, isDialled, (9...15).contains(digits), !text.holds(":"), !text.holds("/") {
      return .contact
    }
    if let number = text.quantity { return form(of: number) }
    if text.looksLikeDate { return .date }
    if letters == 0, (7...15).contains(digits), !text.holds("."), !text.holds(":") { return .contact }
    // A pressure of `120/80`, or a duration of `3:20`.
    return letters == 0 && digits <= 6 && (text.holds("/") || text.holds(":")) ? .number : nil
  }
}
