import ResidueModel

/// The 2,048 English words of BIP-39, from the Bitcoin Improvement Proposals (MIT licence; see NOTICE).
enum SeedWords {
  static let lengths: ClosedRange<Int> = 3...8

  /// The words in alphabetical order. A word's index is the number that it encodes in a phrase.
  static let all: [Bytes] = Bytes(PackageResources.bip39_english_txt).trimmed.parts(separatedBy: "\n").map(
    \.trimmed)

  private static let packed: [UInt64] = all.map(pack)
  /// A table of the words' hashes, which rejects most other words without a binary search.
  private static let filter: [Bool] = packed.reduce(into: Array(repeating: false, count: 1 << 15)) {
    $0[slot(of: $1)] = true
  }

  /// Returns the index of `word` in the list, ignoring case, or nil if it is not a seed word.
  static func number(of word: Bytes) -> Int? {
    guard lengths.contains(word.count) else { return nil }
    let key = pack(word)
    guard filter[slot(of: key)] else { return nil }
    let position = packed.partitionPoint { $0 < key }
    return position < packed.count && packed[position] == key ? position : nil
  }

  private static func slot(of key: UInt64) -> Int { Int(((key ^ key >> 32) &* 0x9E37_79B9_7F4A_7C15) >> 49) }

  /// Packs a word of up to eight letters into an integer that sorts in the same order as the word.
  private static func pack(_ word: Bytes) -> UInt64 {
    word.reduce(0) { $0 << 8 | UInt64($1.lowered) } << (8 * (lengths.upperBound - word.count))
  }
}
