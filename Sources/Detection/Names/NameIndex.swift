import ResidueModel

/// Looks names up in the name rules.
struct NameIndex: Sendable {
  /// A term that spans some words of a name.
  private struct Mention {
    let test: Int
    /// What is run together with it, as `user` is in `userpassword`.
    let lead: String
    let words: Range<Int>
  }

  private static let longestName: Int = 400
  /// With more words than this and a space, a name is a sentence.
  private static let mostWords: Int = 12
  /// Only so long a term is trusted at the end of a longer word: `userpassword`, but not `compass`.
  private static let shortestTrailingTerm: Int = 5

  /// What may stand before `number` in a name that leaves it to its surroundings to say which document's it is.
  private static let documentWords: Set<String> = Lexicon.set("document doc id serial license licence")

  private let tests: [(rule: Int, test: NameTest)]
  /// Positions in `tests`, by their terms.
  private var terms: Endings<Int> = .init()
  /// Terms in scripts that put no space between words.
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

  /// `signIn` is the kind of value that makes a cookie a sign-in, whatever its name says. With `mayBeSignIn`, any
  /// other random value needs review.
  func meaning(of name: Bytes, isCookie: Bool, signIn: ValueKind? = nil, mayBeSignIn: Bool = false)
    -> NameMeaning
  {
    let words = name.count <= Self.longestName ? Self.completed(Lexicon.split(name), of: name) : []
    var candidates = candidates(in: name, words: words, isCookie: isCookie)
    if let signIn, let signInRule {
      candidates.append(
        NameMeaning.Candidate(rule: signInRule, value: signIn, isStrict: false, isBare: true))
    }
    if mayBeSignIn, let possibleCookieRule {
      candidates.append(
        NameMeaning.Candidate(rule: possibleCookieRule, value: .token, isStrict: false, isBare: true))
    }
    candidates.sort { ($0.rule, $0.isStrict ? 1 : 0) < ($1.rule, $1.isStrict ? 1 : 0) }
    // A sentence is a label's text, and no name.
    let senses =
      name.count(where: \.isSpace) > 3
      ? [] : Language.senses(of: words, inCapitals: name.hasPrefix("Z") && !name.contains(where: \.isLower))
    let cues = KeyMatcher.cues(in: words).union(CardMatcher.cues(in: words)).union(
      CodeMatcher.cues(in: words, senses: senses)
    ).union(SaltedHashMatcher.cues(in: words))
    return NameMeaning(
      candidates: candidates, explainsNumbers: Self.explainsNumbers(words),
      role: candidates.contains(where: \.namesAnyValue) && words.last != "cookie"
        ? .other : Self.role(of: words),
      cues: cues, senses: senses)
  }

  private static func completed(_ words: [String], of name: Bytes) -> [String] {
    var words = words
    // Core Data writes ZPASSWORD for `password`.
    if name.count > 2, name[0].is("Z"), !name.contains(where: \.isLower), let first = words.first {
      words[0] = String(first.dropFirst())
    }
    if let last = words.popLast() { words += Lexicon.parts(ofRunTogether: last) }
    return words
  }

  private func candidates(in name: Bytes, words all: [String], isCookie: Bool) -> [NameMeaning.Candidate] {
    let isSentence = all.count > Self.mostWords && name.holds(" ")
    /// The last `dataWords` of the name are those of an address.
    func candidate(
      for mention: Mention, in words: [String], dataWords: Int = 0, hasID: Bool = false,
      isInSentence: Bool = false
    )
      -> NameMeaning.Candidate?
    {
      let (rule, test) = tests[mention.test]
      let rest = words[mention.words.upperBound...]
      let term = NamedTerm(
        test: test, before: words[..<mention.words.lowerBound] + (mention.lead.isEmpty ? [] : [mention.lead]),
        lead: mention.lead, after: dataWords <= rest.count ? rest.dropLast(dataWords) : rest,
        isShort: mention.words.count == 1 && words[mention.words.lowerBound].utf8.count <= 4,
        isOfCookie: isCookie,
        isInSentence: isInSentence)
      guard Judge.names.allow(term) else { return nil }
      return NameMeaning.Candidate(
        rule: rule, value: test.value, isStrict: term.isBlurred && !test.isForCookies,
        isBare: term.before.isEmpty && rest.isEmpty && !hasID)
    }
    // A team writes a column's name as the report prints it, and `ZIP` is no Core Data name at all.
    let asWritten = name.hasPrefix("Z") ? Lexicon.split(name.slice(upTo: Self.longestName)) : []
    let ofTeams = mentions(in: asWritten).filter { tests[$0.test].test.value == .anything }.compactMap {
      candidate(for: $0, in: asWritten)
    }
    guard all.count > Self.mostWords && !isSentence || !mentions(in: all).isEmpty else { return ofTeams }
    // An id's letters spell `ad`, `id` and `pw` by chance, and would make the verdict a matter of luck.
    let chosen = Lexicon.split(withoutIDs: name) { !mentions(in: [$0]).isEmpty }
    let words = Array(Self.completed(chosen.words, of: name).suffix(Self.mostWords))
    let dataWords = Lexicon.split(withoutIDs: Lexicon.address(ending: name)) { _ in false }.words.count
    return ofTeams
      + mentions(in: words).compactMap {
        candidate(for: $0, in: words, dataWords: dataWords, hasID: chosen.hasID, isInSentence: isSentence)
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
        var (first, covered) = (last, word.count)
        while covered < length, first > 0 {
          first -= 1
          covered += words[first].utf8.count
        }
        let isTrailing = length < word.count && length >= Self.shortestTrailingTerm && word.count <= 40
        guard covered == length || isTrailing else { return }
        let lead = word.slice(upTo: word.count - length).string
        found.append(Mention(test: test, lead: lead, words: first..<last + 1))
        // Core Data's `Z_` leaves an empty word, which is nothing before the term.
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

  private static func explainsNumbers(_ words: [String]) -> Bool {
    let subject = words.last { $0 != "number" && $0 != "no" && $0 != "num" && $0 != "str" }
    guard let subject, !words.has(.card)
    else {
      return false
    }
    return Tag.numbering.contains(subject)
      || (words.count == 1 && subject.hasSuffix("id") && subject != "paid")
  }

  private static func role(of words: [String]) -> NameMeaning.Role {
    guard words.count <= 2, let last = words.last else { return .other }
    if words[0] == "host", ["host", "key"].contains(last) { return .host }
    switch last {
    case "key", "name", "k", "field", "property", "setting": return .naming
    case "value", "val", "values": return .holding
    case "data" where words.first == "inline": return .holding
    case "id": return words.count == 1 ? .identifying : .other
    case "number", "no", "num", "nr", "nummer", "numero":
      return words.count == 1 || Self.documentWords.contains(words[0]) ? .number : .other
    case "type", "kind", "doctype", "documenttype": return .typing
    case "documentnumber", "docnumber": return .number
    case "domain": return words.count == 1 ? .domain : .other
    case "v", "data", "string", "text", "raw", "content": return words.count == 1 ? .holding : .other
    case "access", "refresh": return words.count == 1 ? .qualifying : .other
    case "cookie", "cookies": return .cookieHeader
    default: return .other
    }
  }
}
