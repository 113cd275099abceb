import ResidueEssentials
import ResidueModel

/// A typed date, and the ways in which apps write it.
struct CalendarDay: Hashable {
  static let secondsInDay: Int64 = 86_400
  private static let months: [String] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
    "november",
    "december",
  ]

  let year: Int
  let month: Int
  let day: Int

  /// None unless `value` is a year of four digits, a month and a day, with separators between them.
  static func readings(of value: String) -> [CalendarDay] {
    guard value.utf8.count <= 20, case let words = FoldedText(value).words.map(\.string), words.count == 3
    else { return [] }
    let named = words.map { word in months.firstIndex { word.count >= 3 && $0.hasPrefix(word) }.map { $0 + 1 }
    }
    let numbers = zip(words, named).compactMap { $1 ?? Int($0) }
    guard numbers.count == 3 else { return [] }
    let orders = words[0].count == 4 && named[0] == nil ? [(0, 1, 2)] : [(2, 1, 0), (2, 0, 1)]
    let days = orders.filter { named[$0.2] == nil }.map {
      CalendarDay(year: numbers[$0], month: numbers[$1], day: numbers[$2])
    }
    return days.filter {
      (1900...2100).contains($0.year) && (1...12).contains($0.month) && (1...31).contains($0.day)
    }
  }

  /// In seconds since 1970, in UTC.
  var midnight: Int64 {
    Int64(Timestamp.daysSince1970(year: year, month: month, day: day)) * Self.secondsInDay
  }

  var isRecent: Bool { abs(Double(midnight) - Date().timeIntervalSince1970) < Double(Self.secondsInDay) * 31 }

  /// The year, the month and the day as ISO 8601 has them.
  var parts: [String] { [String(year)] + [month, day].map { $0 < 10 ? "0\($0)" : String($0) } }

  var spellings: [String] {
    let (name, iso) = (Self.months[month - 1], parts)
    let months = Set([iso[1], String(month), name, String(name.prefix(3))]).sorted()
    let written = months.flatMap { month in
      Set([iso[2], String(day)]).sorted().flatMap {
        ["\(year) \(month) \($0)", "\($0) \(month) \(year)", "\(month) \($0) \(year)"]
      }
    }
    // East of Greenwich, the day starts on the one before in UTC.
    let eve = Date(timeIntervalSince1970: Double(midnight - 1)).formatted(.iso8601).prefix(10)
    return written + (10...23).flatMap { ["\(eve)T\($0):00", "\(eve) \($0):00:00 +0000"] } + [
      "\(eve) 18:30:00 +0000"
    ]
      + [midnight, midnight * 1000].map { String(abs($0)) }
  }

  /// `DateFormatter`'s short style. Without their separators these would be any number.
  var shortSpellings: [String] {
    let (iso, short) = (parts, String(String(year).suffix(2)))
    let written = [(String(month), String(day)), (iso[1], iso[2])].flatMap {
      ["\($0)/\($1)/\(short)", "\($1)/\($0)/\(short)", "\($1).\($0).\(short)", "\($1)-\($0)-\(short)"]
    }
    return Set(written).sorted()
  }

  /// Whether a time falls on this day in some zone. A date picker keeps the time of day at which it was used.
  func overlaps(_ seconds: Double) -> Bool { (-14 * 3600..<36 * 3600).contains(seconds - Double(midnight)) }

  /// Whether a time is this day's midnight in some zone. With `isCertainlyTime`, any moment of the day will do.
  func includes(_ seconds: Double, isCertainlyTime: Bool) -> Bool {
    let offset = seconds - Double(midnight)
    return isCertainlyTime && (0..<Double(Self.secondsInDay)).contains(offset)
      || (-14 * 3600...12 * 3600).contains(offset) && offset.truncatingRemainder(dividingBy: 1800) == 0
  }
}
