import ResidueModel

extension PersonalKind {
  static let health: PersonalKind = .init(
    rule: Rule(
      .health, "Health data", .medium, is: .health,
      .personal(
        why: "Privacy law gives health data special protection, and a leak cannot be taken back.",
        fix: "Keep health data in HealthKit, or encrypted with a key from the Keychain and out of backups."),
      .surroundings, matches: [#"{"diagnosis": "Asthma"}"#, #"{"heartRate": 71, "date": 1700000000}"#],
      ignores: [
        #"{"diagnosis": "Diagnose", "dateOfBirth": "Geburtsdatum"}"#,
        #"{"diagnosis": {"type": "string", "description": "What the doctor found"}}"#,
        #"{"title": "Flu", "symptoms": ["Fever"]}"#,
      ]),
    subjects: [.condition: 5, .measurement: 5, .reading: 1],
    what: [
      Weight(.typed(.measurement, .health), 4, "a reading of a medical type"),
      Weight(.within(.health, .measurement), 3, "among health records"),
      Weight(.beside(.health), 2, "beside other health data"),
      Weight(.series, 1, "a series over time"),
      Weight(.beside(.time), 1, "with a time"),
      Weight(.beside(.personName, .birthDate, .userID), 3, "about a person"),
      Weight(.within(.people), 1, "about a person"),
      // A leaflet lists symptoms too, and a song has its beats.
      Weight(.beside(.title, .anyName), -4),
      Weight(.beside(.currency), -3),
      Weight(.within(.wording), -4),
    ],
    whose: [
      Weight(.beside(.workout), 4)
    ])
}
