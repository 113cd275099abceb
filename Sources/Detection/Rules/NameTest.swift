import ResidueModel

/// Matches a value by the name that it is stored under, and then checks that the value is plausible.
///
/// `NameTest("cvv cvc", value: .digits(3...4))` matches `123` under the key `cvv2`, but not `***`.
package struct NameTest: Sendable {
  /// The terms to look for, in lower case with their words joined: `accesstoken` matches `access_token` and
  /// `kAccessToken`.
  let terms: [String]
  /// Words that cancel the match if they appear anywhere in the name, as `forgot` does for `password`.
  let otherMeanings: Set<String>
  /// Words that cancel the match only if the matched term has at most four letters, as `pass` does. With
  /// `wallet` here, `walletPass` does not match but `walletPassword` does.
  let otherMeaningsIfShort: Set<String>
  let value: ValueKind
  /// Whether the test applies only to the names of cookies.
  let isForCookies: Bool

  /// Creates a test. Each list of words is separated by white space.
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

  /// Creates a test for names from a team's configuration, in any naming style. Any value under these names
  /// matches.
  package init(names: [String]) {
    self.init(
      names.map { Lexicon.split($0).joined() }.joined(separator: " "), value: .anything)
  }
}
