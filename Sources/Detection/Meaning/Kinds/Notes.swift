import ResidueModel

extension PersonalKind {
  static let note: PersonalKind = .init(
    rule: Rule(
      "personal.note", "Notes", .medium, is: .init("a note", as: "OtherUserContent", [.isColumn, .isProse]),
      .personal(
        why: "Notes are private, and often hold passwords.",
        fix:
          "Keep notes encrypted with a key from the Keychain and out of backups, and delete them on logout."),
      .surroundings,
      matches: [
        #"{"notes": [{"text": "Ask about the rash", "created": 1700000000}]}"#,
        #"{"tasks": [{"title": "Pay the rent", "done": false}]}"#,
      ],
      ignores: [#"{"releaseNotes": [{"text": "Faster start", "date": 1700000000}]}"#]),
    subjects: [.body: 1, .title: 0, .prose: -1],
    what: [
      Weight(.directlyIn(.notes), 4, "among notes or tasks"),
      Weight(.typed(.notes), 3, "of a note's type"),
      Weight(.named(.notes), 2, "named as a note"),
      Weight(.beside(.noteState), 2, "with a folder, a due date or a mark"),
      Weight(.beside(.time), 1, "with a time"),
      Weight(.beside(.edited), 1, "edited later"),
      Weight(.conversational, 1, "in the first person"),
      Weight(.beside(.sender, .recipient, .conversation), -3),
      Weight(.beside(.diagnostics, .download), -1),
      Weight(.typed(.wording), -4),
      Weight(.within(.wording), -4),
    ],
    whose: [
      Weight(.beside(.noteState), 1)
    ])
}
