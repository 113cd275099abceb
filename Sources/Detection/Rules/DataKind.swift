/// A kind of data as a client's report names it, such as "a password". Many rules share one kind.
package struct DataKind: Hashable, Sendable {
  /// The singular name, with its article, such as "a password".
  package let one: String
  package let many: String
  /// The data type in Apple's privacy manifests, without the prefix `NSPrivacyCollectedDataType`. Nil for
  /// credentials and for data that is not personal.
  package let category: String?
  /// The traits that every rule of this kind has.
  let traits: Rule.Traits

  package init(_ one: String, _ many: String? = nil, as category: String? = nil, _ traits: Rule.Traits = []) {
    self.one = one
    self.many = many ?? one.drop { $0 != " " }.dropFirst() + "s"
    self.category = category
    self.traits = traits
  }

  static let pin: DataKind = .init("a PIN", "PINs", .mayBeKey)
  static let password: DataKind = .init("a password", "passwords", .mayBeKey)
  static let passwordHash: DataKind = .init("a password hash", "password hashes", .mayBeKey)
  static let oneTimeCode: DataKind = .init("a one-time code", "one-time codes", .mayBeKey)
  static let authenticatorSeed: DataKind = .init("an authenticator seed", "authenticator seeds", .mayBeKey)
  static let recoverySecret: DataKind = .init("a recovery secret", "recovery secrets", .mayBeKey)
  static let walletKey: DataKind = .init("a wallet key")
  static let signedURL: DataKind = .init("a signed download link", "signed download links", .growsWithUse)
  static let sessionCookie: DataKind = .init("a session cookie", "session cookies", .growsWithUse)
  static let token: DataKind = .init("a token", "tokens", .growsWithUse)
  static let keychainCopy: DataKind = .init(
    "a copy of a Keychain secret", "copies of Keychain secrets", [.isAboutKeychain, .buildsOnOthers])
  static let privateKey: DataKind = .init("a private key")
  static let encryptionKey: DataKind = .init("an encryption key", "encryption keys", .mayBeKey)
  static let serviceKey: DataKind = .init("a service key")
  static let securityCode: DataKind = .init("a card's security code", "security codes", as: "PaymentInfo")
  static let bankAccount: DataKind = .init("a bank account number", as: "PaymentInfo")
  static let card: DataKind = .init("a card number", as: "PaymentInfo")
  static let identityNumber: DataKind = .init("an identity number", as: "OtherDataTypes")
  static let sensitiveTrait: DataKind = .init(
    "a religion or sexual orientation", "religions or sexual orientations", as: "SensitiveInfo")
  static let email: DataKind = .init("an e-mail address", "e-mail addresses", as: "EmailAddress")
  static let businessContact: DataKind = .init("a business contact")
  static let phone: DataKind = .init("a phone number", as: "PhoneNumber", .hasSpellings)
  static let message: DataKind = .init("a message", as: "EmailsOrTextMessages", [.isColumn, .isProse])
  static let health: DataKind = .init("a health record", as: "Health", .isColumn)
  static let location: DataKind = .init("a precise location", as: "PreciseLocation", .isColumn)
  static let contact: DataKind = .init("a contact", as: "Contacts", .isColumn)
  static let name: DataKind = .init("a name", as: "Name", .isColumn)
  static let birthDate: DataKind = .init("a date of birth", "dates of birth", as: "OtherDataTypes", .isColumn)
  static let postalAddress: DataKind = .init(
    "a postal address", "postal addresses", as: "PhysicalAddress", .isColumn)
  static let call: DataKind = .init("a logged call", as: "OtherUsageData", [.isColumn, .isNotDistinctive])
  static let transaction: DataKind = .init(
    "a transaction", as: "PurchaseHistory", [.isColumn, .isNotDistinctive])
  static let userID: DataKind = .init("a user id", as: "UserID")
  static let deviceID: DataKind = .init("a device id", as: "DeviceID")
  static let falseAlarm: DataKind = .init(
    "a harmless value that resembles a secret", "harmless values that resemble secrets", .mayBeKey)
}
