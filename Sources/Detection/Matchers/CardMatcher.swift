import ResidueModel

/// Finds a card number that fails a card's checks, or has no name of its own, by the details beside it.
/// Testers type made-up numbers, and the app stores a real one in the same way.
final class CardMatcher: GroupMatcher {
  /// How far from a number in running text its security code may stand.
  private static let reach: Int = 160

  let cue: NameMeaning.Cues = [.cardNumber, .cardDetail]
  private let rule: Int?
  private let names: NameCache
  private let locator: Locator

  init(_ detector: Detector, names: NameCache, locator: Locator) {
    rule = detector.index(of: .cardAmongDetails)
    self.names = names
    self.locator = locator
  }

  /// What a name's words say about payment cards.
  static func cues(in words: [String]) -> NameMeaning.Cues {
    guard words.count <= 5 else { return [] }
    // Core Data's capitals and some programmers run the words together.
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
      guard names.entry(for: member.key).meaning.cues.contains(.cardNumber),
        let text = Self.text(of: member.value)
      else { return nil }
      return Self.number(in: text).map { (member.key, $0) }
    }
    guard let rule, !numbers.isEmpty, members.contains(where: vouches) else { return [] }
    return numbers.flatMap {
      locator.matches(Locator.Find(rule: rule, value: $0.digits, steps: [.key($0.key.string)]), context)
    }
  }

  /// For `cardNumber: …` in running text, where only a security code vouches.
  func matches(of name: Bytes, after separator: Range<Int>, in text: Bytes, _ context: Context) -> [Match] {
    let rest = text.slice(from: separator.upperBound).slice(upTo: 48)
    let start = separator.upperBound + rest.prefix { $0.is(" ") || Assignment.isQuote($0) }.count
    let digits = text.slice(from: start).slice(upTo: 24).prefix { $0.isDigit || $0.is(" ") || $0.is("-") }
    guard let rule, let number = Self.number(in: Bytes(digits)) else { return [] }
    let nearby = Lexicon.split(text.slice(from: start - Self.reach).slice(upTo: Self.reach * 2))
    guard nearby.contains(where: { [$0].ends(with: .securityCode) }) else { return [] }
    let find = Locator.Find(
      rule: rule, value: number, passage: (text, start..<start + number.count), steps: [.key(name.string)])
    return locator.matches(find, context)
  }

  /// A security code, or an expiry that gives a month and no day.
  private func vouches(_ member: Value.Member) -> Bool {
    let cues = names.entry(for: member.key).meaning.cues
    guard cues.contains(.cardDetail) else { return false }
    guard !cues.contains(.securityCode) else { return true }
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
