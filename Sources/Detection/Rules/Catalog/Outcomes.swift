import ResidueModel

extension Rule {
  /// Rules that match nothing themselves. Exceptions lower other rules' findings to them.
  static let outcomes: [Rule] = [
    Rule(
      .falseAlarm, "Look-alike of a secret", .info, is: .lookalike,
      Advice(
        why:
          "A rule matched this value, but its surroundings say that it is no secret. The finding says how.",
        fix: "Nothing, if that holds. If it is a secret after all, keep it in the Keychain."), .outcome
    ),
    Rule(
      .signedAddress, "Signed download address", .low, is: .signedURL,
      Advice(
        why: "It opens one file, usually for a short time, and no account.",
        fix:
          "Nothing, unless the file is private and the address lasts long. Then let it expire within minutes."
      ),
      .outcome
    ),
    Rule(
      .businessContact, "Address or number of a business", .info, is: .businessContact,
      Advice(why: "It reaches a company or a machine, and says nothing about the user.", fix: "Nothing."),
      .outcome
    ),
    Rule(
      .chatID, "Chat id or handle", .info, is: .userID,
      Advice(
        why:
          "It names a person or a conversation on a chat service, and may hold a phone number. It opens no account.",
        fix: "Keep it only if the app needs it offline, and delete it on logout.", references: ["CWE-359"]),
      .outcome
    ),
  ]
}
