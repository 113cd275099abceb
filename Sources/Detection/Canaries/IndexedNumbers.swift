import ResidueModel

/// The short numbers among a full-text index's terms. A mailbox has the parts of almost any date, each from another mail.
struct IndexedNumbers {
  private static let mostDigits: Int = 5
  private static let greatestChance: Double = 0.001

  /// By how many numbers of their form there can be.
  private var numbers: [Int: Set<Bytes>] = [:]

  mutating func add(_ term: Bytes) {
    if let possible = Self.possibleNumbers(like: term) { numbers[possible, default: []].insert(term) }
  }

  /// Whether `words` are several short numbers, which an index with these terms could well hold apart.
  func mayHaveByChance(_ words: [Bytes]) -> Bool {
    let forms = words.compactMap(Self.possibleNumbers)
    guard words.count > 1, forms.count == words.count else { return false }
    let chances: [Double] = forms.map { Double(numbers[$0]?.count ?? 0) / Double($0) }
    return chances.reduce(1, *) > Self.greatestChance
  }

  private static func possibleNumbers(like word: Bytes) -> Int? {
    guard (1...mostDigits).contains(word.count), word.allSatisfy(\.isDigit) else { return nil }
    let isYear = word.count == 4 && (word.hasPrefix("19") || word.hasPrefix("20"))
    return isYear ? 200 : word.reduce(1) { count, _ in count * 10 }
  }
}
