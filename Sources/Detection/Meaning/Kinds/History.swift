import ResidueModel

extension PersonalKind {
  static let history: PersonalKind = .init(
    rule: Rule(
      "personal.history", "Searches and visited pages", .low,
      is: .init(
        "a search or visited page", "searches or visited pages", as: "BrowsingHistory", [.isColumn, .isProse]),
      .personal(
        why: "Searches and visited pages show the user's interests and concerns.",
        fix: "Keep a short history, out of backups, and clear it on logout."), .surroundings,
      matches: [
        #"{"recentSearches": [{"query": "rash on arm", "at": 1700000000}]}"#,
        #"{"url": "https://example.org/a", "visitCount": 2, "title": "A page"}"#,
      ],
      ignores: [#"{"url": "https://example.org/a", "etag": "a1", "date": 1700000000}"#]),
    subjects: [.query: 3, .url: 1, .title: 0],
    what: [
      Weight(.beside(.visit), 3, "with a count or a time of visits"),
      Weight(.typed(.history), 3, "of a history's type"),
      Weight(.within(.history), 2, "in a history"),
      Weight(.directlyIn(.searches), 1, "among recent searches"),
      Weight(.joined(.history), 1, "in a history"),
      Weight(.beside(.time), 1, "with a time"),
      Weight(.beside(.title), 1, "with a title"),

      Weight(.beside(.download), -1),
      Weight(.within(.wording), -4),
    ],
    whose: [
      Weight(.beside(.visit), 4),
      Weight(.within(.history), 3),
    ])
}
