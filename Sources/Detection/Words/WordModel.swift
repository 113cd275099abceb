import ResidueEssentials
import ResidueModel

/// A statistical model of identifiers: English words in any case style, with numbers and separators.
///
/// It gives each character a cost in bits, which is low for a likely character. After `t`, an `e` costs few
/// bits and a `q` costs many. ``Randomness`` adds up these costs.
enum WordModel {
  private enum Kind: Int { case lower, upper, digit, separator }

  /// The kind of the previous character. `capitals` means two or more capitals in a row.
  private enum State: Int { case separator, lower, capital, capitals, digit }

  /// The chance that a small letter, a capital, a digit or a separator comes next, with a row for each
  /// `State`.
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

  /// The cost in bits of each letter after each other letter, indexed by `previous * 26 + next`. The BIP-39
  /// seed words serve as the sample of English.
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
    // Allow for names that are not single English words: a new word may start at any letter, and an
    // abbreviation may have any two letters in a row.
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

    /// Consumes the next character and returns its cost in bits.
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
