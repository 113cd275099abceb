import ResidueModel

/// An index of the terms of all name rules, which works out the ``NameMeaning`` of a key or column name.
///
/// `kUserPIN`, `user_pin` and Core Data's `ZPIN` all match the term `pin`, but `shipping` does not.
struct NameIndex: Sendable {
  /// An occurrence of a rule's term, which covers one or more words of a name.
  private struct Mention {
    let test: Int
    /// The text that is joined to the front of the term, as `user` is in `userpassword`. Usually empty.
    let lead: String
    let words: Range<Int>
  }

  private static let longestName: Int = 400
  /// Only this many words at the end of a name are considered. A longer name that contains a space is treated
  /// as a sentence.
  private static let mostWords: Int = 12
  /// The fewest letters that a term needs to match at the end of a longer word. `password` matches in
  /// `userpassword`, but `pass` does not in `compass`.
  private static let shortestTrailingTerm: Int = 5

  /// Words before `number` that do not say which document is meant, as in `documentNumber`. The parent key or
  /// a neighbour such as `"type": "passport"` says that instead.
  private static let documentWords: Set<String> = Lexicon.set("document doc id serial license licence")

  private let tests: [(rule: Int, test: NameTest)]
  /// The indices in `tests`, keyed by term.
  private var terms: SuffixIndex<Int> = .init()
  /// Terms in non-Latin scripts that are matched anywhere in a word, since many such scripts do not use
  /// spaces.
  private var unspacedTerms: [(term: Bytes, test: Int)] = []
  private let signInRule: Int?
  private let possibleCookieRule: Int?

  init(_ rules: [Rule]) {
    let tests = rules.enumerated().flatMap { index, rule -> [(rule: Int, test: NameTest)] in
      if case .names(let tests) = rule.test { tests.map { (index, $0) } } else { [] }
    }
    self.tests = tests
    signInRule = rules.firstIndex { $0.ruleID == .signInCookie }
    possibleCookieRule = rules.firstIndex { $0.ruleID == .possibleCookie }
    for index in tests.indices {
      for term in tests[index].test.terms.map(Bytes.init(utf8:)) where !term.isEmpty {
        terms.add(term, index)
        if term[0] >= 0xD0, term.count > 6 || term[0] >= 0xE0 { unspacedTerms.append((term, index)) }
      }
    }
  }

  /// Returns what `name` says about its value.
  ///
  /// - Parameters:
  ///   - signIn: The kind of value that makes the cookie a sign-in cookie, whatever its name says.
  ///   - mayBeSignIn: Whether any other random value in the cookie needs review.
  func meaning(of name: Bytes, isCookie: Bool, signIn: ValueKind? = nil, mayBeSignIn: Bool = false)
    -> NameMeaning
  {
    let words = name.count <= Self.longestName ? Self.normalised(Lexicon.split(name), of: name) : []
    var candidates = candidates(in: name, words: words, isCookie: isCookie)
    if let signIn, let signInRule {
      candidates.append(
        NameMeaning.Candidate(rule: signInRule, valueKind: signIn, isStrict: false, isBare: true))
    }
    if mayBeSignIn, let possibleCookieRule {
      candidates.append(
        NameMeaning.Candidate(rule: possibleCookieRule, valueKind: .token, isStrict: false, isBare: true))
    }
    candidates.sort { ($0.rule, $0.isStrict ? 1 : 0) < ($1.rule, $1.isStrict ? 1 : 0) }
    // A name with more than three spaces is interface text, so it gets no tags.
    let tags =
      name.count(where: \.isSpace) > 3
      ? [] : Language.tags(of: words, inCapitals: name.hasPrefix("Z") && !name.contains(where: \.isLower))
    let hints = KeyMatcher.hints(in: words).union(CardMatcher.hints(in: words)).union(
      CodeMatcher.hints(in: words, tags: tags)
    ).union(SaltedHashMatcher.hints(in: words))
    return NameMeaning(
      candidates: candidates, explainsNumbers: Self.explainsNumbers(words),
      role: candidates.contains(where: \.indicatesSecret) && words.last != "cookie"
        ? .other : Self.role(of: words),
      hints: hints, tags: tags)
  }

  /// Removes Core Data's `Z` prefix from the first word, and splits the last word if it is run together.
  /// `ZUSERPIN` gives `user` and `pin`.
  private static func normalised(_ words: [String], of name: Bytes) -> [String] {
    var words = words
    // Core Data names the column for `password` `ZPASSWORD`.
    if name.count > 2, name[0].is("Z"), !name.contains(where: \.isLower), let first = words.first {
      words[0] = String(first.dropFirst())
    }
    if let last = words.popLast() { words += Lexicon.parts(ofRunTogether: last) }
    return words
  }

  private func candidates(in name: Bytes, words all: [String], isCookie: Bool) -> [NameMeaning.Candidate] {
    let isSentence = all.count > Self.mostWords && name.holds(" ")
    /// Returns nil if other words give the term another meaning, as in `nextPageToken`. The last
    /// `addressWords` words are ignored, because they spell an e-mail address, URL or host.
    func candidate(
      for mention: Mention, in words: [String], addressWords: Int = 0, hasID: Bool = false,
      isInSentence: Bool = false
    )
      -> NameMeaning.Candidate?
    {
      let (rule, test) = tests[mention.test]
      let rest = words[mention.words.upperBound...]
      let term = NamedTerm(
        test: test, before: words[..<mention.words.lowerBound] + (mention.lead.isEmpty ? [] : [mention.lead]),
        lead: mention.lead, after: addressWords <= rest.count ? rest.dropLast(addressWords) : rest,
        isShort: mention.words.count == 1 && words[mention.words.lowerBound].utf8.count <= 4,
        isOfCookie: isCookie,
        isInSentence: isInSentence)
      guard Judge.names.allow(term) else { return nil }
      return NameMeaning.Candidate(
        rule: rule, valueKind: test.value, isStrict: term.isAmbiguous && !test.isForCookies,
        isBare: term.before.isEmpty && rest.isEmpty && !hasID)
    }
    // Custom rules also match with the `Z` prefix kept, because users copy a column's name from a report, and
    // because a name such as `ZIP` is not from Core Data.
    let asWritten = name.hasPrefix("Z") ? Lexicon.split(name.slice(upTo: Self.longestName)) : []
    let customCandidates = mentions(in: asWritten).filter { tests[$0.test].test.value == .anything }
      .compactMap { candidate(for: $0, in: asWritten) }
    guard all.count > Self.mostWords && !isSentence || !mentions(in: all).isEmpty else {
      return customCandidates
    }
    // Leave ids out, since their letters can spell `ad`, `id` or `pw` by chance.
    let chosen = Lexicon.split(withoutIDs: name) { !mentions(in: [$0]).isEmpty }
    let words = Array(Self.normalised(chosen.words, of: name).suffix(Self.mostWords))
    let addressWords = Lexicon.split(withoutIDs: Lexicon.address(ending: name)) { _ in false }.words.count
    return customCandidates
      + mentions(in: words).compactMap {
        candidate(
          for: $0, in: words, addressWords: addressWords, hasID: chosen.hasID, isInSentence: isSentence)
      }
  }

  private func mentions(in words: [String]) -> [Mention] {
    guard !words.isEmpty else { return [] }
    var found: [Mention] = []
    let joined = Lexicon.joined(words)
    var end = 0
    for last in words.indices {
      let word = joined.slice(end..<end + words[last].utf8.count)
      end += word.count
      terms.forEach(of: joined.slice(upTo: end)) { length, test in
        var first = last
        var covered = word.count
        while covered < length, first > 0 {
          first -= 1
          covered += words[first].utf8.count
        }
        let isTrailing = length < word.count && length >= Self.shortestTrailingTerm && word.count <= 40
        guard covered == length || isTrailing else { return }
        let lead = word.slice(upTo: word.count - length).string
        found.append(Mention(test: test, lead: lead, words: first..<last + 1))
        // Removing the `Z` of Core Data's `Z_` leaves an empty first word, which must not count as a word
        // before the term.
        if first == 1, words[0].isEmpty, !isTrailing {
          found.append(Mention(test: test, lead: "", words: 0..<last + 1))
        }
      }
      guard word.contains(where: { $0 >= 0xD0 }) else { continue }
      for (term, test) in unspacedTerms where word.find(term) != nil {
        found.append(Mention(test: test, lead: "", words: last..<last + 1))
      }
    }
    return found.count < 2
      ? found
      : found.sorted {
        ($0.words.lowerBound, $0.words.count, $0.lead.count) < (
          $1.words.lowerBound, $1.words.count, $1.lead.count
        )
      }
  }

  /// Returns whether a name such as `orderId` shows that a number under it is not a card number.
  private static func explainsNumbers(_ words: [String]) -> Bool {
    let subject = words.last { $0 != "number" && $0 != "no" && $0 != "num" && $0 != "str" }
    guard let subject, !words.has(.card) else { return false }
    return Tag.numbering.contains(subject)
      || (words.count == 1 && subject.hasSuffix("id") && subject != "paid")
  }

  private static func role(of words: [String]) -> NameMeaning.Role {
    guard words.count <= 2, let last = words.last else { return .other }
    if words[0] == "host", ["host", "key"].contains(last) { return .host }
    switch last {
    case "key", "name", "k", "field", "property", "setting": return .nameField
    case "value", "val", "values": return .valueField
    case "data" where words.first == "inline": return .valueField
    case "id": return words.count == 1 ? .idField : .other
    case "number", "no", "num", "nr", "nummer", "numero":
      return words.count == 1 || Self.documentWords.contains(words[0]) ? .number : .other
    case "type", "kind", "doctype", "documenttype": return .typeField
    case "documentnumber", "docnumber": return .number
    case "domain": return words.count == 1 ? .domain : .other
    case "v", "data", "string", "text", "raw", "content": return words.count == 1 ? .valueField : .other
    case "access", "refresh": return words.count == 1 ? .tokenKind : .other
    case "cookie", "cookies": return .cookieHeader
    default: return .other
    }
  }
}
