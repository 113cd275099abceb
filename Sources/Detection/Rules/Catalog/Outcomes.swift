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
    ).added
  ]
}
