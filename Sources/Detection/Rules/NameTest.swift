import ResidueModel

/// The names that say what a value is, and what the value must then look like.
package struct NameTest: Sendable {
  /// Lower-case words, or several run together: `accesstoken` matches `access_token` and `kAccessToken`.
  let terms: [String]
  /// Words anywhere in a name that give the term another meaning.
  let otherMeanings: Set<String>
  /// Those that do so only for a term of up to four letters: `walletPass` is none, and `walletPassword` is one.
  let otherMeaningsIfShort: Set<String>
  let value: ValueKind
  /// Whether the name must be a cookie's.
  let isForCookies: Bool

  /// The words of each list are separated by white space.
  package init(
    _ terms: String, unless words: String = "", ifShortUnless wordsIfShort: String = "",
    value: ValueKind, cookies: Bool = false
  ) {
    self.terms = terms.utf8.split(whereSeparator: \.isSpace).map { String(Substring($0)) }
    otherMeanings = Lexicon.set(words)
    otherMeaningsIfShort = Lexicon.set(wordsIfShort)
    self.value = value
    isForCookies = cookies
  }

  /// A team's own names, written in any style. Any value under one counts.
  package init(names: [String]) {
    self.init(
      names.map { Lexicon.split($0).joined() }.joined(separator: " "), value: .anything)
  }
}
