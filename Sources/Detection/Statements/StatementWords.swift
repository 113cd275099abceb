import ResidueFormats
import ResidueModel

/// A redacted summary of a log statement, with which a diff tells statements apart. It has a one-byte code
/// for each constant word, and the number of ids and values.
///
/// `login failed for user=jo` is printed as the codes of its four words, and `+1` for the value `jo`. There
/// are only 240 codes for all words, so a code cannot confirm a guess at a word.
package struct StatementWords {
  /// Thresholds for a token's `bitsForName`, which is high for words and low for random ids. A token below
  /// `ofWord` is treated as an id. A token below `ofSureWord` may be an id, so only its length is kept.
  private static let bits: (ofWord: Float, ofSureWord: Float) = (-2, 4)
  /// The first of the 16 codes that encode the length of a token which may be an id.
  private static let firstLength: UInt8 = 240

  /// The codes of the distinct words, sorted. A code appears twice if two words share it by chance.
  package let codes: [UInt8]
  /// The number of ids and values in the statement.
  package let ids: Int

  package init(codes: [UInt8], ids: Int) {
    self.codes = codes.sorted()
    self.ids = ids
  }

  /// Summarises a statement's tokens. A nil element represents an id or a value.
  package init(_ words: [Word?]) {
    self.init(codes: Set(words.compactMap(\.self)).map(\.code), ids: words.count { $0 == nil })
  }

  package init(printed: String) {
    let parts = printed.split(separator: " ")
    self.init(
      codes: parts.dropLast().compactMap { UInt8($0, radix: 16) }, ids: parts.last.flatMap { Int($0) } ?? 0)
  }

  package var printed: String { (codes.map { Bytes([$0]).hex } + ["+\(ids)"]).joined(separator: " ") }

  /// A short id for the statement. It is a hash of the printed codes, so it reveals nothing more than they
  /// do.
  package var name: String { HashFunction.sha256.hash(Bytes(codes)).slice(upTo: 4).hex }

  /// Returns the number of this statement's words that `other` lacks.
  package func count(missingFrom other: StatementWords) -> Int {
    codes.difference(from: other.codes).insertions.count
  }

  /// Returns whether the two summaries could come from the same statement. A random id may be mistaken for a
  /// word in one run, so three words and an id are alike to the same three words and a fourth.
  package func isAlike(_ other: StatementWords) -> Bool {
    let own = count(missingFrom: other)
    let theirs = other.count(missingFrom: self)
    return own == 0 ? theirs == 0 || theirs + other.ids <= ids : theirs == 0 && own + ids <= other.ids
  }

  /// A constant word of a log statement. Reports store only its `code`. The longer `hash` stays in memory,
  /// where `--source` compares it with the words in the app's source code.
  package struct Word: Hashable {
    package let hash: Int
    let code: UInt8

    /// Creates a word from the first 12 bits of its SHA-256 hash. Pass `length` only if the word may be an
    /// id.
    package init(hash: Int, doubtfulLength length: Int?) {
      self.hash = hash
      code = length.map { firstLength + UInt8($0 & 15) } ?? UInt8(abs(hash % Int(firstLength)))
    }

    /// Returns nil if `token` is an id, a number or an e-mail address, or is longer than 40 bytes.
    package init?(_ token: Bytes) {
      let isShort = token.count <= 4 && !token.contains(where: \.isDigit)
      let bits = isShort || token.contains { $0 >= 0x80 } ? Float.infinity : token.bitsForName
      guard bits > StatementWords.bits.ofWord, token.count <= 40, !token.holds("@"),
        case let name = LocationTemplate.of(token.string), name.contains(where: \.isLetter)
      else { return nil }
      let digest = HashFunction.sha256.hash(Bytes(utf8: name))
      self.init(
        hash: Int(digest[0]) << 4 | Int(digest[1] >> 4),
        doubtfulLength: bits < StatementWords.bits.ofSureWord ? token.count : nil)
    }
  }
}
