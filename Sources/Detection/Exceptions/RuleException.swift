import ResidueModel

/// A case in which a rule's match is less than it seems. It lowers or renames the finding, and never hides it.
package struct RuleException: Sendable {
  /// Why, in words that the finding then shows.
  package let reason: String
  package let rules: [RuleID]
  package let condition: Condition
  package let outcome: RuleID
  /// The tests require that this would match one of the rules, and becomes the outcome.
  package let example: Example
  /// And that this, though much like it, does not.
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

/// The exceptions, with their rules as positions in a detector's.
struct ExceptionIndex: Sendable {
  struct Entry: Sendable {
    let reason: String
    let rules: [Int]
    let condition: Condition
    let outcome: Int
    let needsReview: Bool

    /// The finding stays in the report, and says why it was lowered.
    func ruling(on match: Match) -> Assessment {
      let detail = [reason, match.detail].compactMap(\.self).joined(separator: "; ")
      return Assessment(rule: outcome, ceiling: match.ceiling, detail: detail, needsReview: needsReview)
    }
  }

  /// Those that can be judged only when all of an app's files have been read.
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

  /// The position of the first whose condition holds.
  func first(for rule: Int, in surroundings: @autoclosure () -> Surroundings) -> Int? {
    guard let positions = byRule[rule] else { return nil }
    let surroundings = surroundings()
    return positions.first { entries[$0].condition.holds(in: surroundings) }
  }
}
