import ResidueModel

/// The regular expressions of the rules, sign-in phrases and wrappings, indexed by their triggers.
///
/// A trigger is a word or a character layout that every match of a pattern contains, such as `eyJ` for a JWT.
/// One fast pass finds all the triggers in a text, and only the triggered patterns are run.
final class PatternSet: Sendable {
  enum Owner: Sendable {
    case rule(Int)
    case wrapping(Int)
    case phrase(SignInPhrase)
  }

  /// A trigger word or layout, with the indices of the entries that it triggers.
  private typealias Trigger = (text: Bytes, entries: [Int])

  /// The length of the shortest number that any pattern matches. Shorter texts are not searched for layouts.
  private static let shortestNumber: Int = 9

  let entries: [(owner: Owner, valuePattern: ValuePattern)]
  /// Whether the values of a document can be skipped if its raw text has no trigger word. False if the team
  /// has its own rules, since a pattern such as `^ACME-\d+$` may match a value but not the document around
  /// it.
  let isFoundInDocuments: Bool
  /// The trigger words of a single byte, which `memchr` finds faster than ``wordMatcher`` would.
  private let singleBytes: [Trigger]
  private let words: [Trigger]
  private let wordMatcher: LiteralMatcher
  private let layouts: [Trigger]
  private let layoutMatcher: LayoutMatcher
  private let untriggered: [Int]

  init(_ rules: [Rule], wrappings: WrappingTable) {
    let ofRules: [(owner: Owner, valuePattern: ValuePattern)] = rules.enumerated().compactMap { index, rule in
      if case .pattern(let pattern) = rule.test { (.rule(index), pattern) } else { nil }
    }
    let ofPhrases: [(owner: Owner, valuePattern: ValuePattern)] = SignInPhrase.allCases.map {
      (.phrase($0), $0.pattern)
    }
    entries = ofRules + ofPhrases + wrappings.patterns.map { (.wrapping($0.position), $0.valuePattern) }
    isFoundInDocuments = !rules.contains { $0.origin == .team }
    var byWord: [String: [Int]] = [:]
    var byLayout: [String: [Int]] = [:]
    var untriggered: [Int] = []
    for (index, (_, pattern)) in entries.enumerated() {
      switch pattern.trigger {
      case .words(let words): for word in words { byWord[word, default: []].append(index) }
      case .layouts(let layouts): for layout in layouts { byLayout[layout, default: []].append(index) }
      case .always: untriggered.append(index)
      }
    }
    func triggers(_ table: [String: [Int]]) -> [Trigger] {
      table.sorted { $0.key < $1.key }.map { (Bytes(utf8: $0), $1) }
    }
    let all = triggers(byWord)
    singleBytes = all.filter { $0.text.count == 1 }
    words = all.filter { $0.text.count > 1 }
    layouts = triggers(byLayout)
    wordMatcher = LiteralMatcher(words.map(\.text))
    layoutMatcher = LayoutMatcher(layouts.map(\.text))
    self.untriggered = untriggered
  }

  private func entries(withWordsIn text: Bytes) -> [Int] {
    var found = untriggered
    for trigger in singleBytes where text.find(byte: trigger.text[0]) != nil { found += trigger.entries }
    for (word, range) in wordMatcher.matches(in: text) where text.has(words[word].text, at: range.lowerBound)
    {
      for entry in words[word].entries where !found.contains(entry) { found.append(entry) }
    }
    return found
  }

  private func entries(withLayoutsIn text: Bytes) -> [Int] {
    guard text.count >= Self.shortestNumber, case let found = layoutMatcher.matches(in: text), !found.isEmpty
    else { return [] }
    return entries.indices.filter { entry in found.contains { layouts[$0].entries.contains(entry) } }
  }

  /// One worker's state for searching a ``PatternSet``. Compiled patterns cannot be shared between workers.
  final class Search {
    let set: PatternSet
    private let budget: Budget
    /// The compiled pattern of each entry, or nil until the pattern is first needed.
    private var patterns: [CompiledRegex?]

    init(_ set: PatternSet, budget: Budget) {
      self.set = set
      self.budget = budget
      patterns = Array(repeating: nil, count: set.entries.count)
    }

    /// Returns the indices of the entries whose triggers occur in `text`. `words` enables the search for
    /// trigger words, and `numbers` the search for layouts.
    func candidates(in text: Bytes, words: Bool, numbers: Bool) -> [Int] {
      var found = words ? set.entries(withWordsIn: text) : []
      if found.count > 1 { found.sort() }
      guard numbers, case let numeric = set.entries(withLayoutsIn: text), !numeric.isEmpty else {
        return found
      }
      return found + numeric
    }

    /// Returns the matches of one entry's pattern. A pattern that fails records a gap and has no matches.
    func ranges(of entry: Int, in text: Bytes) -> [Range<Int>] {
      do {
        guard let pattern = patterns[entry] ?? CompiledRegex(set.entries[entry].valuePattern.pattern) else {
          throw FormatError.because("a rule's pattern does not compile")
        }
        patterns[entry] = pattern
        return try pattern.ranges(in: text)
      } catch {
        budget.giveUp(.sanitizing(error))
        return []
      }
    }
  }
}
