/// A set of terms with a common meaning, for testing the words of a key or column name.
///
/// A term matches a whole word, or two adjacent words joined together: `faceid` matches `useFaceID`. A term
/// that starts with `~` is a stem, which also matches inside a word: `~crypt` matches `ZENCRYPTEDNOTE`.
package struct Tag: Sendable, ExpressibleByStringLiteral {
  private var words: Set<String>
  private var stems: [Bytes]
  /// A prefilter that avoids hashing most words. For each first letter it records the lengths of the words:
  /// `faceid` sets bit 6 in the entry for `f`.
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

  /// Returns whether `word`, which must be in lower case, is one of the tag's words or contains a stem.
  package func contains(_ word: String) -> Bool {
    mayHaveWord(startingAs: word, length: word.utf8.count) && words.contains(word)
      || !stems.isEmpty && Bytes.borrowing(word) { word in stems.contains { word.find($0) != nil } }
  }

  /// Returns whether two adjacent words, joined together, are one of the tag's words or start with a stem.
  fileprivate func matchesJoined(_ first: String, _ second: String) -> Bool {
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

  fileprivate func matchesEnd(of name: [String]) -> Bool {
    name.last.map(words.contains) == true
      || !stems.isEmpty && stems.contains(where: Lexicon.joined(name).hasSuffix)
  }
}

/// Tests on the words of a name, as returned by `Lexicon.split`.
extension [String] {
  /// Returns whether any word, or any two adjacent words joined together, match `tag`.
  package func has(_ tag: Tag) -> Bool {
    contains(where: tag.contains) || zip(self, dropFirst()).contains(where: tag.matchesJoined)
  }

  /// Returns whether the last word is one of the tag's words, or the name ends with one of its stems.
  package func ends(with tag: Tag) -> Bool { tag.matchesEnd(of: self) }
}
