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

    /// Four characters from `0` to `o`, as the weights spell them.
    package let key: UInt32
    /// In 32nds.
    package let weight: Int

    init(_ origin: Origin, _ text: Bytes, weight: Int = 32) {
      key = UInt32(truncatingIfNeeded: text.quickHash(seed: origin.rawValue)) & 0x3F3F_3F3F + 0x3030_3030
      self.weight = weight
    }

    init(_ origin: Origin, _ number: Int, weight: Int = 32) {
      self.init(origin, Bytes(CollectionOfOne(UInt8(truncatingIfNeeded: number))), weight: weight)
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
    let words = Self.words(in: name, skippingIDs: true)
    var tokens: [Token] = []
    for word in words {
      tokens.append(Token(.word, word))
      // A script without spaces has a word in two characters, which take six bytes.
      let (marked, length) = (Bytes(joining: ["<", word, ">"]), word[0] < 0x80 ? 4 : 6)
      for start in stride(from: 0, through: marked.count - length, by: 1) where marked[start] & 0xC0 != 0x80 {
        tokens.append(Token(.letters, marked.slice(start..<start + length), weight: Self.weightOfLetters))
      }
    }
    self.init(tokens + [Token(.lastWord, words.last ?? "")])
  }

  /// The first words of some texts. The more words there are, the less each counts.
  convenience init(texts: [Bytes]) {
    var words: [Bytes] = []
    for text in texts {
      for word in Self.words(in: text, skippingIDs: false).prefix(max(Self.mostWords / texts.count, 6))
      where words.count < Self.mostWords && !words.contains(word) {
        words.append(word)
      }
    }
    let weight = words.count <= 2 ? 32 : words.count <= 5 ? 22 : words.count <= 12 ? 15 : 10
    self.init(words.map { Token(.word, $0, weight: weight) })
  }

  /// In lower case, without accents and without a plural's `s`.
  private static func words(in text: Bytes, skippingIDs: Bool) -> [Bytes] {
    let hasID = skippingIDs && text.count >= 8 && text.count(where: \.isDigit) >= 2
    return (hasID ? Lexicon.split(withoutIDs: text) { _ in false }.words : Lexicon.split(text)).map { word in
      let plain = Bytes(utf8: word.utf8.allSatisfy { $0 < 0x80 } ? word : word.withoutDiacritics)
      let isPlural = plain.count > 3 && plain.hasSuffix("s") && !plain.hasSuffix("ss")
      return isPlural ? plain.slice(upTo: plain.count - 1) : plain
    }.filter { !$0.isEmpty }
  }
}
