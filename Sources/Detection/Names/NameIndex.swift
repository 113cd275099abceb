import ResidueModel

/// Looks names up in the name rules.
struct NameIndex: Sendable {
  private let tests: [Int: NameTest]
  private let rulesByTerm: [Bytes: [Int]]
  /// Terms in scripts that put no space between words.
  private let unspacedTerms: [Bytes]

  init(_ rules: [Rule]) {
    var (tests, rulesByTerm): ([Int: NameTest], [Bytes: [Int]]) = ([:], [:])
    for (index, rule) in rules.enumerated() {
      guard case .name(let test) = rule.test else { continue }
      tests[index] = test
      for term in test.terms { rulesByTerm[Bytes(utf8: term), default: []].append(index) }
    }
    (self.tests, self.rulesByTerm) = (tests, rulesByTerm)
    unspacedTerms = rulesByTerm.keys.filter { $0[0] >= 0xD0 }
  }

  func meaning(of name: Bytes, isCookie: Bool) -> NameMeaning {
    var words = name.count <= 200 ? NameWords.split(name) : []
    // Core Data writes ZPASSWORD for `password`.
    if name.count > 2, name[0].is("Z"), !name.contains(where: \.isLower), let first = words.first {
      words[0] = String(first.dropFirst())
    }
    if let last = words.popLast() { words += NameWords.parts(ofRunTogether: last) }
    let candidates = candidates(in: words, isCookie: isCookie)
    return NameMeaning(
      candidates: candidates, explainsNumbers: Self.explainsNumbers(words),
      role: candidates.isEmpty || words.last == "cookie" ? Self.role(of: words) : .other,
      cues: words == ["kty"] ? .keyType : [])
  }

  private func candidates(in words: [String], isCookie: Bool) -> [NameMeaning.Candidate] {
    // A sentence that mentions a password is a label, not a key.
    guard words.count <= 12 else { return [] }
    var found: [NameMeaning.Candidate] = []
    for (rule, lead, start, end) in occurrences(in: words) {
      guard let test = tests[rule], isCookie || !test.isForCookies else { continue }
      let (before, after) = (words[..<start] + (lead.isEmpty ? [] : [lead]), words[end...])
      let isShort = words[start].utf8.count <= 4 && end - start == 1
      guard !(before + after).contains(where: test.exceptions.contains),
        !isShort || !(before + after).contains(where: test.shortExceptions.contains),
        test.isForCookies || !after.contains(where: NameWords.about.contains),
        !test.exceptions.contains(where: { $0.utf8.count > 3 && lead.hasSuffix($0) })
      else { continue }
      // `pass` and `pw` mean a password only on their own, and `resetPassword` is as likely a button.
      let isVague =
        test.value == .password && !before.isEmpty
        && (isShort || before.contains(where: NameWords.actions.contains))
      found.append(
        NameMeaning.Candidate(
          rule: rule, value: test.value,
          isStrict: !test.isForCookies && (isVague || !after.allSatisfy(NameWords.neutral.contains)),
          isBare: before.isEmpty && after.isEmpty))
    }
    return found.sorted { ($0.rule, $0.isStrict ? 1 : 0) < ($1.rule, $1.isStrict ? 1 : 0) }
  }

  /// Terms that span `words[start..<end]`, less any `lead` that is run together with them.
  private func occurrences(in words: [String]) -> [(rule: Int, lead: String, start: Int, end: Int)] {
    var found: [(rule: Int, lead: String, start: Int, end: Int)] = []
    for start in words.indices {
      for end in start + 1...min(start + 4, words.count) {
        let joined = Bytes(utf8: words[start..<end].joined())
        // Only a long term is trusted at the end of a longer word: `userpassword`, but not `compass`.
        let cuts = end == start + 1 && joined.count <= 40 ? max(joined.count - 5, 0) : 0
        for cut in 0...cuts {
          for rule in rulesByTerm[joined.slice(from: cut)] ?? [] {
            found.append((rule, joined.slice(upTo: cut).string, start, end))
          }
        }
      }
      guard words[start].utf8.contains(where: { $0 >= 0xD0 }) else { continue }
      let word = Bytes(utf8: words[start])
      for term in unspacedTerms where term.count > 6 || term[0] >= 0xE0 ? word.find(term) != nil : false {
        found += (rulesByTerm[term] ?? []).map { ($0, "", start, start + 1) }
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
