import ResidueEssentials
import ResidueModel

/// A form of a canary that is searched for in ``FoldedText``, and then confirmed against the original text.
///
/// The canary `Jane Fake` has one form that finds `jane_fake`, and another that finds `Fake, Jane`.
struct LooseForm {
  enum Kind {
    /// The whole canary. The string is the encoding to report, such as `date`.
    case whole(String)
    /// A truncated canary, as in a message preview. The number is the fewest folded bytes that must match.
    /// The stored text must stop where the match does, or go on with `…`, a line break or a quote.
    case beginning(Int)
    /// The canary's words in any order. The search looks for the longest word, and then for the others around
    /// it.
    case words([Bytes])
    case phone(isInternational: Bool)
  }

  /// How many final digits of a phone number are searched for, since country and trunk prefixes vary.
  static let phoneEnding: Int = 8
  private static let shortestBeginning: Int = 16
  private static let longestSeparator: Int = 6

  let canary: Int
  let kind: Kind
  let text: Bytes
  /// The offsets in `text` at which the stored text may have a separator.
  private var wordBreaks: [Int] = []

  /// The folded bytes to search for.
  var literal: Bytes {
    switch kind {
    case .whole, .words: text
    case .beginning(let count): text.slice(upTo: count)
    case .phone: text.slice(from: text.count - Self.phoneEnding)
    }
  }

  static func all(of value: String, meaning: CanaryMeaning, canary: Int) -> [LooseForm] {
    switch meaning {
    case .number: return []
    case .phone(let digits, let isInternational):
      return [
        LooseForm(canary: canary, kind: .phone(isInternational: isInternational), text: Bytes(utf8: digits))
      ]
    case .date(let days): return days.flatMap(\.spellings).map { LooseForm($0, .whole("date"), canary) }
    case .amount(let cents):
      let whole = String(
        String(cents / 100).reversed().enumerated().flatMap { $0 % 3 == 0 ? [" ", $1] : [$1] }.reversed())
      let decimals = String(100 + cents % 100).dropFirst()
      // `%f` prints six decimals, which show a rounding error if the amount was stored as a `Float`.
      let ofFloat = String(
        1_000_000
          + Int64((Double(Float(Double(cents) / 100)) * 1e6).rounded().truncatingRemainder(dividingBy: 1e6))
      ).dropFirst()
      return Set([decimals, decimals + "0000", ofFloat]).sorted().map {
        LooseForm(whole + $0, .whole("amount"), canary)
      }
    case .text: return forms(ofText: value, canary: canary)
    }
  }

  private static func forms(ofText value: String, canary: Int) -> [LooseForm] {
    let folded = FoldedText(value)
    let words = folded.words
    // Skip a single word with a separator at either end, such as `_summer_`. Folded, it would match every
    // `summer`.
    guard folded.bytes.count >= 5,
      words.count > 1 || folded.origin(of: folded.bytes.indices).count == value.utf8.count
    else { return [] }
    let umlauts: KeyValuePairs<String, String> = ["ä": "ae", "ö": "oe", "ü": "ue"]
    let spelledOut = umlauts.reduce(value.lowercased()) { $0.replacing($1.key, with: $1.value) }
    var forms = ([value] + (spelledOut == value.lowercased() ? [] : [spelledOut])).map {
      LooseForm($0, .whole("folded"), canary)
    }
    // URLs get no truncated form, because many URLs share their beginning.
    if value.count > shortestBeginning, !value.contains("://"),
      case let count = FoldedText(String(value.prefix(shortestBeginning))).bytes.count, count >= 8
    {
      forms.append(LooseForm(value, .beginning(count), canary))
    }
    if words.count > 1, value.contains(" "), let longest = words.max(by: { $0.count < $1.count }),
      longest.count >= 4
    {
      forms.append(LooseForm(canary: canary, kind: .words(words), text: longest))
    }
    return forms
  }

  /// Checks a hit of ``literal`` in `folded` against the original `text`. Returns the form's range in `text`
  /// and the encoding to report, or nil if the hit is not this form.
  func confirm(_ hit: Range<Int>, in folded: FoldedText, of text: Bytes) -> (range: Range<Int>, name: String)?
  {
    func standsAlone(_ range: Range<Int>) -> Bool {
      WordBounds.standsAlone(folded.origin(of: range), in: text)
        && !folded.isWithinForeignNumber(at: range.lowerBound)
        && !folded.isWithinForeignNumber(at: range.upperBound)
    }
    switch kind {
    case .whole(let name):
      return hasSeparatorsOnlyBetweenWords(hit, in: folded) && standsAlone(hit)
        ? (folded.origin(of: hit), name) : nil
    case .beginning:
      let count = zip(self.text, folded.bytes.slice(from: hit.lowerBound)).prefix { $0 == $1 }.count
      let range = hit.lowerBound..<hit.lowerBound + count
      let rest = text.slice(from: folded.origin(of: range).upperBound).slice(upTo: 6)
      let end = Bytes(rest.drop { $0.is(" ") })
      let isCut =
        end.isEmpty || (["…", "...", "\n", "\r", "\"", "'"] as [Bytes]).contains(where: end.hasPrefix)
      return count < self.text.count && isCut && hasSeparatorsOnlyBetweenWords(range, in: folded)
        ? (folded.origin(of: range), "beginning") : nil
    case .words(let words):
      let size = words.reduce(0) { $0 + $1.count }
      let starts = max(hit.upperBound - size, 0)...hit.lowerBound
      return starts.lazy.map { $0..<$0 + size }.first { range in
        guard range.upperBound <= folded.bytes.count, standsAlone(range) else { return false }
        let stored = FoldedText(text.slice(folded.origin(of: range))).words
        return stored != words && Self.sorted(stored) == Self.sorted(words)
      }.map { (folded.origin(of: $0), "words in another order") }
    case .phone:
      let starts = (max(hit.upperBound - 17, 0)..<hit.lowerBound + 1).reversed().prefix {
        folded.bytes[$0].isDigit
      }
      return starts.reversed().lazy.map { $0..<hit.upperBound }.first { range in
        isPhone(folded.bytes.slice(range)) && standsAlone(range)
          && text[folded.origin(of: range)].allSatisfy {
            $0.isDigit || $0 >= 0x80 || " -.()/".utf8.contains($0)
          }
      }.map { (folded.origin(of: $0), "phone number") }
    }
  }

  /// Returns whether `digits` are this form's phone number, with or without a country code.
  func isPhone(_ digits: Bytes) -> Bool {
    guard case .phone(let isInternational) = kind else { return false }
    let stored = Bytes(digits.drop { $0.is("0") })
    guard abs(stored.count - text.count) <= 3 else { return false }
    return text.hasSuffix(stored) || !isInternational && stored.hasSuffix(text)
  }

  /// Returns whether `own` and some of its `siblings` together hold the canary's words and nothing else, as
  /// `{"first": "Jane", "last": "Fake"}` does for `Jane Fake`.
  func isCompleted(_ own: Bytes, by siblings: () -> [Value]) -> Bool {
    guard case .words(let words) = kind else { return false }
    let longest = words.reduce(0) { $0 + $1.count + 2 } * 2
    func part(_ text: Bytes) -> [Bytes]? {
      guard text.count <= longest, case let found = FoldedText(text).words, found.allSatisfy(words.contains)
      else { return nil }
      return found
    }
    guard let first = part(own), first.count < words.count else { return false }
    let texts = siblings().compactMap { $0.bytes ?? $0.int.map { Bytes(utf8: String($0)) } }
    return Set(texts.compactMap(part).joined()).union(first) == Set(words)
  }

  private func hasSeparatorsOnlyBetweenWords(_ range: Range<Int>, in folded: FoldedText) -> Bool {
    range.dropFirst().allSatisfy {
      let gap = folded.separatorLength(before: $0)
      return gap == 0 || gap <= Self.longestSeparator && wordBreaks.contains($0 - range.lowerBound)
    }
  }

  private static func sorted(_ words: [Bytes]) -> [Bytes] {
    words.sorted { $0.lexicographicallyPrecedes($1) }
  }
}

extension LooseForm {
  fileprivate init(_ spelling: String, _ kind: Kind, _ canary: Int) {
    let original = Bytes(utf8: spelling)
    let folded = FoldedText(original)
    self.init(canary: canary, kind: kind, text: folded.bytes)
    wordBreaks = folded.bytes.indices.dropFirst().filter {
      folded.separatorLength(before: $0) > 0
        || WordBounds.isBetweenWords(folded.origins[$0].lowerBound, in: original)
    }
  }
}
