/// The risk and the fix for one kind of value, shared by all the rules that find that kind.
package struct Advice: Sendable {
  package let why: String
  /// The change to make, addressed to the app's developer rather than the tester. The report's list of issues
  /// quotes only the first instruction, so that sentence should make sense alone.
  package let fix: String
  package let references: [String]

  package init(why: String, fix: String, references: [String] = []) {
    self.why = why
    self.fix = fix
    self.references = references
  }

  private static let keyReferences: [String] = [
    "MASVS-CRYPTO-2", "MASWE-0003", "MASTG-TEST-0213", "MASTG-TEST-0214", "CWE-321",
  ]

  static let password: Advice = .init(
    why:
      "Anyone who reads the password can sign in as the user, in this app and wherever the password is reused.",
    fix:
      "Drop the password after sign-in, and keep a revocable token instead. If the password must be stored, "
      + "use the Keychain with kSecAttrAccessibleWhenUnlockedThisDeviceOnly.",
    references: ["CWE-256"])

  static let pin: Advice = .init(
    why:
      "Anyone who reads the PIN can unlock the app. Hashing does not help, because every possible PIN can be tried.",
    fix: "Do not store the PIN: have the server check it, or guard a Keychain item with SecAccessControl "
      + "(.applicationPassword or .biometryCurrentSet).",
    references: ["CWE-256"])

  static let oneTimeCode: Advice = .init(
    why:
      "Anyone who reads this file before the code expires can finish the sign-in or payment that it confirms.",
    fix: "Send the code to the server and drop it. Keep it out of logs, caches and saved state, and have the "
      + "server refuse it after one use.",
    references: ["CWE-522"])

  static let wallet: Advice = .init(
    why:
      "Anyone who reads this file controls the wallet or identity permanently. The secret cannot be revoked.",
    fix: "Keep the secret only in the Keychain, with kSecAttrAccessibleWhenPasscodeSetThisDeviceOnly and "
      + "SecAccessControl. Move the funds of any wallet whose secret has been on disk.",
    references: keyReferences)

  static let token: Advice = .init(
    why: "Anyone who reads a token can act as the user until it expires or is revoked.",
    fix: "Keep tokens in the Keychain (kSecAttrAccessibleAfterFirstUnlockThisDeviceOnly) or in memory, and "
      + "revoke them on logout.",
    references: ["CWE-522"])

  static let serverKey: Advice = .init(
    why:
      "A server key gives access to your account with the provider. Anyone who extracts it from one device can use it.",
    fix: "Revoke the key now, and call the provider from your server. Give the app only short-lived tokens "
      + "scoped to one user.",
    references: ["MASVS-CRYPTO-2", "MASWE-0004", "MASTG-TEST-0213", "MASTG-TEST-0214", "CWE-798"])

  static let clientKey: Advice = .init(
    why: "Client keys are meant to ship in apps, and are a risk only if they are not restricted.",
    fix: "Restrict the key to your bundle id and the APIs you use, in the provider's console.")

  static let cipherKey: Advice = .init(
    why: "Data encrypted or signed with a key that is stored in the app's own files is not protected.",
    fix: "Generate the key on the device and keep it in the Keychain, or in the Secure Enclave "
      + "(kSecAttrTokenIDSecureEnclave), and replace the one that was on disk.",
    references: keyReferences)

  static let bankAccount: Advice = .init(
    why: "An account number allows direct debit fraud, and shows whom the user pays.",
    fix: "Fetch account numbers only when the app shows them, or encrypt them with a key from the Keychain.",
    references: ["CWE-359"])

  static let financial: Advice = .init(
    why: "Card data allows fraud, and PCI DSS forbids storing it in readable form.",
    fix: "Keep only the payment provider's token and the last four digits. Never store a security code.",
    references: ["CWE-359"])

  static let identity: Advice = .init(
    why: "An identity number allows impersonation and cannot be changed once it has leaked.",
    fix:
      "Fetch the number only when the app shows it and keep it in memory, or encrypt it with a key from the Keychain.",
    references: ["CWE-359"])

  static let sensitiveTrait: Advice = .init(
    why:
      "A person's religion or sexual orientation can expose them to harm, and privacy laws give it special protection.",
    fix: "Fetch the profile when the app shows it, or encrypt it with a key from the Keychain.",
    references: ["CWE-359"])

  static let contact: Advice = .init(
    why: "Names and contact details identify people, and privacy law covers them.",
    fix:
      "Store as few personal details as possible, under NSFileProtectionComplete and only until logout.",
    references: ["CWE-359"])

  static let identifier: Advice = .init(
    why:
      "A push token or an installation id identifies the app on one device, but gives no access to an account.",
    fix: "Delete the identifier on logout if it ties the device to the user.")

  static func realmKey(why: String) -> Advice {
    storeKey(
      why: why,
      fix: "Generate 64 bytes with SecRandomCopyBytes, keep them only in the Keychain, and move the data to "
        + "the new key with writeCopy(configuration:).")
  }

  static func storeKey(why: String, fix: String) -> Advice {
    Advice(why: why, fix: fix, references: keyReferences)
  }
}
