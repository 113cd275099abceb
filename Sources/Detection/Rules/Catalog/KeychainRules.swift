import ResidueModel

extension Rule {
  static let keychain: [Rule] = [
    Rule(
      .keychainItem, "Keychain item", .info, traits: .isAboutKeychain,
      Advice(
        why:
          "The Keychain is the right place for a secret. Its items remain after a logout, and even after the app is removed.",
        fix: "Delete the user's items with SecItemDelete on logout."),
      .fact),
    Rule(
      .migratingItem, "Keychain item that moves to other devices", .low, traits: .isAboutKeychain,
      Advice(
        why:
          "An encrypted backup or iCloud Keychain copies the item off the device, where only a password protects it.",
        fix:
          "Use a class that ends in ThisDeviceOnly, such as kSecAttrAccessibleWhenUnlockedThisDeviceOnly, and "
          + "leave kSecAttrSynchronizable off, unless the user expects the item on a new device."), .fact),
    Rule(
      .alwaysAccessibleItem, "Keychain item that is readable while the device is locked", .medium,
      traits: .isAboutKeychain,
      Advice(
        why:
          "The passcode does not protect the item, so it can be read from a device that was never unlocked.",
        fix:
          "Use kSecAttrAccessibleWhenUnlockedThisDeviceOnly, or kSecAttrAccessibleAfterFirstUnlockThisDeviceOnly "
          + "for work in the background. Update existing items with SecItemUpdate."), .fact),
    Rule(
      .survivingItem, "Keychain item kept after logout", .medium, traits: .isAboutKeychain,
      Advice(
        why: "The next person to use the device, or its backup, has access to the previous user's secret.",
        fix: "Delete the user's items with SecItemDelete on logout."), .fact),
    Rule(
      .copiedSecret, "Keychain secret", .high, is: .keychainCopy,
      Advice(
        why: "The app keeps this value in the Keychain, and a copy in a file undoes that protection.",
        fix: "Read the secret from the Keychain each time, remove the copy, and replace the secret."),
      .outcome),
  ]
}
