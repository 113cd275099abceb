import ResidueModel

/// The 2,048 English words of BIP-39, from the Bitcoin Improvement Proposals (MIT licence; see NOTICE).
enum SeedWords {
  static let lengths: ClosedRange<Int> = 3...8

  /// In alphabetical order, which gives each its number.
  static let all: [Bytes] = Bytes(PackageResources.bip39_english_txt).trimmed.parts(separatedBy: "\n").map(
    \.trimmed)

  private static let packed: [UInt64] = all.map(pack)

  /// The word's number, in whatever case it is written.
  static func number(of word: Bytes) -> Int? {
    guard lengths.contains(word.count) else { return nil }
    let key = pack(word)
    let position = packed.partitionPoint { $0 < key }
    return position < packed.count && packed[position] == key ? position : nil
  }

  /// A number that sorts as the word does.
  private static func pack(_ word: Bytes) -> UInt64 {
    word.reduce(0) { $0 << 8 | UInt64($1.lowered) } << (8 * (lengths.upperBound - word.count))
  }
}
