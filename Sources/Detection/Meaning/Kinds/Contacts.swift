import ResidueModel

extension PersonalKind {
  static let contacts: PersonalKind = .init(
    rule: Rule(
      .contacts, "Address book", .medium, is: .contact,
      .personal(
        why: "An address book holds the details of other people, who never agreed to this copy.",
        fix: "Read contacts from CNContactStore when they are needed, and keep only their identifiers."),
      .surroundings,
      matches: [
        "[" + (1...5).map { #"{"name": "Jo Fake", "phone": "202555012\#($0)"}"# }.joined(separator: ",") + "]"
      ],
      ignores: [#"[{"name": "Jo Fake", "phone": "2025550123"}]"#]),
    subjects: [.contact: 1, .bareContact: 1],
    what: [
      Weight(.beside(.personName, .fullName, .anyName), 4, "names with a number or an e-mail address"),
      Weight(.directlyIn(.people), 2, "among people"),
      Weight(.joined(.personName, .anyName), 2, "joined to a table of names"),
      // A shop has a name and a number too.
      Weight(.beside(.latitude, .position), -2),
      Weight(.beside(.body, .duration), -2),
      Weight(.within(.wording), -4),
    ],
    whose: [
      Weight(.beside(.personName, .birthDate), 2),
      Weight(.directlyIn(.people), 2),
    ], fewestValues: 5)
}
