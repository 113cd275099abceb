import ResidueFormats
import ResidueModel

/// Finds secrets by their names. A value matches a rule if its key contains one of the rule's terms, such as
/// `pin`, and the value has the format that the rule requires.
///
/// `"pin": "4829"` matches, but `"pin": "Enter your PIN"` does not.
struct NameMatcher {
  /// After a value longer than this, the search resumes at the value's end. Reading another value from each
  /// `=` or `:` inside it would take quadratic time.
  private static let longValue: Int = 4096
  private static let longestCookieHeader: Int = 8192

  let names: NameCache
  let cards: CardMatcher
  let codes: CodeMatcher
  let locator: Locator

  /// Matches the whole of `value` with the first rule that fits both its name and its format.
  @inline(__always)
  func matches(_ value: Bytes, _ context: Context) -> [Match] {
    guard let name = context.name, !name.candidates.isEmpty else { return [] }
    return matches(value, meaning: name, context)
  }

  func matches(
    _ value: Bytes, meaning: NameMeaning, under key: Bytes? = nil, at passage: (Bytes, Range<Int>)? = nil,
    _ context: Context
  ) -> [Match] {
    var fitting = meaning.candidates.lazy.compactMap { candidate in
      candidate.valueKind.extract(from: value, strict: candidate.isStrict, bare: candidate.isBare)
        .map { (rule: candidate.rule, secret: $0) }
    }.makeIterator()
    guard let (rule, secret) = fitting.next() else {
      return guesses(atPassphrase: value, meaning: meaning, context)
    }
    var draft = Locator.Draft(rule: rule, value: secret, passage: passage ?? (value, value.indices))
    draft.steps = key.map { [.key($0.string)] } ?? []
    draft.otherRules = IteratorSequence(fitting).map(\.rule)
    return locator.makeMatches(draft, context)
  }

  /// Returns a match that needs review for a sentence under a password's key, as in
  /// `password: Fake horse on the lamp`. Such a sentence is nearly always interface text, so it counts only
  /// under a top-level key of the app's preferences.
  private func guesses(atPassphrase value: Bytes, meaning: NameMeaning, _ context: Context) -> [Match] {
    guard let candidate = meaning.candidates.first(where: { $0.valueKind == .password && !$0.isStrict }),
      Wording.mayBePassphrase(value), locator.isAtPreferenceKey
    else { return [] }
    var draft = Locator.Draft(rule: candidate.rule, value: value, passage: (value, value.indices))
    draft.detail = "The value reads like a sentence, so it may be a passphrase or only a label"
    draft.needsReview = true
    return locator.makeMatches(draft, context)
  }

  /// Matches assignments such as `name=value` and `name: value` in unstructured text.
  func matches(assignedIn text: Bytes, _ context: Context) -> [Match] {
    var found: [Match] = []
    for separator in Assignment.separators {
      var next = 0
      while let position = text.find(separator, from: next) {
        next = position + separator.count
        guard let name = Assignment.name(beforeSeparatorAt: position, in: text, isLog: context.isLog),
          !Self.mayBeChance(name, in: text, context)
        else { continue }
        let meaning = names.entry(for: name).meaning
        if meaning.role == .cookieHeader, separator == ":" {
          found.add(matches(inCookieHeaderAfter: position..<next, in: text, context))
        }
        if meaning.hints.contains(.cardNumber) {
          found.add(cards.matches(of: name, after: position..<next, in: text, context))
        }
        if meaning.hints.contains(.code), separator == "=" {
          found.add(codes.matches(ofParameter: name, after: position..<next, in: text, context))
        }
        guard !meaning.candidates.isEmpty,
          let (range, value) = Assignment.value(
            of: name, after: position..<next, in: text, isLog: context.isLog)
        else { continue }
        if let value { found.add(matches(value, meaning: meaning, under: name, at: (text, range), context)) }
        if range.count > Self.longValue { next = range.upperBound }
      }
    }
    return found
  }

  private func matches(inCookieHeaderAfter colon: Range<Int>, in text: Bytes, _ context: Context) -> [Match] {
    let line = text.slice(from: colon.upperBound).slice(upTo: Self.longestCookieHeader)
    let header = line.slice(upTo: line.firstIndex { $0 < 0x20 || $0.is("\"") } ?? line.count)
    let cookies = FormData.cookies(in: header)
    return cookies.indices.flatMap { index in
      let (name, value) = cookies[index]
      let attributes = CookieAttributes(attributes: cookies.dropFirst(index + 1).prefix(12))
      // No host is given, because the record that holds the log does not say where a logged request went.
      let meaning = names.meaning(
        ofCookie: name, host: nil, header: cookies, attributes: attributes, isCopy: true)
      return matches(value, meaning: meaning, under: name, at: (text, colon), context)
    }
  }

  /// Returns whether a short name in a short string from binary data may be noise. Video data spells `pw=`
  /// and a few letters every few hundred megabytes.
  private static func mayBeChance(_ name: Bytes, in text: Bytes, _ context: Context) -> Bool {
    context.isFragment && text.count < 32
      && !name.split(whereSeparator: { !$0.isLetter }).contains { $0.count >= 5 }
  }
}
