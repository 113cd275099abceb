import ResidueModel

extension PersonalKind {
  static let text: PersonalKind = .init(
    rule: Rule(
      "personal.text", "Text that may be the user's", .low,
      is: .init(
        "a piece of free text", "pieces of free text", as: "OtherUserContent", [.isColumn, .isProse]),
      .personal(
        why: "Some text reads as if a person wrote it, and nothing shows that it is public.",
        fix: "Check whether the text is the user's. If so, encrypt it with a key from the Keychain."),
      .surroundings,
      matches: [
        "["
          + (1...3).map { #"{"b": 170000000\#($0), "c": "I will be there at \#($0)."}"# }.joined(
            separator: ",") + "]"
      ],
      ignores: [
        "["
          + (1...3).map { #"{"b": 170000000\#($0), "c": "Request number \#($0) finished"}"# }.joined(
            separator: ",") + "]"
      ]),
    subjects: [.body: 1, .prose: 1],
    what: [
      Weight(.beside(.time), 2, "prose in timed rows"),
      Weight(.varied, 1),
      Weight(.sentences, 1),
      Weight(.conversational, 1, "in the first or second person"),
      Weight(.signOfPublicity, -2),
      Weight(.beside(.diagnostics), -1),
      Weight(.typed(.wording), -3),
      Weight(.named(.wording), -3),
      Weight(.within(.wording), -4),
    ], fewestValues: 3, isReportedIfPublic: false, isLastResort: true)
}
