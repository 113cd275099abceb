import ResidueModel

/// The results of a scan or a diff in the form that the JUnit and SARIF reports share. Found values are
/// removed, even with `--reveal`.
struct CIResults {
  struct Result {
    let finding: Finding
    /// The finding's status in the diff. Nil for a scan without a baseline.
    let status: FindingChange.Status?
    let fails: Bool
    /// Whether the run cannot pass until someone has reviewed the finding.
    let awaitsReview: Bool
  }

  /// Something that can make the run incomplete: a gap, an unverified finding, a rule newer than the
  /// baseline, a missing control canary, or a part of the run (such as a shard) that only the baseline has.
  struct Problem {
    let app: String?
    let path: String
    let name: String
    let reason: String
    let fails: Bool
  }

  let results: [Result]
  let problems: [Problem]
  let notes: [String]

  init(_ report: Report, diff: ReportDiff?) {
    let report = diff?.new ?? report
    let isStrict = !report.options.allowGaps
    func problems(for gaps: [Gap], fail: Bool) -> [Problem] {
      gaps.map {
        Problem(
          app: $0.app, path: $0.path, name: "Could not read \($0.fullPath)", reason: $0.reason, fails: fail)
      }
    }
    let controls = (report.missingControls ?? []).map {
      Problem(
        app: nil, path: ".", name: "The control “\($0)” is stored",
        reason: "it was not found\(report.partsLacking(control: $0)), so the test did not run", fails: true)
    }
    guard let diff else {
      results = report.findings.map {
        Result(
          finding: $0.withoutValues, status: nil, fails: report.options.fails($0),
          awaitsReview: isStrict && report.options.asksForReview($0))
      }
      self.problems = controls + problems(for: report.coverage.gaps, fail: isStrict)
      notes = report.caveats.map(\.text)
      return
    }
    results = diff.changes.filter(\.status.isPresent).map {
      Result(
        finding: $0.finding.withoutValues, status: $0.status, fails: diff.fails($0),
        awaitsReview: isStrict && diff.asksForReview($0))
    }
    func problem(_ name: String, about change: FindingChange, fails: Bool) -> Problem {
      let finding = change.finding
      return Problem(
        app: finding.app, path: finding.path, name: "\(name): \(finding.heading) [\(finding.fingerprint)]",
        reason: change.reason ?? "", fails: isStrict && fails)
    }
    let unverified = diff.changes(withStatus: .unverified).map {
      problem("Not shown to be fixed", about: $0, fails: $0.needsProof)
    }
    let underNewerRules = diff.changes.filter(diff.needsNewerBaseline).map {
      problem("Refresh the baseline", about: $0, fails: true)
    }
    let parts = diff.missingParts.uniqued().map { [phrase = diff.partsNotInRun.phrase ?? ""] name in
      Problem(
        app: nil, path: ".", name: "The part “\(name)” ran",
        reason: "compared with the baseline, this run lacks \(phrase)", fails: isStrict)
    }
    let gaps = problems(for: diff.newGaps, fail: isStrict) + problems(for: diff.knownGaps, fail: false)
    self.problems = controls + parts + gaps + unverified + underNewerRules
    notes = diff.notes
  }
}
