import ResidueFormats
import ResidueModel

/// What a report keeps of a log statement, so that a diff can tell it from others: one byte for each constant word,
/// in no order, and the number of ids and values among them.
///
/// `login failed for user=jo` is printed as three such bytes and `+1`. One word in 240 has the same byte as a guess,
/// which is too many to confirm it.
package struct StatementWords {
  /// Below the first, a token is taken for an id. Below the second it may be one, and only its length is kept.
  private static let bits: (ofWord: Float, ofSureWord: Float) = (-2, 4)
  /// The codes from here on stand for the length of a doubtful word.
  private static let firstLength: UInt8 = 240

  /// Sorted. Two words that have one code by chance both stay.
  package let codes: [UInt8]
  package let ids: Int

  package init(codes: [UInt8], ids: Int) {
    self.codes = codes.sorted()
    self.ids = ids
  }

  /// Nil among `words` stands for an id or a value.
  package init(_ words: [Word?]) {
    self.init(codes: Set(words.compactMap(\.self)).map(\.code), ids: words.count { $0 == nil })
  }

  package init(printed: String) {
    let parts = printed.split(separator: " ")
    self.init(
      codes: parts.dropLast().compactMap { UInt8($0, radix: 16) }, ids: parts.last.flatMap { Int($0) } ?? 0)
  }

  package var printed: String { (codes.map { Bytes([$0]).hex } + ["+\(ids)"]).joined(separator: " ") }

  /// A short name for the statement. It is made from the printed codes, so it tells nothing more than they do.
  package var name: String { HashFunction.sha256.hash(Bytes(codes)).slice(upTo: 4).hex }

  /// How many of these words `other` lacks.
  package func count(missingFrom other: StatementWords) -> Int {
    codes.difference(from: other.codes).insertions.count
  }

  /// An id may pass for a word in one run. The other run then has an id more.
  package func isAlike(_ other: StatementWords) -> Bool {
    let (own, theirs) = (count(missingFrom: other), other.count(missingFrom: self))
    return own == 0 ? theirs == 0 || theirs + other.ids <= ids : theirs == 0 && own + ids <= other.ids
  }

  /// A constant word. Its whole hash stays in memory, where `--source` compares it with the words of the code.
  package struct Word: Hashable {
    package let hash: Int
    let code: UInt8

    /// `hash` is the first 12 bits of the word's SHA-256, and `length` is given if the word may be an id.
    package init(hash: Int, doubtfulLength length: Int?) {
      self.hash = hash
      code = length.map { firstLength + UInt8($0 & 15) } ?? UInt8(abs(hash % Int(firstLength)))
    }

    /// Nil for a token that is an id, a number or an address.
    package init?(_ token: Bytes) {
      let isShort = token.count <= 4 && !token.contains(where: \.isDigit)
      let bits = isShort || token.contains { $0 >= 0x80 } ? Float.infinity : token.bitsForName
      guard bits > StatementWords.bits.ofWord, token.count <= 40, !token.holds("@"),
        case let name = PlaceTemplate.of(token.string), name.contains(where: \.isLetter)
      else { return nil }
      let digest = HashFunction.sha256.hash(Bytes(utf8: name))
      self.init(
        hash: Int(digest[0]) << 4 | Int(digest[1] >> 4),
        doubtfulLength: bits < StatementWords.bits.ofSureWord ? token.count : nil)
    }
  }
}
