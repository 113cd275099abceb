import ResidueModel

extension PersonalKind {
  static let calls: PersonalKind = .init(
    rule: Rule(
      .calls, "Call log", .low, is: .call,
      .personal(why: "A call log shows who the user speaks to, and when."),
      .surroundings,
      matches: [#"{"calls": [{"date": 1700000000, "duration": 31}]}"#],
      ignores: [#"{"videos": [{"date": 1700000000, "duration": 31}]}"#]),
    subjects: [.duration: 2, .callDetail: 2],
    what: [
      Weight(.within(.calls), 3, "among calls"),
      Weight(.named(.calls), 2, "named as a call's"),
      Weight(.beside(.calls), 1, "named as a call's"),
      Weight(.typed(.calls), 3, "of a call's type"),
      Weight(.beside(.phone), 3, "with a number and a time"),
      Weight(.beside(.sender, .recipient), 1, "with a caller"),
      Weight(.beside(.body), -1),
      Weight(.within(.wording), -3),
    ])
}
