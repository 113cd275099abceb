import ResidueKit
import ResidueReporting

extension Command {
  static let scan: Command = .init(
    "scan", summary: "Find the secrets and personal data that an app left on disk.",
    details: """
      PATH is the evidence: an app container, an .xcappdata, an .ipa, a Simulator's folder, a device image, a \
      backup, an archive of any of these, or one file. residue never writes to it. Reports mask every found \
      value unless you give --reveal.
      """,
    operands: .path, options: Option.scanning,
    examples: [
      "scan Bank.xcappdata --canaries canaries.env --html report.html",
      "scan image.zip --app com.example.bank --json -",
      "scan container --baseline main.json --sarif residue.sarif",
    ]
  ) { invocation in
    let audit = try Audit(invocation, evidence: invocation.operands)
    return try audit.conclude(with: audit.scan(invocation.operands[0]))
  }

  static let diff: Command = .init(
    "diff", summary: "Compare two builds, and fail on new leaks only.",
    details: """
      OLD and NEW are each a JSON report, or any evidence that scan reads. Each finding gets a status: new, \
      grew, moved, unchanged, fixed or unverified. With --retest, each issue of OLD is open, partly fixed, \
      fixed or unverified.
      """,
    operands: Operands(synopsis: "OLD NEW", count: 2...2, kind: .path),
    options: [.retest] + Option.searching + Option.reporting + Option.gating,
    examples: [
      "diff main.json branch.json --markdown comment.md",
      "diff first.json container --retest --html retest.html",
      "diff debug-container release-container --map-app com.example.bank.debug=com.example.bank",
    ]
  ) { invocation in
    let paths = invocation.operands
    let reports = paths.filter(StoredReport.isReport)
    let evidence = paths.filter { !reports.contains($0) }
    if evidence.isEmpty, let unused = Option.searching.first(where: invocation.has) {
      Console.remark("Both sides are reports, so \(unused.name) has no effect.")
    }
    let audit = try Audit(invocation, evidence: evidence, reports: reports)
    // Reports are read before any scan starts, so that a damaged report is refused at once.
    let first = try reports.contains(paths[0]) ? audit.readAsWritten(paths[0]) : nil
    let second = try reports.contains(paths[1]) ? audit.read(paths[1]) : nil
    let old =
      try first.map { audit.applyingConfiguration(to: $0, asBaseline: true) }
      ?? audit.scan(paths[0], following: nil)
    return try audit.conclude(
      comparing: old, with: second ?? audit.scan(paths[1], following: old),
      retesting: invocation.has(.retest) ? first ?? old : nil)
  }
}

extension Operands {
  static let path: Operands = .init(synopsis: "PATH", count: 1...1, kind: .path)
}
