/// One thing that a name can mean, in any language.
enum Sense: UInt8, CaseIterable {
  // What a column may hold.
  case body, subjectLine, title, latitude, longitude, position, personName, fullName, anyName, birthDate,
    street
  case condition, measurement, duration, callDetail, amount, balance, query, userID, deviceID, phone, email
  /// A weight, a dose or a bare value, which only its surroundings explain.
  case reading
  // What says something about its record.
  case time, start, end, edited, sender, recipient, author, conversation, readState, postcode, currency,
    counterparty
  case attendee, visit, noteState, motion
  /// What only a receiver's own reading has, such as its accuracy.
  case fix
  /// A gender or an avatar.
  case personalTrait
  /// A type or a unit, whose value is a name for the record.
  case kind
  case visibility
  /// What posts, products, places and timetables have, and a person's own records do not.
  case publicity
  case diagnostics, download
  // What a table, a list or an address is about.
  case messages, people, person, health, workout, calls, money, whereabouts, notes, history, searches,
    calendar, events
  /// The user's, by a word such as `my` or `saved`.
  case own
  /// What anyone may download: posts, news, catalogues and directories.
  case published
  /// The app's own words: labels, errors, logs and campaigns.
  case wording
}

struct Senses: OptionSet, Hashable {
  let rawValue: UInt64

  /// A map without any of these is no record about a person.
  static let subjects: Senses = .init(
    .body, .subjectLine, .title, .latitude, .position, .personName, .fullName, .anyName, .birthDate, .street,
    .condition,
    .measurement, .duration, .callDetail, .amount, .balance, .query, .userID, .deviceID, .phone, .reading,
    .visit)

  init(rawValue: UInt64) { self.rawValue = rawValue }

  init(_ senses: Sense...) { rawValue = senses.reduce(0) { $0 | 1 << $1.rawValue } }

  @inline(__always)
  func has(_ sense: Sense) -> Bool { rawValue >> sense.rawValue & 1 == 1 }

  @inline(__always)
  func has(anyOf others: Senses) -> Bool { rawValue & others.rawValue != 0 }

  @inline(__always)
  mutating func add(_ sense: Sense) { self = Senses(rawValue: rawValue | 1 << sense.rawValue) }
}
