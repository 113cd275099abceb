import ResidueDetection
import ResidueModel

extension Finding {
  /// The traits of the finding's built-in rule. Empty for a custom rule.
  var traits: Rule.Traits { Rule.builtIn(ruleID)?.traits ?? [] }
}

extension DataKind {
  /// Returns the kind of data that a finding holds. Returns nil for a finding about a store itself, such as a
  /// missing protection class.
  static func of(_ finding: Finding) -> DataKind? {
    if let label = finding.canary {
      return DataKind("the canary “\(label)”", "values of the canary “\(label)”")
    }
    // A custom rule has no kind of data, so the finding's `subject` is used instead.
    return Rule.builtIn(finding.ruleID)?.kind
      ?? finding.subject.map { DataKind("a value of “\($0)”", "values of “\($0)”") }
  }

  /// Returns the kind with a count, as in "a token" or "3 tokens".
  func phrase(_ count: Int) -> String { count == 1 ? one : "\(grouped(count)) \(many)" }
}

extension [Finding] {
  /// The findings grouped by kind of data, in the order in which the kinds first appear. Findings without a
  /// kind are left out.
  var byKind: [(kind: DataKind, findings: [Finding])] {
    // Most long lists have a single rule, and this check avoids copying them into a group.
    let isOfOneKind = indices.allSatisfy {
      self[$0].rule == self[0].rule && self[$0].canary == self[0].canary
        && self[$0].subject == self[0].subject
    }
    return (isOfOneKind && !isEmpty ? [self] : groups(by: DataKind.of)).compactMap { ofKind in
      DataKind.of(ofKind[0]).map { ($0, ofKind) }
    }
  }

  /// A phrase for guesses of one kind, as in "43 texts that may be messages". Nil if the findings have no
  /// kind of data.
  var guessPhrase: String? {
    guard let first, let kind = DataKind.of(first) else { return nil }
    let count = valueCount
    let noun = first.ruleID == .location ? "position" : first.traits.contains(.isProse) ? "text" : "value"
    // For positions and free text, the kind of data is certain and the doubt is whether it belongs to the
    // user.
    let guess =
      [.location, .freeText].contains(first.ruleID) ? "the user's" : count == 1 ? kind.one : kind.many
    return "\(count == 1 ? "a \(noun)" : counted(count, noun)) that may be \(guess)"
  }

  /// The number of different values in findings of one kind, counting a shared value once.
  var valueCount: Int {
    let most = Swift.max(map(\.distinctValues).max() ?? 0, 1)
    // `sharedValues` is incomplete for classified columns and very large findings. A sum could then count a
    // value twice, as when an SQL index repeats its table, so the largest count is used.
    guard first?.traits.contains(.isColumn) != true, most <= Finding.mostSharedValues else { return most }
    let shared = flatMap { $0.sharedValues ?? [] }
    return Swift.max(map(\.distinctValues).saturatingSum - (shared.count - Set(shared).count), most)
  }
}
