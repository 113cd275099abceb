import ResidueEssentials
import ResidueModel

/// One thing that the network is told, such as a name or the look of a column's values, as a list of tokens.
///
/// The name `lastMessage` has a token for each word, for its last word, and for each run of four letters such as
/// `mess`. The runs let the network read `ZLASTMESSAGE` too.
///
/// The weights know a token only by its hash. After any change to how tokens are made, run `scripts/train-judge`.
package final class Phrase {
  package struct Token: Hashable {
    enum Origin: Int {
      case word, lastWord, letters
      /// A ``ValueTrait`` of most of a column's values, or of a few.
      case usualTrait, rareTrait
      case layout
    }

    private static let numbers: Bytes = .init(0...255)

    /// Four characters from `0` to `o`, as the weights spell them.
    package let key: UInt32
    /// In 32nds.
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
      // A script without spaces has a word in two characters, which take six bytes.
      let (marked, length) = (Bytes(joining: ["<", word, ">"]), word[0] < 0x80 ? 4 : 6)
      for start in stride(from: 0, through: marked.count - length, by: 1) where marked[start] & 0xC0 != 0x80 {
        tokens.append(Token(.letters, marked.slice(start..<start + length), weight: Self.weightOfLetters))
      }
    }
    tokens.append(Token(.lastWord, words.last ?? ""))
    self.init(tokens)
  }

  /// The first words of some texts. The more words there are, the less each counts.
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
      return Lexicon.split(withoutIDs: name) { _ in false }.words.compactMap { plain(Bytes(utf8: $0)) }
    }
    var words: [Bytes] = []
    forEachWord(in: name) {
      words.append($0)
      return true
    }
    return words
  }

  /// Gives `visit` each word in its ``plain(_:)`` form, until it returns false.
  @inline(__always)
  private static func forEachWord(in text: Bytes, _ visit: (Bytes) -> Bool) {
    let lowered = text.lowered
    Lexicon.forEachWord(in: text) { plain(lowered.slice($0)).map(visit) ?? true }
  }

  /// The word in lower case, without accents and without a plural's `s`. Its ASCII letters are in lower case already.
  private static func plain(_ word: Bytes) -> Bytes? {
    let plain = word.allSatisfy { $0 < 0x80 } ? word : Bytes(utf8: word.string.lowercased().withoutDiacritics)
    let isPlural = plain.count > 3 && plain.hasSuffix("s") && !plain.hasSuffix("ss")
    return plain.isEmpty ? nil : plain.slice(upTo: plain.count - (isPlural ? 1 : 0))
  }
}
