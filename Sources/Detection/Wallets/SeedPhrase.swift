import ResidueFormats
import ResidueModel

/// Finds a crypto wallet's BIP-39 recovery phrase: 12 to 24 words from ``SeedWords`` with a valid checksum.
///
/// The words may be separated by spaces, commas, line breaks or numbering, as in `1. abandon 2. abandon …`.
enum SeedPhrase {
  static let wordCounts: [Int] = [24, 21, 18, 15, 12]
  /// The length of the shortest phrase: twelve words of three letters, with spaces between them.
  static let shortest: Int = 47
  /// Only one position in this many bytes is checked for a seed word. No phrase is shorter, so none is
  /// missed.
  private static let stride: Int = shortest
  /// The most bytes between two words, which allows for indented JSON such as `",\n    "`.
  private static let longestSeparator: Int = 12
  /// How many extra seed words may come directly before or after a phrase. A heading such as `seed phrase`
  /// adds two, since both words are on the word list.
  private static let mostExtraWords: Int = 2

  private struct Word {
    let number: Int
    let range: Range<Int>
  }

  static func ranges(in text: Bytes) -> [Range<Int>] {
    var found: [Range<Int>] = []
    var probe = stride - 1
    while probe < text.count {
      guard let word = word(around: probe, in: text) else {
        probe += stride
        continue
      }
      // Most seed words in ordinary text have no seed word beside them, so check that before collecting a
      // run.
      guard
        self.word(around: word.range.upperBound, in: text) != nil
          || self.word(around: word.range.lowerBound - 1, in: text, step: -1) != nil
      else {
        probe = max(probe + stride, word.range.upperBound + 1)
        continue
      }
      let run = run(through: word, in: text)
      if run.count >= 12 { found += phrases(among: run, in: text) }
      probe = max(probe + stride, run[run.count - 1].range.upperBound + 1)
    }
    return found
  }

  /// Returns the word at `position` if it is a seed word. If `position` is in a separator, the next word in
  /// the direction of `step` is tested.
  private static func word(around position: Int, in text: Bytes, step: Int = 1) -> Word? {
    var inside = position
    while text.indices.contains(inside), isSeparator(text[inside]), abs(inside - position) < longestSeparator
    {
      inside += step
    }
    guard text.indices.contains(inside), text[inside].isLetter else { return nil }
    var start = inside
    var end = inside + 1
    let longest = SeedWords.lengths.upperBound
    while start > 0, end - start <= longest, text[start - 1].isLetter { start -= 1 }
    while end < text.count, end - start <= longest, text[end].isLetter { end += 1 }
    return SeedWords.number(of: text.slice(start..<end)).map { Word(number: $0, range: start..<end) }
  }

  private static func isSeparator(_ byte: UInt8) -> Bool {
    switch byte {
    case ",", "\"", "'", ".", ")", "-", "+", "%", "|": true
    default: byte.isSpace || byte.isDigit
    }
  }

  private static func run(through middle: Word, in text: Bytes) -> [Word] {
    let before = sequence(first: middle) { word(around: $0.range.lowerBound - 1, in: text, step: -1) }
    let after = sequence(first: middle) { word(around: $0.range.upperBound, in: text) }
    return before.reversed() + after.dropFirst()
  }

  private static func phrases(among run: [Word], in text: Bytes) -> [Range<Int>] {
    if let phrase = phrase(among: run[...]) { return [phrase] }
    // A file may keep one phrase on each line.
    let starts = run.indices.filter { index in
      index == 0 || text.slice(run[index - 1].range.upperBound..<run[index].range.lowerBound).holds("\n")
    }
    return zip(starts, starts.dropFirst() + [run.count]).compactMap { phrase(among: run[$0..<$1]) }
  }

  private static func phrase(among run: ArraySlice<Word>) -> Range<Int>? {
    // A run in alphabetical order is the word list itself, which wallet apps ship.
    guard zip(run, run.dropFirst()).contains(where: { $0.number >= $1.number }),
      let count = wordCounts.first(where: { (0...mostExtraWords).contains(run.count - $0) })
    else { return nil }
    let start = (run.startIndex...run.endIndex - count).last {
      hasValidChecksum(run[$0..<$0 + count].map(\.number))
    }
    return start.map { run[$0].range.lowerBound..<run[$0 + count - 1].range.upperBound }
  }

  /// Verifies the BIP-39 checksum. Each word encodes 11 bits, and the last 1/33 of all bits must equal the
  /// start of the SHA-256 of the rest.
  private static func hasValidChecksum(_ numbers: [Int]) -> Bool {
    let bits = numbers.flatMap { number in (0..<11).reversed().map { UInt8(number >> $0 & 1) } }
    func byte(_ bits: ArraySlice<UInt8>) -> UInt8 { bits.reduce(0) { $0 << 1 | $1 } }
    let checkBits = bits.count / 33
    let entropy = Swift.stride(from: 0, to: bits.count - checkBits, by: 8).map { byte(bits[$0..<$0 + 8]) }
    return HashFunction.sha256.hash(Bytes(entropy))[0] >> (8 - checkBits) == byte(bits.suffix(checkBits))
  }
}
