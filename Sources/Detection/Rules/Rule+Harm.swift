import ResidueModel

extension Rule {
  /// What an attacker could do with the value, as a phrase that completes "Whoever reads this data could …".
  /// An issue joins these phrases into a list, so they must not contain commas.
  ///
  /// Nil for harmless values, for facts about a store and for rules from a configuration. A report then
  /// prints ``why`` instead.
  package var harm: String? {
    guard severity > .info else { return nil }
    // `.serviceKey` also covers client keys, which are rated below `medium`. They are meant to ship in the
    // app, and so do no harm.
    if kind == .serviceKey, severity < .medium { return nil }
    return Self.harmsByRule[ruleID] ?? kind.flatMap { Self.harmsByKind[$0] }
  }

  private static let harmsByRule: [RuleID: String] = [
    .canary: "recover what was typed into the app", .note: "read the user's notes",
    .freeText: "read what the user wrote", .calendar: "learn where the user will be",
    .history: "see what the user searched for or visited",
  ]

  private static let harmsByKind: [DataKind: String] = [
    .pin: "pass the app's PIN check", .password: "sign in with the password",
    .passwordHash: "guess the password offline",
    .oneTimeCode: "finish a sign-in or a payment before its code expires",
    .authenticatorSeed: "generate the user's two-factor codes",
    .recoverySecret: "take over the account through account recovery",
    .walletKey: "control the wallet permanently",
    .signedURL: "download the linked files until the links expire",
    .sessionCookie: "act as the user until the session ends",
    .token: "act as the user until the session ends",
    .keychainCopy: "use a secret that the Keychain was meant to guard",
    .privateKey: "sign or decrypt as the key's owner", .encryptionKey: "decrypt what the key protects",
    .serviceKey: "use your account with a service provider", .securityCode: "commit card fraud",
    .card: "commit card fraud", .bankAccount: "attempt direct debit fraud",
    .identityNumber: "impersonate someone with their identity number", .email: "identify people",
    .phone: "identify people", .name: "identify people",
    .birthDate: "identify people", .postalAddress: "learn where someone lives",
    .message: "read private conversations", .health: "learn about the user's health",
    .location: "learn where the user has been", .contact: "see whom the user knows",
    .call: "see whom the user called and when", .transaction: "see what the user buys and earns",
    .sensitiveTrait: "learn someone's religion or sexual orientation",
    .userID: "tie the device to an account",
  ]
}
