import ResidueFormats
import ResidueModel

/// A log statement's constant words, in no order, and how many ids stand among them.
///
/// Each word is 12 bits of its hash: enough to tell statements apart, and too little to tell the word.
package struct StatementWords {
  /// Below the first, a word is taken for an id. Below the second, it may be one, and is printed with its length.
  private static let bits: (ofWord: Float, ofSureWord: Float) = (-2, 4)

  package private(set) var words: Set<Substring> = []
  private var ids: Int = 0

  init(_ tokens: [Bytes]) { self.init(words: tokens.map(Self.word)) }

  /// Nil stands for an id.
  private init(words all: [Substring?]) {
    (words, ids) = (Set(all.compactMap(\.self)), all.count { $0 == nil })
  }

  /// Of strings in code, without what they interpolate.
  package static func ofLiterals(_ texts: [Bytes]) -> [StatementWords] {
    let interpolation = Pattern(#"\\\([^)]*\)+|\$\{[^}]*\}|\$\w+|%(\{\w+\})?[\d.l]*[@a-z]"#)
    // An app's statements share most of their words, and judging one is slow.
    var known: [Bytes: Substring?] = [:]
    return texts.map { text in
      let holes = (try? interpolation?.ranges(in: text)) ?? []
      let constants = zip([0] + holes.map(\.upperBound), holes.map(\.lowerBound) + [text.count]).map {
        text.slice($0..<$1)
      }
      let tokens = constants.flatMap { $0.split(whereSeparator: LogLine.isSeparator) }
      return StatementWords(
        words: tokens.filter { $0.contains(where: \.isLetter) }.map { Bytes($0) }.map { token in
          if let word = known[token] { return word }
          let word = Self.word(token)
          known.updateValue(word, forKey: token)
          return word
        })
    }
  }

  private static func word(_ token: Bytes) -> Substring? {
    let isShort = token.count <= 4 && !token.contains(where: \.isDigit)
    let bits = isShort || token.contains { $0 >= 0x80 } ? Float.infinity : token.bitsForName
    guard bits > Self.bits.ofWord, token.count <= 40, !token.holds("@"),
      case let name = PlaceTemplate.of(token.string), name.contains(where: \.isLetter)
    else { return nil }
    let length = bits < Self.bits.ofSureWord ? String(token.count % 16, radix: 16) : ""
    return HashFunction.sha256.hash(Bytes(utf8: name)).hex.prefix(3) + length
  }

  package var count: Int { words.count }

  package func isPart(of other: StatementWords) -> Bool { words.isSubset(of: other.words) }

  package init(printed: String) {
    let parts = printed.split(separator: " ")
    (words, ids) = (Set(parts.dropLast()), parts.last.flatMap { Int($0) } ?? 0)
  }

  var printed: String { (words.sorted() + ["+\(ids)"]).joined(separator: " ") }

  /// An id may pass for a word in one run. The other run then has an id more, or a doubtful word of its length.
  package func isAlike(_ other: StatementWords) -> Bool {
    let (own, theirs) = (words.subtracting(other.words), other.words.subtracting(words))
    if own.isEmpty { return theirs.isEmpty || theirs.count + other.ids <= ids }
    if theirs.isEmpty { return own.count + ids <= other.ids }
    return (Array(own) + theirs).allSatisfy { $0.count == 4 }
      && own.compactMap(\.last).sorted() == theirs.compactMap(\.last).sorted()
  }
}
