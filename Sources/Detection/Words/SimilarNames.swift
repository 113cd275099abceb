import ResidueModel

/// Recognises keys or file names that differ only by an id, so that their records can be read as one table.
///
/// `people/7f3a9c21.json` and `people/kx7d2mqa.json` both give the template `people/*.json`.
/// `LocationTemplate`, which fingerprints use and which must never change, treats `kx7d2mqa` as a word. This
/// type can replace more, because the records must also share most of their keys.
package enum SimilarNames {
  package static func template(of name: String) -> String {
    let text = Bytes(
      utf8: LocationTemplate.of(name.utf8.contains(UInt8(ascii: "@")) ? withoutAddresses(name) : name))
    var output: [UInt8] = []
    var start = 0
    while start < text.count {
      let end = max(text[start...].firstIndex { !$0.isAlphanumeric && !$0.is("*") } ?? text.count, start + 1)
      let word = text.slice(start..<end)
      output += isID(word) ? "*" as Bytes : word
      start = end
    }
    return String(decoding: output, as: UTF8.self)
  }

  /// Returns whether two records have most of their keys in common.
  package static func shareMostKeys<Key>(_ one: Set<Key>, _ other: Set<Key>) -> Bool {
    one.intersection(other).count * 2 > max(one.count, other.count)
  }

  /// Replaces e-mail addresses, which also serve as ids: `people/jo@example.org.json` gives `people/*`.
  private static func withoutAddresses(_ name: String) -> String {
    name.split(separator: "/", omittingEmptySubsequences: false).map { step -> Substring in
      let parts = step.split(separator: "@", maxSplits: 1)
      guard parts.count == 2, parts[1].first?.isLetter == true, parts[1].contains(".") else { return step }
      return (parts[0].lastIndex(of: ":").map { parts[0][...$0] } ?? "") + "*"
    }.joined(separator: "/")
  }

  /// Returns whether `word` is an id: it looks random, and either has digits between its letters, like
  /// `kx7d2mqa`, or has no capitals, like `qxzkrw`. A chosen name has digits only at its end, as `address2`
  /// does.
  private static func isID(_ word: Bytes) -> Bool {
    guard word.count >= 5 else { return false }
    let turns = zip(word, word.dropFirst()).count { $0.isLetter != $1.isLetter }
    return (turns >= 2 || word.count >= 6 && !word.contains(where: \.isUpper) && !word.holds("*"))
      && word.bitsForName < -2
  }
}
