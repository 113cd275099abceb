import ResidueModel

extension PersonalKind {
  static let location: PersonalKind = .init(
    rule: Rule(
      .location, "Precise location", .medium, is: .location,
      .personal(
        why:
          "A few exact positions show where someone lives and works.",
        fix:
          "Round positions to what the feature needs, drop old ones, and remove GPS data from stored photos."),
      .surroundings,
      matches: [
        #"{"lat": 48.85837, "lng": 2.29448}"#, "https://maps.example/@48.85837,2.29448,15z",
        "<+48.85837000,+2.29448000> +/- 5.00m", #"{"coordinates": [2.29448, 48.85837]}"#,
      ],
      ignores: [
        #"{"lat": 48.85, "lng": 2.29}"#, "M48.85837,2.29448 L12.33333,4.66667", #"{"lat": 0, "lng": 0}"#,
      ]),
    subjects: [.point: 5],
    whose: [
      Weight(.beside(.fix), 3, "with its accuracy"),
      Weight(.beside(.workout), 8, "in a workout"),
      Weight(.named(.whereabouts, .person), 3, "named as where the user is or was"),
      Weight(.within(.whereabouts, .workout), 2, "among the user's positions"),
      Weight(.within(.notes, .money, .messages, .person), 3, "in the user's own record"),
      Weight(.beside(.conversation, .sender), 2, "in a conversation"),
      Weight(.beside(.messages), 1),
      Weight(.above(.conversation, .sender), 1, "in a conversation"),
      Weight(.beside(.motion), 2, "with a speed, course or height"),
      Weight(.beside(.time), 2, "with a time"),
      // A place has a name or an address.
      Weight(.beside(.anyName, .fullName, .title), -3),
      Weight(.beside(.street), -1),
    ], sure: 2)
}
