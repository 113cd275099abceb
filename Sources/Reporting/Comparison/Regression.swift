import ResidueDetection
import ResidueFormats
import ResidueModel

/// One way in which a finding that both scans have can be worse in the new scan. The first regression that
/// applies decides the status.
///
/// For example, a single GPS position (`low`) that has become a track (`medium`) `grew`, because its severity
/// rose.
struct Regression: Sendable {
  /// A finding in both scans, with the facts about the scans that the comparison needs.
  struct Pair {
    let old: Finding
    let new: Finding
    /// Whether both scans read evidence of the same kind and packaging. A zip or a plain copy may drop the
    /// attribute that excludes a file from backups, so a lost exclusion counts only if this is true.
    let hasSameKindOfEvidence: Bool
    /// Whether the rule comes from the configuration or a plug-in. A change in such a rule's severity is its
    /// author's decision and says nothing about the app.
    let isCustomRule: Bool
  }

  /// The regressions of a finding at a location that both scans have. None compares the number of values, so
  /// all can be used in an SDK queue, where that number depends on timing.
  static let ofKnownLocation: [Regression] =
    [
      Regression(.new, "It was accepted and no longer is.") {
        $0.old.accepted != nil && $0.new.accepted == nil
      },
      Regression(.new, "It was a hash and is now the value itself.") {
        $0.old.isOnlyHashed && !$0.new.isOnlyHashed
      },
      // A finding without a count of row keys was still in one record, so a rise from none to one is not
      // growth.
      Regression(
        .grew,
        "It appears under more row keys or event names, which are not printed because they may be the user's text."
      ) {
        $0.new.unprintedLabels ?? 0 > max($0.old.unprintedLabels ?? 0, 1)
      },
    ] + ofExposure

  /// The regressions that also apply to a finding that has moved to another file of its SDK queue.
  static let ofExposure: [Regression] = [
    Regression(.grew, "It was a guess, and is now certain.") {
      $0.old.guess == true && $0.new.guess != true && $0.new.severity > .info
    },
    // If a newer release reports the value under another rule, a higher severity says nothing about the app.
    Regression(.grew, "Its severity rose.") {
      $0.new.severity > $0.old.severity && $0.new.rule == $0.old.rule && !$0.isCustomRule
    },
    Regression(.grew, "Its text is now classified as a more private kind of data.") {
      $0.old.rule != $0.new.rule && $0.old.traits.contains(.isProse) && $0.new.traits.contains(.isProse)
        && ($0.new.severity > $0.old.severity
          || $0.new.needsReview && !$0.old.needsReview && $0.old.severity < .medium)
    },
    Regression(.grew, "It was excluded from backups and no longer is.") {
      $0.hasSameKindOfEvidence && $0.old.backup == .excluded && $0.new.backup != .excluded
    },
  ]

  private let status: FindingChange.Status
  private let reason: String
  private let applies: @Sendable (Pair) -> Bool

  private init(
    _ status: FindingChange.Status, _ reason: String, when applies: @escaping @Sendable (Pair) -> Bool
  ) {
    self.status = status
    self.reason = reason
    self.applies = applies
  }

  static func first(of list: [Regression], in pair: Pair) -> FindingChange? {
    list.first { $0.applies(pair) }.map {
      FindingChange(finding: pair.new, status: $0.status, reason: $0.reason)
    }
  }
}

extension Finding {
  /// Whether every run of the user's test leaves the same number of values. False for tokens and for
  /// classified columns, whose numbers vary.
  var hasSteadyCount: Bool { traits.isDisjoint(with: [.isColumn, .growsWithUse]) }

  var isOnlyHashed: Bool {
    occurrences.allSatisfy { $0.trail.contains { HashFunction(rawValue: $0) != nil } }
  }
}

extension [Finding] {
  /// The most severe finding, marked as excluded from backups only if every finding in the array is.
  var worstOfAll: Finding {
    var finding = worst
    if finding.backup == .excluded { finding.backup = first { $0.backup != .excluded }?.backup ?? .excluded }
    return finding
  }
}
