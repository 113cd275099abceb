import ResidueModel

extension PersonalKind {
  static let calendar: PersonalKind = .init(
    rule: Rule(
      "personal.calendar", "Appointments", .low,
      is: .init("an appointment", as: "OtherUserContent", [.isColumn, .isProse]),
      .personal(
        why: "Appointments show where the user will be, and with whom.",
        fix: "Read events from EventKit when they are needed, or keep them encrypted."), .surroundings,
      matches: [#"{"summary": "Dentist", "start": 1700000000, "end": 1700003600, "attendees": ["me"]}"#],
      ignores: [#"{"events": [{"name": "Launch", "start": 1700000000, "end": 1700000001}]}"#]),
    subjects: [.title: 1, .anyName: 0],
    what: [
      Weight(.beside(.attendee), 3, "with attendees or a recurrence"),
      Weight(.within(.calendar), 3, "in a calendar"),
      Weight(.typed(.calendar), 2, "in a calendar"),
      Weight(.beside(.start), 1, "with a start"),
      Weight(.beside(.end), 1, "with an end"),
      Weight(.within(.events), 1, "among events"),
      Weight(.beside(.position), 1, "with a place"),
      Weight(.within(.wording), -4),
    ],
    whose: [
      Weight(.beside(.attendee), 3)
    ])
}
