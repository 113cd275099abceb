import ResidueEssentials
import ResidueModel

/// Finds canaries that an app has reformatted, such as a name in another case, a date in another language or
/// an amount in cents. All forms share one search, so the cost hardly depends on the number of canaries.
final class LooseForms: Sendable {
  /// The shortest hit that counts in strings taken from binary data, where shorter ones appear by chance.
  private static let shortestInNoise: Int = 8

  private let forms: [LooseForm]
  private let matcher: LiteralMatcher
  private let shortest: Int
  /// The folded text of each `.whole` form. Text that equals one canary is not reported as the truncated
  /// start of a longer one.
  private let wholeTexts: Set<Bytes>
  /// The indices in `forms` of phone numbers, keyed by their last eight digits.
  private let phones: [Int64: [Int]]
  /// The integers that stand for a canary, such as an amount in cents or the date `19600321`.
  private let integers: [Int64: [(canary: Int, form: String)]]
  /// The date canaries, keyed by days since 1970. Each is also listed under the day before and the day after,
  /// to allow for time zones.
  private let dates: [Int64: [(canary: Int, day: CalendarDay)]]
  private let years: [Int64: [(canary: Int, day: CalendarDay)]]

  init(_ canaries: [Canary], meanings: [CanaryMeaning]) {
    forms = canaries.indices.flatMap {
      LooseForm.all(of: canaries[$0].value, meaning: meanings[$0], canary: $0)
    }
    matcher = LiteralMatcher(forms.map(\.literal))
    shortest = forms.map(\.literal.count).min() ?? .max
    wholeTexts = Set(forms.compactMap { if case .whole = $0.kind { $0.text } else { nil } })
    var phones: [Int64: [Int]] = [:]
    var integers: [Int64: [(canary: Int, form: String)]] = [:]
    var dates: [Int64: [(canary: Int, day: CalendarDay)]] = [:]
    var years = dates
    for (index, form) in forms.enumerated() {
      if case .phone = form.kind { phones[Int64(form.literal.string) ?? 0, default: []].append(index) }
    }
    for (canary, meaning) in meanings.enumerated() {
      if case .amount(let cents) = meaning {
        integers[cents, default: []].append((canary, "amount in cents"))
        if cents % 100 == 0 { integers[cents / 100, default: []].append((canary, "amount")) }
      }
      guard case .date(let days) = meaning else { continue }
      for day in days {
        integers[Int64(day.isoParts.joined()) ?? 0, default: []].append((canary, "date"))
        years[Int64(day.year), default: []].append((canary, day))
        for shift: Int64 in [-1, 0, 1] {
          dates[day.midnight / CalendarDay.secondsInDay + shift, default: []].append((canary, day))
        }
      }
    }
    self.phones = phones
    self.integers = integers
    self.dates = dates
    self.years = years
  }

  /// Returns the hits in `text`. `spread` lists the canaries that have some words in `text` and the rest in
  /// `siblings`, as `Jane Fake` has in `{"first": "Jane", "last": "Fake"}`.
  func hits(in text: Bytes, allowingShort: Bool, siblings: () -> [Value] = { [] })
    -> (hits: [CanarySet.Hit], spread: [Int])
  {
    guard text.count >= shortest, case let found = FoldedText.borrowing(text, matcher.matches), !found.isEmpty
    else {
      return ([], [])
    }
    let folded = FoldedText(text)
    var hits: [CanarySet.Hit] = []
    var spread: [Int] = []
    for (index, hit) in found {
      let form = forms[index]
      if let (range, name) = form.confirm(hit, in: folded, of: text) {
        if case .beginning = form.kind, wholeTexts.contains(FoldedText(text.slice(range)).bytes) { continue }
        guard allowingShort || range.count >= Self.shortestInNoise else { continue }
        hits.append(CanarySet.Hit(canary: form.canary, range: range, encodings: [name]))
      } else if !spread.contains(form.canary), form.isCompleted(text, by: siblings) {
        spread.append(form.canary)
      }
    }
    return (hits, spread)
  }

  /// Returns the canaries that `number` represents as a phone number, an amount or a timestamp, each with the
  /// encoding to report. With `isDate`, the number is known to be seconds since 2001.
  func canaries(equalTo number: Double, isDate: Bool, isNamedAsBirth: () -> Bool) -> [(
    canary: Int, form: String
  )] {
    guard !phones.isEmpty || !integers.isEmpty, (10_000..<1e16).contains(abs(number)) else {
      return []
    }
    var found: [(canary: Int, form: String)] = []
    if !isDate {
      let whole = Int64(exactly: abs(number))
      for index in whole.flatMap({ phones[$0 % 100_000_000] }) ?? []
      where forms[index].isPhone(Bytes(utf8: String(whole ?? 0))) {
        found.append((forms[index].canary, "phone number"))
      }
      found += whole.flatMap { integers[$0] } ?? []
    }
    guard !dates.isEmpty else { return found }
    let since2001 = number + Double(Timestamp.startOf2001)
    for seconds in isDate ? [since2001] : [since2001, number, number / 1000] {
      for (canary, day) in dates[Int64((seconds / Double(CalendarDay.secondsInDay)).rounded(.down))] ?? []
      where day.includes(seconds, isCertainlyTime: isDate || number != number.rounded())
        || day.overlaps(seconds) && isNamedAsBirth()
      {
        found.append((canary, "date"))
      }
    }
    return found
  }

  /// Returns the date canaries in `year` whose month and day are among the neighbouring `members`, as in
  /// `{"year": 1960, "month": 3, "day": 21}`.
  func canaries(inYear year: Int64, beside members: () -> [Value.Member]) -> [Int] {
    guard !years.isEmpty, let candidates = years[year] else { return [] }
    let members = members()
    func has(_ tag: Tag, _ number: Int) -> Bool {
      members.contains { $0.value.int == number && Lexicon.split($0.key).has(tag) }
    }
    return candidates.filter { has(.month, $0.day.month) && has(.day, $0.day.day) }.map(\.canary)
  }
}
