extension RuleException {
  /// The first that applies to a match names it.
  package static let builtIn: [RuleException] =
    ofServices + ofTokens + ofCookies + ofPasswords + ofNumbersAndAddresses

  static let random: String = Rule.randomExample
}
