import ResidueEssentials
import ResidueModel

/// A list of tokens that encodes one input to the classifier, such as a name or the traits of a column's
/// values.
///
/// The name `lastMessage` has a token for each word, one for its last word, and one for each run of four
/// letters, such as `mess`. The runs let the classifier recognise `ZLASTMESSAGE` too.
///
/// The weights identify a token only by its hash, so run `scripts/train-judge` after any change to how tokens
/// are made.
package final class Phrase {
  package struct Token: Hashable {
    enum Origin: Int {
      case word, lastWord, letters
      /// A ``ValueTrait`` that at least half of a column's values have (usual), or that fewer have (rare).
      case usualTrait, rareTrait
      case layout
    }

    private static let numbers: Bytes = .init(0...255)

    /// The token's hash, as four ASCII characters from `0` to `o`. The weights file uses the same spelling.
    package let key: UInt32
    /// How much the token's vector counts in its phrase's sum, where 32 is full weight.
    package let weight: Int

    init(_ origin: Origin, _ text: Bytes, weight: Int = 32) {
      key = UInt32(truncatingIfNeeded: text.quickHash(seed: origin.rawValue)) & 0x3F3F_3F3F + 0x3030_3030
      self.weight = weight
    }

    init(_ origin: Origin, _ number: Int, weight: Int = 32) {
      let byte = number & 255
      self.init(origin, Self.numbers.slice(byte..<byte + 1), weight: weight)
    }
  }

  private static let longestName: Int = 80
  private static let mostWords: Int = 32
  private static let weightOfLetters: Int = 10

  package let tokens: [Token]
  private(set) lazy var vector: [Int16] = Network.trained.vector(of: tokens)

  init(_ tokens: [Token]) { self.tokens = tokens }

  convenience init(name: Bytes) {
    var name = name.slice(upTo: Self.longestName)
    // Core Data writes `ZBODY` for `body`.
    if name.count > 2, name[0].is("Z"), !name.contains(where: \.isLower) { name = name.slice(from: 1) }
    let words = Self.words(ofName: name)
    var tokens: [Token] = []
    tokens.reserveCapacity(name.count + words.count + 1)
    for word in words {
      tokens.append(Token(.word, word))
      // A run is four bytes of an ASCII word, or six bytes of any other word. Six bytes are two Chinese
      // characters, which is a typical word.
      let marked = Bytes(joining: ["<", word, ">"])
      let length = word[0] < 0x80 ? 4 : 6
      for start in stride(from: 0, through: marked.count - length, by: 1) where marked[start] & 0xC0 != 0x80 {
        tokens.append(Token(.letters, marked.slice(start..<start + length), weight: Self.weightOfLetters))
      }
    }
    tokens.append(Token(.lastWord, words.last ?? ""))
    self.init(tokens)
  }

  /// Creates a phrase from the first words of each text. The more words there are, the less each one weighs.
  convenience init(texts: [Bytes]) {
    var words: [Bytes] = []
    words.reserveCapacity(Self.mostWords)
    for text in texts where words.count < Self.mostWords {
      var left = max(Self.mostWords / texts.count, 6)
      Self.forEachWord(in: text) { word in
        if !words.contains(word) { words.append(word) }
        left -= 1
        return left > 0 && words.count < Self.mostWords
      }
    }
    let weight = words.count <= 2 ? 32 : words.count <= 5 ? 22 : words.count <= 12 ? 15 : 10
    self.init(words.map { Token(.word, $0, weight: weight) })
  }

  private static func words(ofName name: Bytes) -> [Bytes] {
    guard name.count < 8 || name.count(where: \.isDigit) < 2 else {
      return Lexicon.split(withoutIDs: name) { _ in false }.words.compactMap { normalised(Bytes(utf8: $0)) }
    }
    var words: [Bytes] = []
    forEachWord(in: name) {
      words.append($0)
      return true
    }
    return words
  }

  /// Calls `visit` with the normalised form of each word in `text`, until `visit` returns false.
  @inline(__always)
  private static func forEachWord(in text: Bytes, _ visit: (Bytes) -> Bool) {
    let lowered = text.lowered
    Lexicon.forEachWord(in: text) { normalised(lowered.slice($0)).map(visit) ?? true }
  }

  /// Returns `word` in lower case, without accents or a plural `s`, or nil if nothing is left. The caller
  /// must already have lowered its ASCII letters.
  private static func normalised(_ word: Bytes) -> Bytes? {
    let plain = word.allSatisfy { $0 < 0x80 } ? word : Bytes(utf8: word.string.lowercased().withoutDiacritics)
    let isPlural = plain.count > 3 && plain.hasSuffix("s") && !plain.hasSuffix("ss")
    return plain.isEmpty ? nil : plain.slice(upTo: plain.count - (isPlural ? 1 : 0))
  }
}
