import ResidueEssentials
import ResidueModel

/// The kind of value that a canary appears to be, which decides how an app may reformat it.
///
/// `+1 202 555 0143` is a phone number, `21.03.1960` is a date, and `7,234.51` is an amount.
enum CanaryMeaning {
  /// A phone number. `digits` has no leading zeros, and `isInternational` says whether it has a country code.
  case phone(digits: String, isInternational: Bool)
  /// A date. One such as `3/4/1987` has two readings, because its day and month could be swapped.
  case date([CalendarDay])
  case amount(cents: Int64)
  /// A PIN, a card number or any other string of digits.
  case number
  case text

  init(_ value: String) {
    if case let days = CalendarDay.interpretations(of: value), !days.isEmpty {
      // A recent date is treated as a plain number, because every timestamp that the app wrote on that day
      // would match it.
      self = days.contains(where: \.isRecent) ? .number : .date(days)
    } else if let cents = Self.cents(in: value) {
      self = .amount(cents: cents)
    } else if value.utf8.allSatisfy({ $0.isDigit || " -.()+/".utf8.contains($0) }) {
      let digits = value.replacing("(0)", with: "").filter(\.isNumber)
      let significant = String(digits.drop { $0 == "0" })
      let isInternational = value.hasPrefix("+") || value.hasPrefix("00")
      self =
        (9...(isInternational ? 15 : 12)).contains(significant.count)
        ? .phone(digits: significant, isInternational: isInternational) : .number
    } else {
      self = .text
    }
  }

  /// Returns the normalised forms that apps and trackers hash, such as lower case, E.164 or `YYYYMMDD`.
  func normalised(_ value: String) -> [String] {
    switch self {
    case .phone(let digits, let isInternational):
      // A missing country code can be guessed only for ten digits, which suggest North America.
      let whole = isInternational ? [digits] : digits.count == 10 ? ["1" + digits] : []
      return [digits] + whole + whole.map { "+" + $0 }
    case .date(let days): return days.flatMap { [$0.isoParts.joined(), $0.isoParts.joined(separator: "-")] }
    case .amount, .number: return []
    case .text:
      let lower = value.lowercased().trimming(where: \.isBlank)
      return [lower, lower.uppercased(), lower.withoutDiacritics, lower.filter { !$0.isWhitespace }]
    }
  }

  /// Returns the cents of an amount such as `$7,234.51`, or nil unless `value` has two decimals and is at
  /// least 100. Digit grouping and a currency are optional.
  private static func cents(in value: String) -> Int64? {
    let text = Bytes(utf8: value)
    guard let first = text.firstIndex(where: \.isDigit), let last = text.lastIndex(where: \.isDigit) else {
      return nil
    }
    let number = text.slice(first..<last + 1)
    let currency = Bytes(joining: [text.slice(upTo: first), text.slice(from: last + 1)])
    let groups = number.split { !$0.isDigit }
    guard currency.count <= 4, !currency.contains(where: { $0.isLower || $0.is("+") }), groups.count >= 2,
      groups.last?.count == 2, ".,".utf8.contains(number[number.count - 3]),
      !number.contains(where: \.isLetter),
      groups.dropFirst().dropLast().allSatisfy({ $0.count == 3 })
    else { return nil }
    return Int64(Bytes(groups.joined()).string).flatMap { (10_000..<1 << 50).contains($0) ? $0 : nil }
  }
}
