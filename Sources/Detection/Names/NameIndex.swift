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
  /// A sentence that mentions a password is a label, not a key.
  private static let mostWords: Int = 12
  /// Only so long a term is trusted at the end of a longer word: `userpassword`, but not `compass`.
  private static let shortestTrailingTerm: Int = 5

  private let tests: [(rule: Int, test: NameTest)]
  private let testsByTerm: [Bytes: [Int]]
  /// Terms in scripts that put no space between words.
  private let unspacedTerms: [Bytes]
  private let signInRule: Int?

  init(_ rules: [Rule]) {
    let tests = rules.enumerated().flatMap { index, rule -> [(rule: Int, test: NameTest)] in
      if case .names(let tests) = rule.test { tests.map { (index, $0) } } else { [] }
    }
    self.tests = tests
    testsByTerm = tests.indices.reduce(into: [:]) { byTerm, index in
      for term in tests[index].test.terms { byTerm[Bytes(utf8: term), default: []].append(index) }
    }
    unspacedTerms = testsByTerm.keys.filter { $0[0] >= 0xD0 && ($0.count > 6 || $0[0] >= 0xE0) }
    signInRule = rules.firstIndex { $0.ruleID == .signInCookie }
  }

  /// `isSignIn` is for a cookie that is known as a provider's, whatever its name says.
  func meaning(of name: Bytes, isCookie: Bool, isSignIn: Bool = false) -> NameMeaning {
    let words = name.count <= Self.longestName ? Self.completed(NameWords.split(name), of: name) : []
    var candidates = candidates(in: name, words: words, isCookie: isCookie)
    if isSignIn, let signInRule {
      candidates.append(
        NameMeaning.Candidate(rule: signInRule, value: .issued, isStrict: false, isBare: true))
    }
    candidates.sort { ($0.rule, $0.isStrict ? 1 : 0) < ($1.rule, $1.isStrict ? 1 : 0) }
    return NameMeaning(
      candidates: candidates, explainsNumbers: Self.explainsNumbers(words),
      role: candidates.contains(where: \.namesAnyValue) && words.last != "cookie"
        ? .other : Self.role(of: words),
      cues: words == ["kty"] ? .keyType : CardMatcher.cues(in: words), aspects: Aspects(words: words))
  }

  private static func completed(_ words: [String], of name: Bytes) -> [String] {
    var words = words
    // Core Data writes ZPASSWORD for `password`.
    if name.count > 2, name[0].is("Z"), !name.contains(where: \.isLower), let first = words.first {
      words[0] = String(first.dropFirst())
    }
    if let last = words.popLast() { words += NameWords.parts(ofRunTogether: last) }
    return words
  }

  private func candidates(in name: Bytes, words all: [String], isCookie: Bool) -> [NameMeaning.Candidate] {
    guard !all.isEmpty, all.count <= Self.mostWords ? !mentions(in: all).isEmpty : !name.holds(" ") else {
      return []
    }
    // An id's letters spell `ad`, `id` and `pw` by chance, and would make the verdict a matter of luck.
    let chosen = NameWords.split(withoutIDs: name) { !mentions(in: [$0]).isEmpty }
    let words = Array(Self.completed(chosen.words, of: name).suffix(Self.mostWords))
    return mentions(in: words).compactMap { mention in
      guard isCookie || !tests[mention.test].test.isForCookies else { return nil }
      return candidate(for: mention, in: words, hasID: chosen.hasID)
    }
  }

  private func candidate(for mention: Mention, in words: [String], hasID: Bool) -> NameMeaning.Candidate? {
    let (rule, test) = tests[mention.test]
    let before = words[..<mention.words.lowerBound] + (mention.lead.isEmpty ? [] : [mention.lead])
    let after = words[mention.words.upperBound...]
    let isShort = mention.words.count == 1 && words[mention.words.lowerBound].utf8.count <= 4
    let hasOtherMeaning =
      (before + after).contains {
        test.otherMeanings.contains($0) || isShort && test.otherMeaningsIfShort.contains($0)
      }
      || test.otherMeanings.contains { $0.utf8.count > 3 && mention.lead.hasSuffix($0) }
    let isAboutIt = !test.isForCookies && after.contains(where: NameWords.about.contains)
    guard !hasOtherMeaning, !isAboutIt else { return nil }
    // `pass` and `pw` mean a password only on their own, and `resetPassword` is as likely a button.
    let isVague =
      test.value == .password && !before.isEmpty
      && (isShort || before.contains(where: NameWords.actions.contains))
    let isBlurred = isVague || !after.allSatisfy(NameWords.neutral.contains)
    return NameMeaning.Candidate(
      rule: rule, value: test.value, isStrict: isBlurred && !test.isForCookies,
      isBare: before.isEmpty && after.isEmpty && !hasID)
  }

  private func mentions(in words: [String]) -> [Mention] {
    var found: [Mention] = []
    for start in words.indices {
      for end in start + 1...min(start + 4, words.count) {
        let joined = Bytes(utf8: words[start..<end].joined())
        let cuts =
          end == start + 1 && joined.count <= 40 ? max(joined.count - Self.shortestTrailingTerm, 0) : 0
        for cut in 0...cuts {
          for test in testsByTerm[joined.slice(from: cut)] ?? [] {
            found.append(Mention(test: test, lead: joined.slice(upTo: cut).string, words: start..<end))
          }
        }
      }
      guard words[start].utf8.contains(where: { $0 >= 0xD0 }) else { continue }
      let word = Bytes(utf8: words[start])
      for term in unspacedTerms where word.find(term) != nil {
        found += (testsByTerm[term] ?? []).map { Mention(test: $0, lead: "", words: start..<start + 1) }
      }
    }
    return found
  }

  private static func explainsNumbers(_ words: [String]) -> Bool {
    let subject = words.last { $0 != "number" && $0 != "no" && $0 != "num" && $0 != "str" }
    guard let subject, !words.contains(where: { $0.hasPrefix("card") || $0 == "national" }) else {
      return false
    }
    return NameWords.numbering.contains(subject)
      || (subject.hasSuffix("id") && words.count == 1 && subject != "paid")
  }

  private static func role(of words: [String]) -> NameMeaning.Role {
    guard words.count <= 2, let last = words.last else { return .other }
    switch last {
    case "key", "name", "k", "field", "property", "setting": return .naming
    case "value", "val", "values": return .holding
    case "data" where words.first == "inline": return .holding
    case "id": return words.count == 1 ? .identifying : .other
    case "number": return words.count == 1 ? .number : .other
    case "domain": return words.count == 1 ? .domain : .other
    case "v", "data", "string", "text", "raw", "content": return words.count == 1 ? .holding : .other
    case "access", "refresh": return words.count == 1 ? .qualifying : .other
    case "cookie", "cookies": return .cookieHeader
    default: return .other
    }
  }
}
