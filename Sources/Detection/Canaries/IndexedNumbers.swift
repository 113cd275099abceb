import ResidueModel

/// Counts the short numbers in a full-text index, to tell whether the index holds a canary's parts by chance.
///
/// The index of a mailbox has `21`, `03` and `1960` from three different mails, which does not show that the
/// date `21.03.1960` was stored.
struct IndexedNumbers {
  private static let mostDigits: Int = 5
  private static let greatestChance: Double = 0.001

  /// The numbers in the index, keyed by how many numbers of their format exist. `21` is under 100, as a
  /// number of two digits, and `1960` is under 200, as a year from 1900 to 2099.
  private var numbers: [Int: Set<Bytes>] = [:]

  mutating func add(_ term: Bytes) {
    if let possible = Self.countOfPossibleNumbers(like: term) { numbers[possible, default: []].insert(term) }
  }

  /// Returns whether `words` are two or more short numbers that could all be in the full-text index by
  /// chance. For example, an index with half of all two-digit numbers has both `21` and `03` one time in
  /// four.
  func mayHaveByChance(_ words: [Bytes]) -> Bool {
    let forms = words.compactMap(Self.countOfPossibleNumbers)
    guard words.count > 1, forms.count == words.count else { return false }
    let chances: [Double] = forms.map { Double(numbers[$0]?.count ?? 0) / Double($0) }
    return chances.reduce(1, *) > Self.greatestChance
  }

  /// Returns how many numbers have the same format as `word`, or nil if `word` is not a short number.
  private static func countOfPossibleNumbers(like word: Bytes) -> Int? {
    guard (1...mostDigits).contains(word.count), word.allSatisfy(\.isDigit) else { return nil }
    let isYear = word.count == 4 && (word.hasPrefix("19") || word.hasPrefix("20"))
    return isYear ? 200 : word.reduce(1) { count, _ in count * 10 }
  }
}
