import ResidueModel

/// Reads when a record was written or expires. Other dates, such as that of a birth, are the user's data.
enum RecordTime {
  /// In ISO 8601. A number is read by the epoch and unit that fit its size.
  static func reading(of value: Value, named name: String) -> String? {
    let words = Lexicon.split(name)
    guard words == ["ts"] || words == ["time"] || words.has(.bookkeeping) else { return nil }
    if case .date = value { return value.plainText.string }
    guard value.bytes == nil, let number = value.number else { return nil }
    // Seconds, or thousandths, millionths or billionths of one. Until 2032, Apple's epoch gives the smaller number.
    let seconds = [1, 1e3, 1e6, 1e9].map { number / $0 }.first { (2e8..<2.2e9).contains($0) }
    return seconds.flatMap { Timestamp.iso8601(Int($0) + ($0 < 1e9 ? Timestamp.startOf2001 : 0)) }
  }
}
