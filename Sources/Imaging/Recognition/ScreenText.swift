import ResidueModel

/// The words that OCR read from a screen or picture, arranged in lines.
///
/// For example, "Balance" at the left edge and "$120.50" level with it at the right edge form the line
/// `Balance $120.50`.
package struct ScreenText {
  struct Word {
    let text: String
    let frame: PixelRect
    /// Tesseract's confidence in the word, from 0 to 100.
    let confidence: Double

    var isClear: Bool { confidence >= 50 && text.count >= 4 }
  }

  private(set) var lines: [[Word]] = []

  package init() {}

  /// Adds the words of one OCR pass, skipping lines that an earlier pass read. Words are grouped into lines
  /// by their vertical position, so that a label stays beside its value however far apart they are.
  mutating func add(_ words: [Word]) {
    var added: [[Word]] = []
    for word in words.sorted(by: { $0.frame.left < $1.frame.left }) {
      func offset(_ line: Int) -> Int {
        let last = added[line][added[line].count - 1].frame
        return abs(last.top + last.bottom - word.frame.top - word.frame.bottom)
      }
      let level = added.indices.filter { added[$0].last?.frame.isLevel(with: word.frame) == true }
      if let line = level.min(by: { offset($0) < offset($1) }), offset(line) <= word.frame.height {
        added[line].append(word)
      } else {
        added.append([word])
      }
    }
    added += added.flatMap(Self.repairedCardNumbers).map { [$0] }
    let known = Set(lines.map { $0.map(\.text) })
    lines += added.filter { !known.contains($0.map(\.text)) }.sorted { $0[0].frame.top < $1[0].frame.top }
  }

  /// Returns corrected versions of the 16-digit card numbers in `line`.
  ///
  /// Tesseract may drop a space or read a digit as a letter, as in `4242 A242 42424242`, and then no rule
  /// matches. A correction is a guess, so it is added to the text and does not replace the original.
  private static func repairedCardNumbers(in line: [Word]) -> [Word] {
    let lookalikes: [Character: Character] = ["A": "4", "O": "0", "I": "1", "l": "1"]
    return line.split { word in
      !word.text.count.isMultiple(of: 4) || !word.text.allSatisfy { $0.isNumber || lookalikes[$0] != nil }
    }.compactMap { groups in
      let read = groups.map(\.text).joined()
      let letters = read.count { !$0.isNumber }
      guard read.count == 16, letters <= 2, letters > 0 || (2...3).contains(groups.count),
        let first = groups.first
      else { return nil }
      let frame = groups.reduce(into: first.frame) { $0.include($1.frame) }
      return Word(text: String(read.map { lookalikes[$0] ?? $0 }), frame: frame, confidence: 0)
    }
  }

  /// The number of characters that were read with high confidence, for choosing between rotations of a
  /// screen.
  package var confidentCharacters: Int {
    lines.joined().filter { $0.confidence >= 80 }.reduce(0) { $0 + $1.text.count }
  }

  /// The whole text, with spaces between words and line feeds between lines, and each word's range in the
  /// text and box on the picture.
  package var joined: (text: String, words: [ScreenWord]) {
    var text = ""
    var words: [ScreenWord] = []
    for line in lines {
      for (position, word) in line.enumerated() {
        if !text.isEmpty { text += position == 0 ? "\n" : " " }
        let start = text.utf8.count
        let frame = word.frame
        text += word.text
        let box = Box(x: frame.left, y: frame.top, width: frame.width, height: frame.height)
        words.append(ScreenWord(range: start..<text.utf8.count, box: box))
      }
    }
    return (text, words)
  }

  package var hasClearWord: Bool { lines.joined().contains(where: \.isClear) }

  /// Returns whether at least three words below `top` were read with high confidence. A working blur would
  /// prevent that.
  func isLegible(below top: Int) -> Bool {
    lines.joined().count { $0.frame.bottom > top && $0.confidence >= 80 && $0.text.count >= 4 } >= 3
  }

  /// Whether the text has a long number, an amount of money or an e-mail address. A splash screen's slogan or
  /// version number has none of these.
  var hasUserData: Bool {
    lines.contains { line in
      let text = line.map(\.text).joined()
      let numbers = text.split { !$0.isNumber }
      let hasAmount =
        zip(text, text.dropFirst()).contains {
          $0.isCurrencySymbol && $1.isNumber || $0.isNumber && $1.isCurrencySymbol
        }
        || text.contains(/\d(,\d{3}\.|\.\d{3},|'\d{3}\.)\d\d|(USD|EUR|GBP|CHF)\d|\d(USD|EUR|GBP|CHF)/)
      let hasAddress = line.contains { $0.text.dropFirst().drop { $0 != "@" }.contains(".") }
      return hasAmount || hasAddress || numbers.contains { $0.count >= 6 }
        || (numbers.joined().count >= 9 && !text.contains("."))
    }
  }
}
