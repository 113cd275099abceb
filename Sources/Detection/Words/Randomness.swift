import ResidueEssentials
import ResidueModel

/// Detection's one test of whether text is random, or something that a programmer wrote.
///
/// It asks how much likelier the text is as words, numbers and separators than as even draws from its alphabet.
/// Text is random unless words win by a wide margin. Chance gives a margin of n bits at most once in 2ⁿ
/// values, so one kind of token gets one answer, whether or not it happens to have a digit.
///
/// Fingerprints have their own test, `GeneratedText`, which must never change.
struct Randomness {
  /// The margin, in bits, that even a long text has to reach to count as words.
  private static let widestMargin: Float = 14
  /// A stretch that is this many bits likelier as chance settles the matter, whatever stands around it.
  private static let decisiveStretch: Float = 16
  /// More adds nothing to the verdict.
  private static let longestSample: Int = 256

  /// By how many bits words explain the text better than chance does.
  private(set) var margin: Float = 0
  /// The most bits by which chance explains any one stretch better.
  private var bestStretch: Float = 0
  private let length: Int

  /// Whether chance explains some of it far better than words do.
  var isCertain: Bool { bestStretch >= Self.decisiveStretch }

  /// Short words cannot build up much of a margin.
  var readsAsWords: Bool { margin > min(Float(length - 4), Self.widestMargin) && !isCertain }

  static func looksRandom(_ text: Bytes) -> Bool {
    let sample = text.slice(upTo: longestSample)
    guard isVaried(sample) else { return false }
    guard sample.contains(where: \.isLetter) else { return isLongNumber(sample) }
    return !Randomness(of: sample).readsAsWords
  }

  init(of text: Bytes) {
    let text = text.slice(upTo: Self.longestSample)
    let bitsByChance = Self.bitsPerCharacter(of: text)
    var reader = WordModel.Reader()
    var stretch: Float = 0
    length = text.count
    for byte in text {
      let gain = (byte.isAlphanumeric ? bitsByChance : 6) - reader.bits(for: byte)
      margin += gain
      stretch = max(stretch - gain, 0)
      bestStretch = max(bestStretch, stretch)
    }
  }

  /// For the smallest usual alphabet that the text could come from.
  private static func bitsPerCharacter(of text: Bytes) -> Float {
    let isOneCase = !text.contains(where: \.isUpper) || !text.contains(where: \.isLower)
    if isOneCase, text.allSatisfy({ $0.isHexDigit || !$0.isLetter }) { return log2(16) }
    return isOneCase && text.allSatisfy(\.isAlphanumeric) ? log2(36) : log2(62)
  }

  /// Masks and zeros are no words, and not random either.
  static func isVaried(_ text: Bytes) -> Bool {
    let seen = text.prefix(longestSample).reduce(UInt64(0)) { $0 | 1 << UInt64($1 & 63) }
    return seen.nonzeroBitCount >= min(text.count / 3, 5)
  }

  /// Times since 1970 start with 1, and have up to 19 digits.
  private static func isLongNumber(_ text: Bytes) -> Bool {
    text.allSatisfy(\.isDigit) && text.count >= (text.hasPrefix("1") ? 20 : 16)
  }
}

extension Bytes {
  package var isRandomText: Bool { Randomness.looksRandom(self) }

  /// By how many bits it is likelier as a name that someone chose than as an id. Words get about one for each letter.
  package var bitsForName: Float {
    // An id may be drawn from letters alone.
    Randomness(of: self).margin - (allSatisfy(\.isLetter) ? Float(count) * 0.3 : 0)
  }
}
