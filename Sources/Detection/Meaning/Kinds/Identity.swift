import ResidueModel

extension PersonalKind {
  static let name: PersonalKind = .init(
    rule: Rule(
      .personName, "Name", .low, is: .name, .personal(), .surroundings,
      matches: ["firstName ← Jane", #"{"name": "Jane Fake", "email": "jane@example.org"}"#],
      ignores: ["firstName ← First name", "name ← Checking"]),
    subjects: [.personName: 3, .anyName: 1],
    what: [
      Weight(.directlyIn(.person), 4, "of a person"),
      Weight(.beside(.birthDate), 4, "beside a date of birth"),
      Weight(.beside(.email, .phone), 4, "beside a number or an e-mail address"),
      Weight(.named(.personName), 3),
      Weight(.named(.author, .people), 3, "of a person"),
      Weight(.beside(.personalTrait, .userID), 2, "of a person"),
      Weight(.within(.people), 2, "among people"),
      Weight(.beside(.latitude, .street), -1),
      Weight(.within(.wording), -4),
    ],
    whose: [
      Weight(.beside(.birthDate), 3)
    ])

  static let birthDate: PersonalKind = .init(
    rule: Rule(
      .birthDate, "Date of birth", .low, is: .birthDate, .personal(), .surroundings,
      matches: ["dob ← 1987-11-23", #"{"birthDate": -414892800}"#], ignores: ["dateOfBirth ← DD/MM/YYYY"]),
    subjects: [.birthDate: 5],
    what: [
      Weight(.within(.wording), -1),
      Weight(.beside(.personName, .userID), 1),
    ],
    whose: [
      Weight(.beside(.street, .email, .phone), 2)
    ])

  static let address: PersonalKind = .init(
    rule: Rule(
      .postalAddress, "Postal address", .low, is: .postalAddress, .personal(), .surroundings,
      matches: ["address ← 17 Fakewick Mews", #"{"street": "Fakewick Mews", "zip": "99999"}"#],
      ignores: ["address ← 10.0.0.1"]),
    subjects: [.street: 5],
    what: [
      Weight(.within(.wording), -1),
      Weight(.beside(.personName, .userID), 1),
    ],
    whose: [
      Weight(.beside(.personName, .birthDate), 3, "of a person"),
      Weight(.within(.people, .messages, .money), 2, "in the user's own record"),
      // With coordinates and a name it is a place.
      Weight(.beside(.latitude), -1),
      Weight(.beside(.anyName, .title), -2),
    ])

  static let userID: PersonalKind = .init(
    rule: Rule(
      .userID, "User id", .low, is: .userID, traits: .isColumn,
      .personal(
        why: "A user id ties the data beside it to one account, though it does not open that account."),
      .surroundings,
      matches: ["customerId ← 70012345"], ignores: [#"{"userId": 3}"#, "userId ← null"]),
    subjects: [.userID: 5],
    what: [
      Weight(.within(.wording), -1),
      Weight(.beside(.time), 1),
    ], isReportedIfPublic: false)

  static let deviceID: PersonalKind = .init(
    rule: Rule(
      .deviceID, "Device id", .info, is: .deviceID, traits: .isColumn,
      .personal(
        why: "A device id lets the device be recognised across installations and accounts.",
        fix: Advice.identifier.fix),
      .surroundings,
      matches: ["idfv ← 4D36E96E-E325-11CE-BFC1-08002BE10318"],
      ignores: ["idfv ← 00000000-0000-0000-0000-000000000000"]),
    subjects: [.deviceID: 5],
    what: [
      Weight(.within(.wording), -1),
      Weight(.beside(.time), 1),
    ])
}
