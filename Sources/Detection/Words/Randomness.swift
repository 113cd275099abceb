import ResidueEssentials
import ResidueModel

/// Decides whether text is random, like `kX9fQ2mZ7pLw4RtB`, or written by a person, like `userAccessToken`.
///
/// It compares the probability of the text under ``WordModel`` with its probability as uniform draws from its
/// alphabet. Text counts as random unless it is far more likely as words. Random text is 2ⁿ times more likely
/// as words at most once in 2ⁿ values, so tokens of one format nearly always get the same answer, whether or
/// not they happen to contain a digit.
///
/// Fingerprints do not use this type. They use `GeneratedText`, whose answers must never change.
struct Randomness {
  /// The ``margin`` that text must exceed to count as words. Text of under 18 bytes needs less.
  private static let widestMargin: Float = 14
  /// Text is certainly random if any substring is this many bits more likely as random characters than as
  /// words.
  private static let decisiveStretch: Float = 16
  /// How many bytes of a text are examined. More would not change the result.
  private static let longestSample: Int = 256

  /// How many bits more likely the text is as words than as random characters. Negative if it is less likely.
  private(set) var margin: Float = 0
  /// The largest number of bits by which any substring is more likely as random characters than as words.
  private var bestStretch: Float = 0
  private let length: Int

  /// Whether some substring is so unlike words that the text is certainly random.
  var isCertain: Bool { bestStretch >= Self.decisiveStretch }

  /// Whether the text is words. Short text cannot build up a large margin, so the threshold grows with its
  /// length.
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

  /// Returns the entropy of one character in the smallest usual alphabet that fits `text`: hex, base 36 or
  /// base 62.
  private static func bitsPerCharacter(of text: Bytes) -> Float {
    let isOneCase = !text.contains(where: \.isUpper) || !text.contains(where: \.isLower)
    if isOneCase, text.allSatisfy({ $0.isHexDigit || !$0.isLetter }) { return log2(16) }
    return isOneCase && text.allSatisfy(\.isAlphanumeric) ? log2(36) : log2(62)
  }

  /// Returns whether `text` has enough distinct characters to be random. A mask or a run of zeros does not.
  static func isVaried(_ text: Bytes) -> Bool {
    let seen = text.prefix(longestSample).reduce(UInt64(0)) { $0 | 1 << UInt64($1 & 63) }
    return seen.nonzeroBitCount >= min(text.count / 3, 5)
  }

  /// Returns whether `text` has enough digits to be a random number. One that starts with 1 needs 20, since a
  /// Unix timestamp starts with 1 and has up to 19.
  private static func isLongNumber(_ text: Bytes) -> Bool {
    text.allSatisfy(\.isDigit) && text.count >= (text.hasPrefix("1") ? 20 : 16)
  }
}

extension Bytes {
  package var isRandomText: Bool { Randomness.looksRandom(self) }

  /// How many bits more likely the text is as a chosen name than as an id. Words score about one bit for each
  /// letter, and ids score below zero.
  package var bitsForName: Float {
    // An id of only letters comes from a smaller alphabet than `Randomness` assumes, so lower the score.
    Randomness(of: self).margin - (allSatisfy(\.isLetter) ? Float(count) * 0.3 : 0)
  }
}
