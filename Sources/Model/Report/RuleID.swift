/// A rule's id in reports, such as `password.plain`. Ids never change, because baselines depend on them. Only
/// the ids that code refers to have a constant here.
package struct RuleID: Hashable, Sendable, ExpressibleByStringLiteral {
  package let text: String

  package init(_ text: String) { self.text = text }

  package init(stringLiteral text: String) { self.init(text) }

  package static let canary: RuleID = "canary"
  package static let falseAlarm: RuleID = "lookalike"

  package static let password: RuleID = "password.plain"
  package static let passwordHash: RuleID = "password.hash"
  package static let loginPassword: RuleID = "password.login"
  package static let oneTimeCode: RuleID = "password.one-time"
  package static let possibleCode: RuleID = "password.possible-code"
  package static let pin: RuleID = "password.pin"
  package static let recoverySecret: RuleID = "password.recovery"
  package static let walletKey: RuleID = "wallet.key"
  package static let walletPhrase: RuleID = "wallet.phrase"

  package static let accessToken: RuleID = "token.access"
  package static let authorization: RuleID = "token.authorization"
  package static let bearerToken: RuleID = "token.bearer"
  package static let genericToken: RuleID = "token.generic"
  package static let jwt: RuleID = "token.jwt"
  package static let refreshToken: RuleID = "token.refresh"
  package static let sessionCookie: RuleID = "token.session-cookie"
  package static let sessionID: RuleID = "token.session-id"
  package static let signInCookie: RuleID = "token.sign-in-cookie"
  package static let possibleCookie: RuleID = "token.possible-cookie"
  package static let signedAddress: RuleID = "token.signed-address"

  package static let awsKey: RuleID = "key.aws"
  package static let temporaryAWSKey: RuleID = "key.aws-temporary"
  package static let cipherKey: RuleID = "key.cipher"
  package static let clientKey: RuleID = "key.client"
  package static let googleKey: RuleID = "key.google-api"
  package static let privateKey: RuleID = "key.private"
  package static let secretKey: RuleID = "key.secret"

  package static let card: RuleID = "financial.card"
  package static let cardAmongDetails: RuleID = "financial.card-details"
  package static let identityNumber: RuleID = "identity.number"
  package static let email: RuleID = "contact.email"
  package static let phone: RuleID = "contact.phone"
  package static let phoneField: RuleID = "contact.phone-field"
  package static let businessContact: RuleID = "contact.business"
  package static let chatID: RuleID = "identifier.chat"
  package static let installationID: RuleID = "identifier.installation"
  package static let pushToken: RuleID = "identifier.push-token"

  package static let message: RuleID = "personal.message"
  package static let freeText: RuleID = "personal.text"
  package static let health: RuleID = "personal.health"
  package static let location: RuleID = "personal.location"
  package static let contacts: RuleID = "personal.contacts"
  package static let personName: RuleID = "personal.name"
  package static let birthDate: RuleID = "personal.birth-date"
  package static let postalAddress: RuleID = "personal.address"
  package static let calls: RuleID = "personal.calls"
  package static let transactions: RuleID = "personal.transactions"
  package static let note: RuleID = "personal.note"
  package static let calendar: RuleID = "personal.calendar"
  package static let history: RuleID = "personal.history"
  package static let userID: RuleID = "identifier.user"
  package static let deviceID: RuleID = "identifier.device"

  package static let unencryptedRealm: RuleID = "realm.unencrypted"
  package static let exposedRealmKey: RuleID = "realm.key-exposed"
  package static let weakRealmKey: RuleID = "realm.key-weak"
  package static let securitySwitch: RuleID = "preferences.security-switch"
  package static let vectorBesideCiphertext: RuleID = "preferences.iv-beside-ciphertext"
  package static let unobscuredSnapshot: RuleID = "snapshot.unobscured"
  package static let unprotectedFile: RuleID = "file.unprotected"
  package static let sharedFile: RuleID = "file.shared"
  package static let exposedDatabaseKey: RuleID = "database.key-exposed"

  package static let exposedKey: RuleID = "crypto.key-exposed"
  package static let weakKey: RuleID = "crypto.key-weak"
  package static let keychainItem: RuleID = "keychain.item"
  package static let migratingItem: RuleID = "keychain.migrates"
  package static let alwaysAccessibleItem: RuleID = "keychain.always-accessible"
  package static let survivingItem: RuleID = "keychain.survives"
  package static let copiedSecret: RuleID = "keychain.copied"
  package static let keptData: RuleID = "logout.kept"
}

extension Finding {
  package var ruleID: RuleID { RuleID(rule) }
}
