import ResidueEssentials
import ResidueModel

/// The terms that programmers use for column names in one human language, grouped by ``ColumnTag``.
///
/// A term is written in lower case, without accents, and with its words joined. By default it matches at the
/// end of a name, with or without a plural `s`: `birthdate` matches `userBirthDate`. With the prefix `=` it
/// must be the whole name, and with `*` it may be anywhere in the name.
struct Language: Sendable {
  /// A term's tag, and the term's first byte, which shows whether it has the prefix `=` or `*`.
  private typealias Term = (tag: ColumnTag, marker: UInt8)

  static let all: [Language] = [.english, .spanish, .french, .german, .portuguese]

  /// Pronouns and informal words that are typical of personal writing, separated by spaces.
  let pronouns: String
  let terms: [ColumnTag: String]

  private static let index: SuffixIndex<Term> = all.flatMap(\.terms).reduce(into: SuffixIndex()) {
    index, entry in
    for term in Lexicon.list(entry.value) {
      index.add(term[0].isLetter ? term : term.slice(from: 1), (entry.key, term[0]))
    }
  }
  /// The hashes of every language's pronouns.
  private static let allPronouns: HashSet = all.flatMap { Lexicon.list($0.pronouns) }.reduce(into: HashSet())
  {
    $0.insert($1.quickHash())
  }
  /// First words that mark a name as a switch, a limit or a UI element, as in `showEmail`. Such a name gets
  /// no tags.
  private static let nonDataPrefixes: Set<String> = Lexicon.set(
    "show hide enable enabled allow has can should min max default require required invalid enter select needs use"
  )
  /// Trailing words that only give a value's format or unit. They are skipped, so `birthDateString` still
  /// ends with `birthdate`.
  private static let formatSuffixes: Set<String> = Lexicon.set(
    "string str utc gmt local ms millis sec seconds html xml json raw e num list iso cents minor kg lbs in deg degrees formatted key"
  )

  static func hasPronoun(_ text: Bytes) -> Bool {
    let text = text.lowered
    let pronouns = allPronouns
    var start = 0
    for end in 0...text.count where end == text.count || !text[end].isLetter && text[end] < 0x80 {
      if pronouns.contains(text.slice(start..<end).quickHash()) { return true }
      start = end + 1
    }
    return false
  }

  static func isTerm(_ word: Bytes) -> Bool {
    var isFound = false
    index.forEach(of: word) { length, _ in isFound = isFound || length == word.count }
    return isFound
  }

  /// Returns the tags of a name that has been split into `words`. Set `inCapitals` for a Core Data name such
  /// as `ZBODY`, which has no word breaks.
  static func tags(of words: [String], inCapitals: Bool = false) -> ColumnTags {
    // Drop one-letter prefixes, as in `c0body` (full-text tables), `kBody` (constants) and `mBody` (members).
    var words = words.drop { ["", "c", "k", "m"].contains($0) }
    guard let first = words.first, words.count <= 10, !nonDataPrefixes.contains(first) else { return [] }
    if words.contains(where: { $0.utf8.contains { $0 >= 0x80 } }) {
      words = words.map(\.withoutDiacritics)[...]
    }
    let name = Lexicon.joined(words).slice(upTo: 64)
    let endBeforeSuffixes =
      name.count
      - words.dropFirst().reversed().prefix(while: formatSuffixes.contains).reduce(0) { $0 + $1.utf8.count }
    let wordBreaks = words.reduce(into: (bits: UInt64(1), end: 0)) {
      $0.end += $1.utf8.count
      $0.bits |= 1 << $0.end
    }.bits
    // A term may start inside a word, as `birthdate` does in `userbirthdate`, but only if it is long enough
    // not to be a coincidence.
    let minLengthInsideWord = words.count == 1 ? 5 : 7
    var found: ColumnTags = []
    for end in stride(from: name.count, through: 2, by: -1) {
      let wordEnd =
        wordBreaks >> end & 1 == 1
        ? end : name[min(end, name.count - 1)].is("s") && wordBreaks >> (end + 1) & 1 == 1 ? end + 1 : nil
      guard wordEnd != nil || words.count == 1 else { continue }
      index.forEach(of: name.slice(upTo: end)) { length, term in
        let start = end - length
        let isLast = wordEnd ?? 0 >= endBeforeSuffixes
        let isWhole = wordBreaks >> start & 1 == 1 && wordEnd != nil
        let isTrusted =
          isWhole || length >= minLengthInsideWord || inCapitals && length == 4 && (isLast || start == 0)
        if term.marker.is("=") ? start == 0 && isLast : isTrusted && (isLast || term.marker.is("*")) {
          found.add(term.tag)
        }
      }
    }
    return found
  }
}
