/// Reads a number under a time's name as the time that it most likely is.
enum StoredTime {
  private static let secondsTo2001: Double = 978_307_200

  /// In ISO 8601.
  static func reading(of value: Value, named name: String) -> String? {
    let lowered = name.lowercased()
    let isTimeName =
      ["date", "time", "expir", "created"].contains { lowered.contains($0) } || lowered == "ts"
      || ["_at", "At", "_ts"].contains { name.hasSuffix($0) }
    if case .date = value { return nil }
    guard isTimeName, let number = value.number else { return nil }
    // Seconds, or thousandths, millionths or billionths of one. Until 2032, Apple's epoch gives the smaller number.
    let seconds = [1, 1e3, 1e6, 1e9].map { number / $0 }.first { (2e8..<4e9).contains($0) }
    return seconds.flatMap { Timestamp.iso8601(Int($0 < 1e9 ? $0 + secondsTo2001 : $0)) }
  }
}
