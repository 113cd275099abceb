import ResidueFormats
import ResidueModel

/// The broad format of a value, which limits the kinds of personal data that it can be. For example, only a
/// `.text` column can hold messages.
///
/// Flags, zeros, random ids, binary data and nested records have no form, so the classifier never reports
/// them.
package enum ValueForm: Int, CaseIterable, Sendable {
  case text, number, date, point, link
  /// A number of eight or more digits, which may be a time, an id, a phone number or an amount.
  case longNumber
  /// A phone number or an e-mail address.
  case contact
  /// Ids, which are recognised only under a name such as `userId` or `idfv`.
  case userID, deviceID

  /// The number of bytes at the start of a text that determine its form.
  private static let headSize: Int = 64

  /// A table for counting character classes without branches. Summing the entries for a text's bytes gives
  /// five 8-bit counts in one integer: letters, digits, spaces, `@` and control characters.
  private static let counters: [Int] = (0...UInt8.max).map { (byte: UInt8) -> Int in
    let classes = [byte.isLetter || byte >= 0x80, byte.isDigit, byte.isSpace, byte.is("@"), byte < 0x20]
    return classes.firstIndex(of: true).map { 1 << (8 * $0) } ?? 0
  }

  /// Determines the form of `value`, given the tags of its name. The result is never `.point`: a latitude and
  /// a longitude are usually two cells, so ``ProfiledRow`` finds them.
  init?(of value: Value, named tags: ColumnTags) {
    if tags.has(anyOf: ColumnTags(.userID, .deviceID)), value.looksLikeID, let id = value.scalarText,
      !id.holds("@")
    {
      guard tags.has(.userID) || id.count >= 12 && id.contains(where: \.isDigit) else { return nil }
      self = tags.has(.userID) ? .userID : .deviceID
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
    self = form == .longNumber && tags.has(.phone) ? .contact : form
  }

  private static func form(of number: Double) -> ValueForm? {
    number == 0 || !number.isFinite ? nil : abs(number) < 1e7 ? .number : .longNumber
  }

  private static func form(of whole: Bytes) -> ValueForm? {
    let text = whole.slice(upTo: headSize)
    let sum = text.withBuffer { text in
      counters.withUnsafeBufferPointer { counters in text.reduce(0) { $0 &+ counters[Int($1)] } }
    }
    let letters = sum & 255
    let digits = sum >> 8 & 255
    let spaces = sum >> 16 & 255
    let hasAt = sum >> 24 & 255 > 0
    guard sum >> 32 == 0 else { return nil }
    guard letters + digits > 0, !text.looksLikeJSON else { return nil }
    if digits > 0, whole.count <= 40, let form = form(ofDigitsIn: text, digits: digits, letters: letters) {
      return form
    }
    // A cookie header such as `lang=en; id=7` has no form, because its parts are classified separately.
    guard spaces == 0 else { return letters > 0 && !startsWithCookie(text) ? .text : nil }
    if text.find("://") != nil { return text.hasPrefix("http") ? .link : nil }
    if hasAt, !text[0].is("@") { return .contact }
    // A long text without spaces is an id, unless it is in a script such as Chinese that uses no spaces.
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
    // Treat a blood pressure such as `120/80`, or a duration such as `3:20`, as a number.
    return letters == 0 && digits <= 6 && (text.holds("/") || text.holds(":")) ? .number : nil
  }
}
