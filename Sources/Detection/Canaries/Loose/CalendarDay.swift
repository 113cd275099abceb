import ResidueEssentials
import ResidueModel

/// A date that was typed as a canary, with the ways in which apps store it.
///
/// `21.03.1960` is also searched for as `1960-03-21`, as `March 21st, 1960` and as a timestamp.
struct CalendarDay: Hashable {
  static let secondsInDay: Int64 = 86_400
  /// Words to ignore between the parts of a typed date, as in `21 de marzo de 1960`.
  private static let fillers: Set<Bytes> = ["de", "del", "of", "г"]
  /// The Chinese, Japanese and Korean signs for year, month and day, as in `1960年3月21日`.
  private static let unitSigns: String = "年月日년월일"

  let year: Int
  let month: Int
  let day: Int

  /// Returns the days that `value` may mean: `3/4/1987` gives both 3 April and 4 March. The result is empty
  /// unless `value` is a four-digit year, a month and a day, with separators between them.
  static func interpretations(of value: String) -> [CalendarDay] {
    guard value.utf8.count <= 40, value.contains(where: \.isNumber) else { return [] }
    let words = FoldedText(String(value.map { unitSigns.contains($0) ? " " : $0 })).words.filter {
      !fillers.contains($0)
    }
    let numbers = words.map { Int($0.string) }
    guard words.count == 3, numbers.count(where: { $0 == nil }) <= 1 else { return [] }
    let orders = words[0].count == 4 && numbers[0] != nil ? [(0, 1, 2)] : [(2, 1, 0), (2, 0, 1)]
    let days = orders.flatMap { year, month, day -> [CalendarDay] in
      guard let year = numbers[year], let day = numbers[day] else { return [] }
      let months = numbers[month].map { [$0] } ?? DateLanguage.months(named: words[month])
      return months.map { CalendarDay(year: year, month: $0, day: day) }
    }
    return days.filter {
      (1900...2100).contains($0.year) && (1...12).contains($0.month) && (1...31).contains($0.day)
    }
  }

  /// The start of the day in UTC, in seconds since 1970.
  var midnight: Int64 {
    Int64(Timestamp.daysSince1970(year: year, month: month, day: day)) * Self.secondsInDay
  }

  var isRecent: Bool { abs(Double(midnight) - Date().timeIntervalSince1970) < Double(Self.secondsInDay) * 31 }

  /// The year, month and day as ISO 8601 writes them, such as `["1960", "03", "21"]`.
  var isoParts: [String] { [String(year)] + [month, day].map { $0 < 10 ? "0\($0)" : String($0) } }

  /// The date as written in every supported language, and as a Unix timestamp in seconds and milliseconds.
  /// Its local midnight is also written in UTC, such as `1960-03-20T23:00` for 21 March in Berlin.
  var spellings: [String] {
    let written = Set(DateLanguage.all.flatMap { $0.spellings(of: self) }).sorted()
    // Local midnight east of Greenwich falls on the previous day in UTC.
    let previousDay = Date(timeIntervalSince1970: Double(midnight - 1)).formatted(.iso8601).prefix(10)
    // The times that are not whole hours are midnight in Australia, Myanmar, India, Nepal, Afghanistan and
    // Iran.
    let times =
      (10...23).map { "\($0):00" } + ["13:30", "14:30", "17:30", "18:30", "18:15", "19:30", "20:30"]
    return written + times.flatMap { ["\(previousDay)T\($0)", "\(previousDay) \($0):00 +0000"] }
      + [midnight, midnight * 1000].map { String(abs($0)) }
  }

  /// The date in `DateFormatter`'s short styles, such as `3/21/60`. These are matched with their exact
  /// separators, since the digits alone could be any number.
  var shortSpellings: [String] {
    let iso = isoParts
    let short = String(year).suffix(2)
    let written = [(String(month), String(day)), (iso[1], iso[2]), (iso[1], String(day))].flatMap {
      [
        "\($0)/\($1)/\(short)", "\($1)/\($0)/\(short)", "\($1).\($0).\(short)", "\($1)-\($0)-\(short)",
        "\($1). \($0). \(short)",
      ]
    }
    return Set(written).sorted()
  }

  /// Returns whether a Unix time falls on this day in any time zone. A date picker stores the chosen day with
  /// the time of day at which it was used.
  func overlaps(_ seconds: Double) -> Bool { (-14 * 3600..<36 * 3600).contains(seconds - Double(midnight)) }

  /// Returns whether a Unix time is this day's midnight in any time zone. With `isCertainlyTime`, any moment
  /// of the day in UTC also counts.
  func includes(_ seconds: Double, isCertainlyTime: Bool) -> Bool {
    let offset = seconds - Double(midnight)
    return isCertainlyTime && (0..<Double(Self.secondsInDay)).contains(offset)
      || (-14 * 3600...12 * 3600).contains(offset) && offset.truncatingRemainder(dividingBy: 900) == 0
  }
}
