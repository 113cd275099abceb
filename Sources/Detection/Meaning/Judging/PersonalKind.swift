import ResidueModel

/// One kind of personal data: its rule, and the weights that say whether a column is it and whose it is.
struct PersonalKind: Sendable {
  /// Where one column fits several kinds equally well, the earlier has it.
  static let all: [PersonalKind] = [
    .message, .health, .location, .contacts, .name, .birthDate, .address, .calls, .transactions, .userID,
    .deviceID,
    .note, .calendar, .history, .text,
  ]

  /// A column is of a kind from this many points.
  static let enough: Int = 5

  let rule: Rule
  /// What a column may hold, with the points that it starts from. Of one table, only the first that is enough counts.
  let subjects: KeyValuePairs<Subject, Int>
  /// Is it this kind?
  var what: [Weight] = []
  /// Is it the user's? These add to ``TableProfile/privacy``.
  var whose: [Weight] = []
  /// The points from which it is the user's for sure. With fewer, a finding is no more than low.
  var sure: Int = -2
  var fewestValues: Int = 1
  var isReportedIfPublic: Bool = true
  /// Set if it counts only in a table whose prose no other kind explains.
  var isLastResort: Bool = false
}

extension TableProfile {
  /// Data is probably public at this many points of privacy, or fewer.
  static let publicLimit: Int = -3

  /// What the table says of itself, for any kind. One public-looking column alone decides nothing.
  var privacy: Int {
    let signs = [0, 1, 3, 4, 5][publicSigns.count]
    return (variant.isPrivate.map { $0 ? 8 : -4 } ?? 0) + (within.has(.own) || beside.has(.own) ? 3 : 0)
      - (within.has(.published) ? 3 : 0) - signs
  }

  /// Whether a phone number or an e-mail address in it is a business's.
  var isPublic: Bool {
    (isInList && depth > 0 || within.has(.published))
      && privacy
        + (beside.has(anyOf: Senses(.birthDate, .recipient, .personName)) || nearest.has(.person) ? 3 : 0)
        <= Self.publicLimit
  }
}

extension Advice {
  static func personal(why: String = contact.why, fix: String = contact.fix) -> Advice {
    Advice(why: why, fix: fix, references: ["MASVS-PRIVACY-1", "CWE-359"])
  }
}
