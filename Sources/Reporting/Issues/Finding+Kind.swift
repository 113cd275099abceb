import ResidueDetection
import ResidueModel

extension Finding {
  /// None for a team's rule.
  var traits: Rule.Traits { Rule.builtIn(ruleID)?.traits ?? [] }
}

extension DataKind {
  /// Nil for a finding about a store rather than a value in it.
  static func of(_ finding: Finding) -> DataKind? {
    if let label = finding.canary {
      return DataKind("the canary “\(label)”", "values of the canary “\(label)”")
    }
    // A team's rule has only its title.
    return Rule.builtIn(finding.ruleID)?.kind
      ?? finding.subject.map { DataKind("a value of “\($0)”", "values of “\($0)”") }
  }

  /// "a token" or "3 tokens".
  func phrase(_ count: Int) -> String { count == 1 ? one : "\(grouped(count)) \(many)" }
}

extension [Finding] {
  /// By kind, in the order of their first findings.
  var byKind: [(kind: DataKind, findings: [Finding])] {
    // Most long lists are of one rule, and need not be copied.
    let isOfOneKind = indices.allSatisfy {
      self[$0].rule == self[0].rule && self[$0].canary == self[0].canary
        && self[$0].subject == self[0].subject
    }
    return (isOfOneKind && !isEmpty ? [self] : groups(by: DataKind.of)).compactMap { alike in
      DataKind.of(alike[0]).map { ($0, alike) }
    }
  }

  /// For guesses of one kind: "43 texts that may be messages".
  var guessPhrase: String? {
    guard let first, let kind = DataKind.of(first) else { return nil }
    let count = valueCount
    let noun = first.ruleID == .location ? "position" : first.traits.contains(.isProse) ? "text" : "value"
    // Of these two, the doubt is whose they are.
    let guess =
      [.location, .freeText].contains(first.ruleID) ? "the user's" : count == 1 ? kind.one : kind.many
    return "\(count == 1 ? "a \(noun)" : counted(count, noun)) that may be \(guess)"
  }

  /// How many different values findings of one kind hold together.
  var valueCount: Int {
    let most = Swift.max(map(\.distinctValues).max() ?? 0, 1)
    // Where findings do not say all that they share, only the longest is sure: an index repeats its table.
    guard first?.traits.contains(.isColumn) != true, most <= Finding.mostSharedValues else { return most }
    let shared = flatMap { $0.sharedValues ?? [] }
    return Swift.max(map(\.distinctValues).saturatingSum - (shared.count - Set(shared).count), most)
  }
}
