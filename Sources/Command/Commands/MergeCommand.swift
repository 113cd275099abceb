import ResidueKit
import ResiduePlatform
import ResidueReporting

extension Command {
  static let merge: Command = .init(
    "merge", summary: "Join the JSON reports of a run's steps, tests or shards.",
    details: """
      Each report is one part of the run, and the merged result passes or fails as one scan. Each finding names \
      the parts that have it, in the order of the arguments. If the run lacks a part that the baseline has, the \
      exit status is 3.
      """,
    operands: Operands(synopsis: "REPORT...", count: 1...Int.max, kind: .path),
    options: Option.reporting + Option.gating + Option.baselines,
    examples: [
      "merge shard-*.json --json all.json --html all.html", "merge a.json b.json --baseline main.json",
    ]
  ) { invocation in
    let audit = try Audit(invocation, evidence: [], reports: invocation.operands)
    // A file that is given twice counts once. Otherwise `merge a.json a.json` would count as two shards, and
    // could hide that `b.json` is missing.
    var seen: Set<String> = []
    let shards = try invocation.operands.filter { seen.insert(ResolvedPath($0).path).inserted }.map {
      try audit.read($0)
    }
    try Audit.requireOneKind(areOfLogout: shards.map(\.isOfLogout))
    try audit.settings.configuration?.requireControls(in: shards)
    // The configuration is applied to the merged report, because an entry that accepts a finding is unused
    // only if it matches in none of the shards.
    return try audit.conclude(with: audit.applyingConfiguration(to: ReportMerge.merge(shards)))
  }
}
