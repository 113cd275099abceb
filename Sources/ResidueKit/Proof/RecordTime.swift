import ResidueModel

/// Reads when a record was written or expires. Other dates, such as that of a birth, are the user's data.
enum RecordTime {
  /// In ISO 8601. A number is read by the epoch and unit that fit its size.
  static func reading(of value: Value, named name: String) -> String? {
    let words = Lexicon.split(name)
    guard words == ["ts"] || words == ["time"] || words.has(.bookkeeping) else { return nil }
    if case .date = value { return value.plainText.string }
    guard value.bytes == nil, let number = value.number else { return nil }
    return StoredTime.seconds(ofNumber: number).flatMap(Timestamp.iso8601)
  }
}
