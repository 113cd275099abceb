import ResidueModel

/// The common words from which programmers build names. It tells an ordinary word such as `support` from a
/// distinctive value such as `kowalczyk`.
package enum Vocabulary {
  /// The terms of the built-in name rules, plus common programming words that are missing from ``SeedWords``
  /// and from the lexicon of personal data.
  private static let words: Set<String> = Lexicon.set(
    """
    ad admin alert analytics api app apple application archive attachment audio avatar background backup bank billing
    browser bundle business cache cart checkout client clinic config contact content cookie customer data database
    debug default delivery desktop developer documents download draft editor event favorite feedback file folder google
    group guest heartbeat history id identify impression inbox info launch library list location log login logout main
    manager map media member mobile model notification offline order page payment persist photo plugin preferences
    preview profile purchase queue register remote request root sales security server settings share signin signup
    state status storage store support sync system temp thumbnail ticket update upload user view voicemail welcome
    """
  ).union(
    Rule.builtIn.flatMap { rule -> [String] in
      if case .names(let tests) = rule.test { tests.flatMap(\.terms) } else { [] }
    })

  /// Returns whether the lower-case `word` is a known word, or its plural, past tense or participle.
  package static func knows(_ word: String) -> Bool {
    let stems = ["s", "es", "d", "ed", "ing"].filter(word.hasSuffix).map { String(word.dropLast($0.count)) }
    return ([word] + stems.filter { $0.count > 3 }).contains {
      words.contains($0) || SeedWords.number(of: Bytes(utf8: $0)) != nil || Language.isTerm(Bytes(utf8: $0))
    }
  }
}
