import ResidueEssentials
import ResidueModel

/// How surprising each character is in an identifier: English words in any style, with numbers and separators.
enum WordModel {
  private enum Kind: Int { case lower, upper, digit, separator }

  /// What the last characters were.
  private enum State: Int { case separator, lower, capital, capitals, digit }

  /// For each state, the chance that a small letter, a capital, a digit or a separator follows.
  private static let kindChances: [[Float]] = [
    [0.55, 0.20, 0.22, 0.03],
    [0.82, 0.08, 0.02, 0.08],
    [0.70, 0.24, 0.02, 0.04],
    [0.08, 0.76, 0.03, 0.13],
    [0.05, 0.07, 0.63, 0.25],
  ]
  private static let kindBits: [Float] = kindChances.joined().map { -log2($0) }

  private static let letters: Int = 26
  /// The row of ``letterBits`` for the start of a word.
  private static let wordStart: Int = letters

  /// For each letter, the bits that it takes to name the next. The seed words serve as a sample of English.
  private static let letterBits: [Float] = {
    var counts = [[Float]](repeating: [Float](repeating: 0, count: letters), count: letters + 1)
    for word in SeedWords.all {
      var previous = wordStart
      for letter in word.map(number(of:)) {
        counts[previous][letter] += 1
        previous = letter
      }
    }
    let chances = counts.map { row in
      let total = row.reduce(0, +)
      return row.map { $0 / total }
    }
    // Words also run together, and some are abbreviations.
    return chances.flatMap { row in
      zip(row, chances[wordStart]).map { (within: Float, first: Float) -> Float in
        -log2(0.86 * within + 0.1 * first + 0.04 / Float(letters))
      }
    }
  }()

  private static func number(of letter: UInt8) -> Int { Int(letter.lowered - UInt8(ascii: "a")) }

  struct Reader {
    private let kindBits: [Float] = WordModel.kindBits
    private let letterBits: [Float] = WordModel.letterBits
    private var state: State = .separator
    private var previous: Int = wordStart

    /// Takes the next character.
    mutating func bits(for byte: UInt8) -> Float {
      let kind: Kind = byte.isLower ? .lower : byte.isUpper ? .upper : byte.isDigit ? .digit : .separator
      if kind == .upper, state == .lower { previous = wordStart }
      let bitsWithinKind: Float =
        switch kind {
        case .lower, .upper: letterBits[previous * letters + number(of: byte)]
        case .digit: log2(10)
        case .separator: "-_./:".utf8.contains(byte) ? 2.5 : 6
        }
      let bits = kindBits[state.rawValue * 4 + kind.rawValue] + bitsWithinKind
      previous = byte.isLetter ? number(of: byte) : wordStart
      state =
        switch kind {
        case .lower: .lower
        case .upper: state == .capital || state == .capitals ? .capitals : .capital
        case .digit: .digit
        case .separator: .separator
        }
      return bits
    }
  }
}
