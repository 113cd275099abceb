import ResidueEssentials

package enum Timestamp {
  /// Apple's reference date, 1 January 2001, in seconds since 1970.
  package static let startOf2001: Int = 978_307_200

  package static var now: String { iso8601(Int(Date().timeIntervalSince1970)) ?? "" }

  /// Formats a Unix time in ISO 8601. Returns nil for a time that is not positive or is after the year 9999,
  /// which a damaged archive may contain.
  package static func iso8601(_ secondsSince1970: Int) -> String? {
    guard (1..<253_402_300_800).contains(secondsSince1970) else { return nil }
    return Date(timeIntervalSince1970: Double(secondsSince1970)).formatted(.iso8601)
  }

  package static func daysSince1970(year: Int, month: Int, day: Int) -> Int {
    // The year is counted from March, so that the leap day is its last day.
    let year = year - (month < 3 ? 1 : 0)
    let leapDays = year / 4 - year / 100 + year / 400
    return year * 365 + leapDays + (153 * ((month + 9) % 12) + 2) / 5 + day - 719_469
  }

  /// Today's date in UTC, as `YYYY-MM-DD`.
  package static var today: String { String(now.prefix(10)) }
}
