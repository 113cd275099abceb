extension RuleException {
  /// All built-in exceptions. The order matters: the first one that applies to a match decides its outcome.
  package static let builtIn: [RuleException] =
    ofServices + ofTokens + ofCookies + ofPasswords + ofNumbersAndAddresses

  static let random: String = Rule.randomExample
}
