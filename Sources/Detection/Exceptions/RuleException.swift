import ResidueModel

/// A known situation in which a rule's match is less serious than it seems. An exception moves the finding to
/// another rule, usually of lower severity, and never hides it.
///
/// For example, `token.generic` matches the value in `{"pagination": {"token": "…"}}`, and an exception turns
/// that match into a false alarm at `info`.
package struct RuleException: Sendable {
  /// The explanation that the finding shows as its detail.
  package let reason: String
  /// The rules whose matches the exception can apply to.
  package let rules: [RuleID]
  package let condition: Condition
  /// The rule that the finding is reported under instead.
  package let outcome: RuleID
  /// An input that matches one of ``rules`` and that the exception applies to. The tests check this.
  package let example: Example
  /// A similar input that the exception must not apply to. The tests check this too.
  package let counterexample: Example

  init(
    _ reason: String, rules: [RuleID], when condition: Condition, becomes outcome: RuleID, example: Example,
    butNot counterexample: Example
  ) {
    self.reason = reason
    self.rules = rules
    self.condition = condition
    self.outcome = outcome
    self.example = example
    self.counterexample = counterexample
  }
}

/// The exceptions, indexed by rule. Rules are identified by their positions in a detector's list of rules.
struct ExceptionIndex: Sendable {
  struct Entry: Sendable {
    let reason: String
    let rules: [Int]
    let condition: Condition
    let outcome: Int
    let needsReview: Bool

    /// Returns the assessment that moves `match` to the outcome rule, with the reason added to its detail.
    func assessment(of match: Match) -> Assessment {
      let detail = [reason, match.detail].compactMap(\.self).joined(separator: "; ")
      return Assessment(rule: outcome, ceiling: match.ceiling, detail: detail, needsReview: needsReview)
    }
  }

  /// The exceptions that can be evaluated only after all of an app's files have been read.
  let ofWholeApp: [Entry]
  private let entries: [Entry]
  private let byRule: [Int: [Int]]

  init(_ exceptions: [RuleException], index: (RuleID) -> Int?) {
    let all = exceptions.compactMap { exception in
      index(exception.outcome).map {
        Entry(
          reason: exception.reason, rules: exception.rules.compactMap(index), condition: exception.condition,
          outcome: $0, needsReview: Rule.builtIn(exception.outcome)?.has(.needsReview) == true)
      }
    }
    ofWholeApp = all.filter(\.condition.needsWholeApp)
    entries = all.filter { !$0.condition.needsWholeApp }
    byRule = entries.enumerated().reduce(into: [:]) { byRule, item in
      for rule in item.element.rules { byRule[rule, default: []].append(item.offset) }
    }
  }

  subscript(position: Int) -> Entry { entries[position] }

  /// Returns the position of the first exception to `rule` whose condition holds, or nil if there is none.
  func first(for rule: Int, in surroundings: @autoclosure () -> Surroundings) -> Int? {
    guard let positions = byRule[rule] else { return nil }
    let surroundings = surroundings()
    return positions.first { entries[$0].condition.holds(in: surroundings) }
  }
}
