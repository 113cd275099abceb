/// One thing that a name can mean, in any language.
///
/// Senses do not decide whether a column is private, since the trained judge does as well without them. They pair a
/// latitude with its longitude, split rows by their type, choose the column that a finding names, and word its reason.
enum Sense: UInt8 {
  // What a column may hold.
  case body, latitude, longitude, position, personName, fullName, anyName, birthDate, duration
  case userID, deviceID, phone, email
  /// A weight, a dose or a bare value, which only its surroundings explain.
  case reading
  /// Any other personal data, such as a diagnosis, a street or a balance.
  case personal
  // What says something about its record.
  case time, start, sender, recipient, author, conversation, postcode, currency, counterparty
  case attendee, visit, noteState, motion
  /// The accuracy of a position, which only a receiver's own reading has.
  case fix
  /// A type or a unit, whose value is a name for the record.
  case kind
  case visibility
  /// The name of a list of messages.
  case messages
}

struct Senses: OptionSet, Hashable {
  let rawValue: UInt64

  /// The names of columns that may hold personal data.
  static let subjects: Senses = .init(
    .body, .latitude, .position, .personName, .fullName, .anyName, .birthDate, .duration, .userID, .deviceID,
    .phone,
    .reading, .visit, .personal)

  init(rawValue: UInt64) { self.rawValue = rawValue }

  init(_ senses: Sense...) { rawValue = senses.reduce(0) { $0 | 1 << $1.rawValue } }

  @inline(__always)
  func has(_ sense: Sense) -> Bool { rawValue >> sense.rawValue & 1 == 1 }

  @inline(__always)
  func has(anyOf others: Senses) -> Bool { rawValue & others.rawValue != 0 }

  @inline(__always)
  mutating func add(_ sense: Sense) { self = Senses(rawValue: rawValue | 1 << sense.rawValue) }
}
