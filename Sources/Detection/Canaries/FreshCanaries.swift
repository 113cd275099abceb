import ResidueModel

/// Generates random canaries that pass a form's validation but belong to nobody, such as an address at
/// `example.com` or a card number with a valid check digit.
package struct FreshCanaries<Generator: RandomNumberGenerator> {
  private var generator: Generator

  package init(using generator: Generator) { self.generator = generator }

  /// Returns fresh values, except that each canary in `fixed` replaces the value of its label. Unknown labels
  /// are appended, and the last canary of a repeated label wins.
  ///
  /// The generated `name`, `first_name` and `last_name` are unrelated, so that a finding shows which field
  /// leaked. Fixed ones describe a test account, so they must agree: the `name` Jane Fake gives the
  /// `first_name` Jane and the `last_name` Fake, and the other way round.
  package mutating func make(keeping fixed: [Canary]) -> [(label: String, value: String)] {
    let fresh = make()
    // Treat `Password` and `first-name` as the standard labels `password` and `first_name`.
    func standardLabel(_ label: String) -> String {
      fresh.first { Lexicon.split($0.label) == Lexicon.split(label) }?.label ?? label
    }
    let given = Dictionary(fixed.map { (standardLabel($0.label), $0.value) }) { $1 }
    var values = Dictionary(uniqueKeysWithValues: fresh.map { ($0.label, $0.value) }).merging(given) { $1 }
    if let words = given["name"]?.split(whereSeparator: \.isWhitespace) {
      if words.count > 1 {
        values["first_name"] = given["first_name"] ?? words.dropLast().joined(separator: " ")
        values["last_name"] = given["last_name"] ?? String(words[words.count - 1])
      }
    } else if given["first_name"] != nil || given["last_name"] != nil {
      values["name"] = ["first_name", "last_name"].compactMap { values[$0] }.joined(separator: " ")
    }
    return (fresh.map(\.label) + fixed.map(\.label)).compactMap { label in
      values.removeValue(forKey: label).map { (label, $0) }
    }
  }

  /// Returns a fresh value for each standard label. Numbers are high, so that counters and sizes rarely match
  /// them.
  package mutating func make() -> [(label: String, value: String)] {
    [
      ("password", "\(name())-\(word(3))-\(number(10...99))!"),
      ("pin", String(number(700_000...999_999))),
      // RFC 2606 reserves example.com for examples.
      ("email", "\(word(3)).\(word(3))@example.com"),
      // Every North American area code reserves 555-0100 to 555-0199 for fiction.
      (
        "phone",
        "+1 \(pick([202, 206, 212, 213, 303, 305, 312, 404, 415, 503, 512, 617, 702, 808])) 555 0\(number(100...199))"
      ),
      ("name", "\(name()) \(name())"),
      ("first_name", name()),
      ("last_name", name()),
      // A day above 12 cannot be mistaken for a month. The year is before 1970 to avoid matches with Core
      // Data's timestamps: they count seconds from 2001, so one from 2024 looks like a date in 1993 when it
      // is read as a Unix time.
      ("birth_date", "\(number(1951...1969))-0\(number(1...9))-\(number(13...28))"),
      ("address", "\(number(1000...9999)) \(name()) \(name()) Street"),
      ("card", card()),
      ("iban", iban()),
      ("amount", "\(number(7000...9999)).\(number(1...9))\(number(1...9))"),
      ("text", "\(name()) \(word(3)) \(word(4)) \(word(3))"),
      ("nickname", word(5)),
    ]
  }

  private mutating func number(_ range: ClosedRange<Int>) -> Int { .random(in: range, using: &generator) }

  private mutating func pick<Item>(_ items: [Item]) -> Item { items[number(0...items.count - 1)] }

  private mutating func word(_ syllables: Int) -> String {
    String((0..<syllables).flatMap { _ in [pick(Array("bdfgkmnprstvz")), pick(Array("aeou"))] })
  }

  private mutating func name() -> String { pick(["V", "Z", "K", "D", "Th"]) + "e" + word(3) }

  /// Returns a card number with a valid Luhn digit and the prefix 400000, which payment providers use for
  /// tests.
  private mutating func card() -> String {
    let digits = [4, 0, 0, 0, 0, 0] + (0..<9).map { _ in number(0...9) }
    let sum = digits.enumerated().reduce(0) {
      $0 + ($1.offset % 2 == 0 ? $1.element * 2 % 10 + $1.element / 5 : $1.element)
    }
    return (digits + [(10 - sum % 10) % 10]).map(String.init).joined()
  }

  /// Returns a German IBAN with valid check digits. Its bank code starts with 9, which no real bank's does.
  private mutating func iban() -> String {
    let account = "99999999\(number(1_000_000_000...9_999_999_999))"
    let check = 98 - (account + "131400").utf8.reduce(0) { ($0 * 10 + Int($1 - 48)) % 97 }
    return "DE\(check < 10 ? "0" : "")\(check)\(account)"
  }
}
