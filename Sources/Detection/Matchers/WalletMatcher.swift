import ResidueModel

/// Finds crypto wallets' recovery phrases and private keys, which a checksum tells apart from other text.
final class WalletMatcher {
  private let phraseRule: Int?
  private let keyRule: Int?
  private let locator: Locator

  init(_ detector: Detector, locator: Locator) {
    phraseRule = detector.index(of: .walletPhrase)
    keyRule = detector.index(of: .walletKey)
    self.locator = locator
  }

  func matches(in text: Bytes, _ context: Context) -> [Match] {
    guard text.count >= SeedPhrase.shortest, let phraseRule, let keyRule else { return [] }
    var found: [Match] = []
    for range in SeedPhrase.ranges(in: text) {
      found.add(
        locator.makeMatches(
          Locator.Draft(rule: phraseRule, value: text.slice(range), passage: (text, range)), context))
    }
    for (range, format) in WalletKey.keys(in: text) {
      let draft = Locator.Draft(
        rule: keyRule, value: text.slice(range), passage: (text, range), detail: format)
      found.add(locator.makeMatches(draft, context))
    }
    return found
  }

  /// Matches a recovery phrase that is stored as a list with one word in each item.
  func matches(inList items: [Value], _ context: Context) -> [Match] {
    guard let phraseRule, items.count >= 12, SeedPhrase.wordCounts.contains(items.count),
      items.allSatisfy({ $0.bytes.flatMap(SeedWords.number) != nil })
    else { return [] }
    let phrase = Bytes(items.compactMap(\.bytes).joined(separator: " ".utf8))
    guard SeedPhrase.ranges(in: phrase) == [phrase.indices] else { return [] }
    return locator.makeMatches(Locator.Draft(rule: phraseRule, value: phrase), context)
  }
}
