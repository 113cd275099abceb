import ResidueDetection
import ResidueModel

/// Answers a diff's questions about a report from another release, other than how to pair its findings.
extension Migration {
  /// Masks personal data in a path from the old report, so that it equals the same path in today's reports.
  package func comparable(path: String) -> String {
    masks.contains(.respelling) ? path : PersonalText.masked(in: path)
  }

  /// Returns whether the old release listed files of this kind among its artifacts.
  package func lists(_ artifact: ArtifactSummary) -> Bool {
    !lacks(.pictureArtifacts) || !(artifact.is(.picture) || artifact.is(.document))
  }

  /// Returns whether `finding` is about a column and comes from a release that had no classifier. Today's
  /// scan may omit it even though the data is still there.
  package func classifiedDifferently(_ finding: Finding) -> Bool {
    lacks(.columnClassifier) && Rule.builtIn(finding.ruleID)?.has(.isColumn) == true
  }

  /// Returns a predicate for whether a finding matches the findings of an SDK's `queue`, or nil if the old
  /// release recorded events, which are then compared instead.
  ///
  /// Without events, only the last key of each location is known, so `Login › email` matches
  /// `Purchase › email`.
  package func membershipTest(ofQueue queue: [Finding]) -> ((Finding) -> Bool)? {
    guard lacks(.events) else { return nil }
    let keys = Set(queue.flatMap(\.occurrences).map(Self.lastKey))
    return { keys.contains(nil) || $0.occurrences.compactMap(Self.lastKey).allSatisfy(keys.contains) }
  }

  /// Returns the last key of an occurrence's location. Release 1.0 did not record what is a key, so a
  /// location that ends in text with a space, such as `row 3`, is assumed to have none and gives nil.
  private static func lastKey(of occurrence: Occurrence) -> String? {
    occurrence.structuredLocation.words.last.flatMap {
      $0.contains(" ") ? nil : LocationTemplate.of(String($0.prefix { $0 != "[" }))
    }
  }

  /// Returns whether `rule` is built into the release that wrote `new`, and was not among the rules of `old`.
  package static func isNewer(_ rule: RuleID, than old: Report, in new: Report) -> Bool {
    new.options.customRules?.contains(rule.text) == false && !old.options.rules.contains(rule.text)
  }

  /// Returns whether the scan behind `old` could not have reported `finding`. Either it had no rule that
  /// matches the value, or it did not parse the store well enough to apply one.
  package static func isNewer(_ finding: Finding, than old: Report, in new: Report) -> Bool {
    if of(new) == nil, of(old)?.wasUnable(toDetect: finding) == true { return true }
    return isNewer(finding.ruleID, than: old, in: new)
      && (of(old)?.names(of: finding) ?? []).allSatisfy { isNewer($0.rule, than: old, in: new) }
  }

  /// Returns the notes that a diff prints when its reports come from different releases. `newerRules` are the
  /// rules whose findings the scan behind `old` could not have reported.
  package static func notes(comparing old: Report, with new: Report, newerRules: Set<String>) -> [Note] {
    let rules = newerRules.sorted().joined(separator: ", ")
    var notes: [Note] = []
    if !newerRules.isEmpty {
      notes.append(
        "The baseline is older than these rules, so it cannot show whether their findings are new: \(rules). Review them, then refresh the baseline."
      )
    }
    if case let latest = max(release(of: old), release(of: new)), latest > .current {
      notes.append(
        "A report is from residue \(latest.name), which is later than this one. A finding whose fingerprint differs between the two versions shows as both new and fixed, so update residue."
      )
    }
    return notes
  }
}
