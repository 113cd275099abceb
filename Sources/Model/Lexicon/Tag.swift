/// One thing that the words of a name can say, and the terms that say it.
///
/// A term is a whole word, or two neighbouring words run together: `faceid` is in `useFaceID`. A term that starts with
/// `~` is a stem, which also counts inside a word: `~crypt` is in `ZENCRYPTEDNOTE`.
package struct Tag: Sendable, ExpressibleByStringLiteral {
  private var words: Set<String>
  private var stems: [Bytes]
  /// For each first letter, a bit for each length that a word has. It spares most other words their hashing.
  private var lengths: [UInt64] = Array(repeating: 0, count: 32)

  package init(stringLiteral terms: String) {
    let all = Lexicon.list(terms)
    words = Set(all.filter { !$0.hasPrefix("~") }.map(\.string))
    stems = all.filter { $0.hasPrefix("~") }.map { $0.slice(from: 1) }
    for word in words { lengths[Self.row(of: word)] |= 1 &<< UInt64(word.utf8.count) }
  }

  package static func + (left: Tag, right: Tag) -> Tag {
    var both = left
    both.words.formUnion(right.words)
    both.stems += right.stems
    both.lengths = zip(left.lengths, right.lengths).map(|)
    return both
  }

  package func contains(_ word: String) -> Bool {
    mayHaveWord(startingAs: word, length: word.utf8.count) && words.contains(word)
      || !stems.isEmpty && Bytes.borrowing(word) { word in stems.contains { word.find($0) != nil } }
  }

  fileprivate func spans(_ first: String, _ second: String) -> Bool {
    let lead = first.isEmpty ? second : first
    guard
      mayHaveWord(startingAs: lead, length: first.utf8.count + second.utf8.count)
        || stems.contains(where: { $0.first == lead.utf8.first })
    else { return false }
    let pair = first + second
    return words.contains(pair) || stems.contains { pair.utf8.starts(with: $0) }
  }

  private func mayHaveWord(startingAs word: String, length: Int) -> Bool {
    lengths[Self.row(of: word)] &>> UInt64(length) & 1 == 1
  }

  private static func row(of word: String) -> Int { Int((word.utf8.first ?? 0) & 31) }

  fileprivate func ends(_ name: [String]) -> Bool {
    name.last.map(words.contains) == true
      || !stems.isEmpty && stems.contains(where: Lexicon.joined(name).hasSuffix)
  }
}

/// The words of one name, as ``Lexicon`` splits it.
extension [String] {
  package func has(_ tag: Tag) -> Bool {
    contains(where: tag.contains) || zip(self, dropFirst()).contains(where: tag.spans)
  }

  /// Whether the last word is one of the tag's words, or the name ends with one of its stems.
  package func ends(with tag: Tag) -> Bool { tag.ends(self) }
}
