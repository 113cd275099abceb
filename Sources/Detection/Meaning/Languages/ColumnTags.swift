/// A meaning that a column's name can have, in any language. Both `lat` and `breitengrad` get `.latitude`.
///
/// Tags are not inputs to the classifier, because they did not improve its accuracy. They are used to pair a
/// latitude with its longitude, to split rows by type, to choose the column that a finding names, and to
/// explain a classification.
enum ColumnTag: UInt8 {
  // Tags for columns that may themselves hold personal data.
  case body, latitude, longitude, position, personName, fullName, anyName, birthDate, duration
  case userID, deviceID, phone, email
  /// A weight, a dose or a generic `value`, whose meaning depends on the rest of its record.
  case measurement
  /// Any other personal data, such as a diagnosis, a street or a balance.
  case personal
  // Tags for columns that give context to their record.
  case time, start, sender, recipient, author, conversation, postcode, currency, counterparty
  case attendee, visit, noteState, motion
  /// The accuracy of a position. It suggests a GPS reading from a device, rather than the position of a shop.
  case gpsAccuracy
  /// A column such as `type` or `unit`, whose value says what the record is.
  case kind
  case visibility
  /// A name for a list of messages, such as `inbox` or `chats`.
  case messages
}

struct ColumnTags: OptionSet, Hashable {
  let rawValue: UInt64

  /// The tags of columns that may hold personal data.
  static let personalData: ColumnTags = .init(
    .body, .latitude, .position, .personName, .fullName, .anyName, .birthDate, .duration, .userID, .deviceID,
    .phone,
    .measurement, .visit, .personal)

  init(rawValue: UInt64) { self.rawValue = rawValue }

  init(_ tags: ColumnTag...) { rawValue = tags.reduce(0) { $0 | 1 << $1.rawValue } }

  @inline(__always)
  func has(_ tag: ColumnTag) -> Bool { rawValue >> tag.rawValue & 1 == 1 }

  @inline(__always)
  func has(anyOf others: ColumnTags) -> Bool { rawValue & others.rawValue != 0 }

  @inline(__always)
  mutating func add(_ tag: ColumnTag) { self = ColumnTags(rawValue: rawValue | 1 << tag.rawValue) }
}
