import ResidueModel

/// Finds a card number by the expiry date or security code beside it, even if it fails the Luhn check or has
/// a generic name, as in `{"number": "1234 5678 9012 3456", "cvv": "123"}`.
///
/// Testers type made-up numbers, and the app would store a real one in the same way.
final class CardMatcher: GroupMatcher {
  /// The greatest distance in bytes between a card number and its security code in unstructured text.
  private static let reach: Int = 160

  let requiredHints: NameMeaning.Hints = [.cardNumber, .cardDetail]
  private let rule: Int?
  private let names: NameCache
  private let locator: Locator

  init(_ detector: Detector, names: NameCache, locator: Locator) {
    rule = detector.index(of: .cardAmongDetails)
    self.names = names
    self.locator = locator
  }

  /// Returns what the words of a key say about a payment card: `["card", "number"]` gives `.cardNumber`, and
  /// `["expiry"]` gives `.cardDetail`.
  static func hints(in words: [String]) -> NameMeaning.Hints {
    guard words.count <= 5 else { return [] }
    // The words may be run together, as in `cardnumber` or Core Data's `ZCARDNUMBER`.
    if words.count == 1 && words.ends(with: .cardNumberInOneWord)
      || words.ends(with: .cardNumber)
        && words.allSatisfy({ Tag.cardNumber.contains($0) || Tag.cardQualifier.contains($0) })
    {
      return .cardNumber
    }
    if words.ends(with: .securityCode) { return [.cardDetail, .securityCode] }
    return words.contains { $0.utf8.starts(with: "exp".utf8) } || words.ends(with: .validThru)
      ? .cardDetail : []
  }

  func matches(among members: [Value.Member], _ context: Context) -> [Match] {
    let numbers = members.compactMap { member -> (key: Bytes, digits: Bytes)? in
      guard names.entry(for: member.key).meaning.hints.contains(.cardNumber),
        let text = Self.text(of: member.value)
      else { return nil }
      return Self.number(in: text).map { (member.key, $0) }
    }
    guard let rule, !numbers.isEmpty, members.contains(where: confirmsCard) else { return [] }
    return numbers.flatMap {
      locator.makeMatches(Locator.Draft(rule: rule, value: $0.digits, steps: [.key($0.key.string)]), context)
    }
  }

  /// Matches `cardNumber: …` in unstructured text. There, only a nearby security code confirms the number.
  func matches(of name: Bytes, after separator: Range<Int>, in text: Bytes, _ context: Context) -> [Match] {
    let rest = text.slice(from: separator.upperBound).slice(upTo: 48)
    let start = separator.upperBound + rest.prefix { $0.is(" ") || Assignment.isQuote($0) }.count
    let digits = text.slice(from: start).slice(upTo: 24).prefix { $0.isDigit || $0.is(" ") || $0.is("-") }
    guard let rule, let number = Self.number(in: Bytes(digits)) else { return [] }
    let nearby = Lexicon.split(text.slice(from: start - Self.reach).slice(upTo: Self.reach * 2))
    guard nearby.contains(where: { [$0].ends(with: .securityCode) }) else { return [] }
    let find = Locator.Draft(
      rule: rule, value: number, passage: (text, start..<start + number.count), steps: [.key(name.string)])
    return locator.makeMatches(find, context)
  }

  /// Returns whether `member` is a security code, or an expiry date that has a month but no day.
  private func confirmsCard(_ member: Value.Member) -> Bool {
    let hints = names.entry(for: member.key).meaning.hints
    guard hints.contains(.cardDetail) else { return false }
    guard !hints.contains(.securityCode) else { return true }
    let parts = Self.text(of: member.value)?.split { $0.is("/") || $0.is(" ") || $0.is("-") } ?? []
    guard let month = parts.first.flatMap({ Int(Bytes($0).string) }), (1...12).contains(month) else {
      return false
    }
    return parts.count == 2 || parts.count == 1 && Lexicon.split(member.key).ends(with: .month)
  }

  private static func text(of value: Value) -> Bytes? {
    value.bytes ?? value.int.map { Bytes(utf8: String($0)) }
  }

  private static func number(in text: Bytes) -> Bytes? {
    ValueKind.digits(13...19).extract(from: text, strict: false).flatMap {
      Set($0.filter(\.isDigit)).count > 1 ? $0 : nil
    }
  }
}
