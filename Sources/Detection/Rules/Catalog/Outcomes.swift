import ResidueModel

extension Rule {
  /// Rules that match nothing themselves. Exceptions move other rules' findings to them.
  static let outcomes: [Rule] = [
    Rule(
      .falseAlarm, "Value that only resembles a secret", .info, is: .falseAlarm,
      Advice(
        why:
          "The value has the name or the format of a secret, but the data around it shows that it is not one.",
        fix: "No change is needed. If the value is a secret after all, keep it in the Keychain."), .outcome
    ),
    Rule(
      .signedAddress, "Signed download link", .low, is: .signedURL,
      Advice(
        why: "A signed link gives access to one file, usually for a short time, but not to an account.",
        fix:
          "Let signed links to private files expire within minutes."
      ),
      .outcome
    ),
    Rule(
      .businessContact, "Business contact details", .info, is: .businessContact,
      Advice(
        why: "A business's e-mail address or phone number says nothing about the user.",
        fix: "No change is needed."),
      .outcome
    ),
    Rule(
      .chatID, "Chat id or handle", .info, is: .userID,
      Advice(
        why:
          "A chat id names a person or a conversation, and may hold a phone number. It gives no access to an account.",
        fix: "Keep chat ids only if the app needs them offline, and delete them on logout.",
        references: ["CWE-359"]),
      .outcome
    ),
  ]
}
