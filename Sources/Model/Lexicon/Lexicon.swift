/// Splits a key, column or header name into lower-case words, which can then be tested with a ``Tag``.
///
/// Both `isPINRequired` and `is_pin_required` are split into `["is", "pin", "required"]`.
package enum Lexicon {
  package static func split(_ name: Bytes) -> [String] {
    var words: [String] = []
    words.reserveCapacity(4)
    forEachWord(in: name) { range in
      words.append(lowercased(name.slice(range)))
      return true
    }
    return words
  }

  /// Calls `visit` with the range of each word in `name`, until `visit` returns false.
  @inlinable @inline(__always)
  package static func forEachWord(in name: Bytes, _ visit: (Range<Int>) -> Bool) {
    var start = 0
    for index in 0...name.count {
      let byte = index < name.count ? name[index] : 0
      let isLetter = byte.isLetter || byte >= 0x80
      guard !isLetter || (index > start && startsWord(at: index, in: name)) else { continue }
      if index > start, !visit(start..<index) { return }
      start = isLetter ? index : index + 1
    }
  }

  package static func split(_ name: String) -> [String] { Bytes.borrowing(name, split) }

  package static func joined(_ words: [String]) -> Bytes { joined(words[...]) }

  package static func joined(_ words: ArraySlice<String>) -> Bytes {
    Bytes(capacity: words.reduce(0) { $0 + $1.utf8.count }) { output in
      var end = 0
      for var word in words {
        word.withUTF8 { bytes in
          for index in bytes.indices { output[end + index] = bytes[index] }
          end += bytes.count
        }
      }
      return end
    }
  }

  private static func lowercased(_ word: Bytes) -> String {
    guard word.allSatisfy({ $0 < 0x80 }) else { return word.string.lowercased() }
    return String(unsafeUninitializedCapacity: word.count) {
      $0.initialize(fromContentsOf: word.lazy.map(\.lowered))
    }
  }

  /// Returns whether a camel-case word starts at `index`, as at the `T` of `accessToken` or `APIToken`.
  @inlinable
  package static func startsWord(at index: Int, in name: Bytes) -> Bool {
    name[index].isUpper && (!name[index - 1].isUpper || (index + 1 < name.count && name[index + 1].isLower))
  }

  /// Splits a list of words at white space.
  package static func list(_ words: String) -> [Bytes] {
    let text = Bytes(utf8: words)
    return text.split(whereSeparator: \.isSpace).map { text.slice($0.indices) }
  }

  package static func set(_ words: String) -> Set<String> { Set(list(words).map(\.string)) }
}
