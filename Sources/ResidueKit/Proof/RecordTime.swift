import ResidueModel

/// Recognises the times at which a record was written or expires, which an excerpt may print unmasked. Other
/// dates, such as a date of birth, are user data.
enum RecordTime {
  /// Returns the time in ISO 8601, or nil if `name` is not that of a timestamp. A number's epoch and unit are
  /// inferred from its size.
  static func iso8601(of value: Value, named name: String) -> String? {
    let words = Lexicon.split(name)
    guard words == ["ts"] || words == ["time"] || words.has(.bookkeeping) else { return nil }
    if case .date = value { return value.plainText.string }
    guard value.bytes == nil, let number = value.number else { return nil }
    return StoredTime.seconds(ofNumber: number).flatMap(Timestamp.iso8601)
  }
}
