import ResidueEssentials
import ResidueModel

/// Finds canaries in the forms that apps give them. Its cost hardly depends on how many canaries there are.
final class LooseForms: Sendable {
  /// Shorter forms come by chance in the strings of binary data.
  private static let shortestInNoise: Int = 8

  private let forms: [LooseForm]
  private let matcher: LiteralMatcher
  private let shortest: Int
  /// A canary that is all of itself is no beginning of another.
  private let wholeTexts: Set<Bytes>
  /// Positions in `forms`, by the number that their last digits make.
  private let phones: [Int64: [Int]]
  /// Amounts, and dates that are written as one number.
  private let integers: [Int64: [(canary: Int, form: String)]]
  /// By each day since 1970 on which their midnight falls in some zone.
  private let dates: [Int64: [(canary: Int, day: CalendarDay)]]
  private let years: [Int64: [(canary: Int, day: CalendarDay)]]

  init(_ canaries: [Canary], meanings: [CanaryMeaning]) {
    forms = canaries.indices.flatMap {
      LooseForm.all(of: canaries[$0].value, meaning: meanings[$0], canary: $0)
    }
    matcher = LiteralMatcher(forms.map(\.literal))
    shortest = forms.map(\.literal.count).min() ?? .max
    wholeTexts = Set(forms.compactMap { if case .whole = $0.kind { $0.text } else { nil } })
    var (phones, integers): ([Int64: [Int]], [Int64: [(canary: Int, form: String)]]) = ([:], [:])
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
        integers[Int64(day.parts.joined()) ?? 0, default: []].append((canary, "date"))
        years[Int64(day.year), default: []].append((canary, day))
        for shift: Int64 in [-1, 0, 1] {
          dates[day.midnight / CalendarDay.secondsInDay + shift, default: []].append((canary, day))
        }
      }
    }
    (self.phones, self.integers, self.dates, self.years) = (phones, integers, dates, years)
  }

  /// `spread` are the canaries of which `text` is a part, and whose other words lie in `siblings`.
  func matches(in text: Bytes, allowingShort: Bool, siblings: () -> [Value] = { [] })
    -> (hits: [CanarySet.Hit], spread: [Int])
  {
    guard text.count >= shortest, case let found = FoldedText.borrowing(text, matcher.matches), !found.isEmpty
    else {
      return ([], [])
    }
    let folded = FoldedText(text)
    var (hits, spread): ([CanarySet.Hit], [Int]) = ([], [])
    for (index, hit) in found {
      let form = forms[index]
      if let (range, name) = form.confirm(hit, in: folded, of: text) {
        if case .beginning = form.kind, wholeTexts.contains(FoldedText(text.slice(range)).bytes) { continue }
        guard allowingShort || range.count >= Self.shortestInNoise else { continue }
        hits.append(CanarySet.Hit(canary: form.canary, range: range, trail: [name]))
      } else if !spread.contains(form.canary), form.isCompleted(text, by: siblings) {
        spread.append(form.canary)
      }
    }
    return (hits, spread)
  }

  /// The canaries that a number stands for, each with the name of its form.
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

  /// The dates of which `year` is one part, and the named values beside it the rest.
  func canaries(inYear year: Int64, beside members: () -> [Value.Member]) -> [Int] {
    guard !years.isEmpty, let candidates = years[year] else { return [] }
    let members = members()
    func has(_ tag: Tag, _ number: Int) -> Bool {
      members.contains { $0.value.int == number && Lexicon.split($0.key).has(tag) }
    }
    return candidates.filter { has(.month, $0.day.month) && has(.day, $0.day.day) }.map(\.canary)
  }
}
