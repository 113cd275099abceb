import ResidueModel

extension Rule {
  /// Rules that match nothing themselves. Exceptions lower other rules' findings to them.
  static let outcomes: [Rule] = [
    Rule(
      .falseAlarm, "Look-alike of a secret", .info,
      Advice(
        why:
          "A rule matched this value, but its surroundings say that it is no secret. The finding says how.",
        fix: "Nothing, if that holds. If it is a secret after all, keep it in the Keychain."), .outcome
    ).added,
    Rule(
      .signedAddress, "Signed download address", .low,
      Advice(
        why: "It opens one file, usually for a short time, and no account.",
        fix:
          "Nothing, unless the file is private and the address lasts long. Then let it expire within minutes."
      ),
      .outcome
    ).added,
    Rule(
      .businessContact, "Address or number of a business", .info,
      Advice(why: "It reaches a company or a machine, and says nothing about the user.", fix: "Nothing."),
      .outcome
    ).added,
    Rule(
      .chatID, "Chat id or handle", .info,
      Advice(
        why:
          "It names a person or a conversation on a chat service, and may hold a phone number. It opens no account.",
        fix: "Keep it only if the app needs it offline, and delete it on logout.", references: ["CWE-359"]),
      .outcome
    ).added,
  ]
}
