/// One thing that the words of a name can say, and the terms that say it.
///
/// A term is a whole word, or two neighbouring words run together: `faceid` is in `useFaceID`. A term that starts with
/// `~` is a stem, which also counts inside a word: `~crypt` is in `ZENCRYPTEDNOTE`.
package struct Tag: Sendable, ExpressibleByStringLiteral {
  private var words: Set<String>
  private var stems: [Bytes]

  package init(stringLiteral terms: String) {
    let all = Lexicon.list(terms)
    words = Set(all.filter { !$0.hasPrefix("~") }.map(\.string))
    stems = all.filter { $0.hasPrefix("~") }.map { $0.slice(from: 1) }
  }

  package static func + (left: Tag, right: Tag) -> Tag {
    var both = left
    both.words.formUnion(right.words)
    both.stems += right.stems
    return both
  }

  package func contains(_ word: String) -> Bool {
    words.contains(word)
      || !stems.isEmpty && Bytes.borrowing(word) { word in stems.contains { word.find($0) != nil } }
  }

  fileprivate func spans(_ first: String, _ second: String) -> Bool {
    let pair = first + second
    return words.contains(pair) || stems.contains { pair.utf8.starts(with: $0) }
  }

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
