import ResidueModel

extension KeystrokeColumn {
  /// Lookup tables of the bytes that may come before and after a logged keystroke, such as the `=` and the
  /// comma in `key=4,`.
  private static let openers: Bytes = table(of: " \t\n\r\"'`=:([{<>,|")
  private static let closers: Bytes = table(of: " \t\n\r\"'`)]}>,;|")
  /// Flags for each byte value: 1 for an opener, 2 for a closer, 4 if it starts a letter or digit, and 8 if
  /// it starts a character of several bytes.
  private static let roles: Bytes = .init(
    (0...UInt8.max).map { (byte: UInt8) -> UInt8 in
      if byte >= 0xC0 { return 12 }
      if byte.isAlphanumeric { return 4 }
      let opens: UInt8 = openers[Int(byte)]
      let closes: UInt8 = closers[Int(byte)]
      return opens | closes << 1
    })
  private static let longestHeading: Int = 160
  /// Only this many numbers or single characters after a word can be keystrokes. A logged keystroke is close
  /// to the words that describe it, and a column for each number in a long row would waste memory.
  private static let mostValuesAfterWord: Int = 32

  /// Returns the columns of a log, in one pass. `symbols` is a lookup table of the punctuation that counts as
  /// a keystroke.
  ///
  /// A column is identified by the words before its character, ignoring times and ids. In
  /// `12:01 field changed 4`, the `4` joins one column for `field changed` and another for just `changed`,
  /// since earlier words may include the text typed so far. Lines without words, such as the items that
  /// `dump()` prints, are identified by the line above them.
  static func all(inLinesOf text: Bytes, symbols: Bytes) -> [KeystrokeColumn] {
    var columns: [KeystrokeColumn] = []
    var positions: [Int: Int] = [:]
    let openers = openers
    let closers = closers
    // `allWords` and `lastWord` are hashes, and are 0 until the current line has a word.
    var allWords = 0
    var lastWord = 0
    var valuesSinceWord = 0
    var lineStart = 0
    var lastWordStart = 0
    func add(_ range: Range<Int>, to words: Int) {
      guard valuesSinceWord < mostValuesAfterWord else { return }
      let columnKey = words &* 31 &+ valuesSinceWord
      let position = positions[columnKey] ?? columns.count
      if position == columns.count {
        positions[columnKey] = position
        columns.append(
          KeystrokeColumn(
            heading: text.slice(max(lineStart, range.lowerBound - longestHeading)..<range.lowerBound))
        )
      }
      columns[position].append(text.slice(range), at: range)
    }
    func standsAlone(_ range: Range<Int>) -> Bool {
      let before = range.lowerBound == 0 ? 0x0A : text[range.lowerBound - 1]
      let after = range.upperBound == text.count ? 0x0A : text[range.upperBound]
      guard openers[Int(before)] != 0, closers[Int(after)] != 0 else { return false }
      // The quote marks around a keystroke are not keystrokes themselves. In `")"`, only the bracket counts.
      return !"\"'".utf8.contains(text[range.lowerBound]) || before == after && !before.is(" ")
        || range.upperBound + 1 >= text.count || text[range.upperBound + 1] != text[range.lowerBound]
    }
    var start = 0
    while start < text.count {
      if start == lineStart {
        guard let key = firstPossibleKey(in: text, from: start, symbols: symbols) else { break }
        if let skipped = text.slice(start..<key).lastIndex(of: "\n") {
          start += skipped + 1
          lineStart = start
          // Lines without words are identified by the line above them. That line was skipped, so give them
          // new columns.
          lastWordStart = start
        }
      }
      let first = text[start]
      var end = start
      var word = 0
      var hasDigit = false
      while end < text.count, case let byte = text[end], byte.isAlphanumeric || byte >= 0x80 {
        word = (word ^ Int(byte)) &* 0x100_0000_01B3
        hasDigit = hasDigit || byte.isDigit
        end &+= 1
      }
      let isSymbol = end == start
      if isSymbol { end &+= 1 }
      defer { start = end }
      if first.is("\n") {
        allWords = 0
        lastWord = 0
        valuesSinceWord = 0
        lineStart = end
      } else if isSymbol && symbols[Int(first)] == 0 {
        continue
      } else if end - start == characterLength(first), standsAlone(start..<end) {
        add(start..<end, to: allWords)
        add(start..<end, to: allWords == 0 ? ~lastWordStart : lastWord)
        valuesSinceWord += 1
      } else if hasDigit {
        valuesSinceWord += 1
      } else if end - start > 1 {
        allWords = allWords &* 31 &+ word &+ 1
        lastWord = word
        valuesSinceWord = 0
        lastWordStart = start
      }
    }
    return columns
  }

  /// Returns the offset of the next character that stands alone, like the `4` in `key=4,`. Most lines have
  /// none, and this skips them quickly.
  private static func firstPossibleKey(in text: Bytes, from start: Int, symbols: Bytes) -> Int? {
    let roles = roles
    return text.withBuffer { text in
      roles.withBuffer { roles in
        var index = start
        var before: UInt8 = 1
        var own: UInt8 = roles[Int(text[start])]
        while index < text.count {
          let after: UInt8 = index &+ 1 < text.count ? roles[Int(text[index &+ 1])] : 2
          // The previous byte must be an opener, and either the next is a closer or this one starts a
          // character of several bytes.
          if before & (after >> 1 | own >> 3) & 1 != 0, own & 4 != 0 || symbols[Int(text[index])] != 0 {
            return index
          }
          before = own
          own = after
          index &+= 1
        }
        return nil
      }
    }
  }

  /// Follows a text field that is logged after each keystroke, starting from the character at `origin`, and
  /// returns its final text. The lines `pin=4`, `pin=48` and `pin=482` give `482`.
  static func finalText(growingFrom origin: Range<Int>, in text: Bytes) -> Bytes {
    let before = text.slice(max(origin.lowerBound - 4, 0)..<origin.lowerBound)
    let lead = before.count - (before.lastIndex { $0.is("\n") || $0.isDigit }.map { $0 + 1 } ?? 0)
    var grown = origin
    while true {
      // Try the next few occurrences, since the value may be logged again before a key changes it.
      let known = text.slice(grown.lowerBound - lead..<grown.upperBound)
      let window = text.slice(upTo: grown.upperBound + 2048)
      var next = grown.upperBound
      var longer: Range<Int>?
      for _ in 0..<4 where longer == nil {
        guard let start = window.find(known, from: next), start + known.count < text.count else { break }
        next = start + known.count
        let end = next + characterLength(text[next])
        if end <= text.count, !text[next].isSpace, end == text.count || closers[Int(text[end])] != 0,
          closers[Int(text[next])] == 0
        {
          longer = start + lead..<end
        }
      }
      guard let longer, longer.count <= 64 else { return text.slice(grown) }
      grown = longer
    }
  }

  /// Returns a lookup table of 256 bytes, which has 1 at the index of each of `members` and 0 elsewhere.
  static func table(of members: Bytes) -> Bytes {
    Bytes((0...UInt8.max).map { members.contains($0) ? 1 : 0 })
  }
}
