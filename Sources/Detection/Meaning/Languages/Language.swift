import ResidueEssentials
import ResidueModel

/// The words with which programmers of one language name things.
///
/// A term is in lower case, without accents, and with its words run together. It counts at the end of a name, also
/// with a plural's `s`. With `=` before it, it must be the whole name; with `*`, it may stand anywhere.
struct Language: Sendable {
  private typealias Term = (sense: Sense, reach: UInt8)

  static let all: [Language] = [.english, .spanish, .french, .german, .portuguese]

  /// With which people write of themselves and to each other.
  let pronouns: String
  let terms: [Sense: String]

  private static let index: Endings<Term> = all.flatMap(\.terms).reduce(into: Endings()) { index, entry in
    for term in Lexicon.list(entry.value) {
      index.add(term[0].isLetter ? term : term.slice(from: 1), (entry.key, term[0]))
    }
  }
  /// The hashes of the pronouns.
  private static let allPronouns: HashSet = all.flatMap { Lexicon.list($0.pronouns) }.reduce(into: HashSet())
  {
    $0.insert($1.quickHash())
  }
  /// A name that starts so is a switch, a bound or a piece of the interface.
  private static let disclaimers: Set<String> = Lexicon.set(
    "show hide enable enabled allow has can should min max default require required invalid enter select needs use"
  )
  /// These say how a value is written, and leave the word before them the name's last.
  private static let notations: Set<String> = Lexicon.set(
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

  /// `words` are those of one name.
  static func senses(of words: [String], inCapitals: Bool = false) -> Senses {
    // Full-text tables, constants and members put one letter before a name.
    var words = words.drop { ["", "c", "k", "m"].contains($0) }
    guard let first = words.first, words.count <= 10, !disclaimers.contains(first) else { return [] }
    if words.contains(where: { $0.utf8.contains { $0 >= 0x80 } }) {
      words = words.map(\.withoutDiacritics)[...]
    }
    let name = Lexicon.joined(words).slice(upTo: 64)
    let lastWords =
      name.count
      - words.dropFirst().reversed().prefix(while: notations.contains).reduce(0) { $0 + $1.utf8.count }
    let bounds = words.reduce(into: (bits: UInt64(1), end: 0)) {
      $0.end += $1.utf8.count
      $0.bits |= 1 << $0.end
    }.bits
    // Core Data's capitals hide where words part, and so do some programmers. Only a long term is trusted within a word.
    let shortestInner = words.count == 1 ? 5 : 7
    var senses: Senses = []
    for end in stride(from: name.count, through: 2, by: -1) {
      let wordEnd =
        bounds >> end & 1 == 1
        ? end : name[min(end, name.count - 1)].is("s") && bounds >> (end + 1) & 1 == 1 ? end + 1 : nil
      guard wordEnd != nil || words.count == 1 else { continue }
      index.forEach(of: name.slice(upTo: end)) { length, term in
        let (start, isLast) = (end - length, wordEnd ?? 0 >= lastWords)
        let isWhole = bounds >> start & 1 == 1 && wordEnd != nil
        let isTrusted =
          isWhole || length >= shortestInner || inCapitals && length == 4 && (isLast || start == 0)
        if term.reach.is("=") ? start == 0 && isLast : isTrusted && (isLast || term.reach.is("*")) {
          senses.add(term.sense)
        }
      }
    }
    return senses
  }
}
