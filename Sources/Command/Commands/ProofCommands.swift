import ResidueKit
import ResidueReporting

extension Command {
  static let show: Command = .init(
    "show", summary: "Print the request, row or property list around a finding.",
    details: """
      FINGERPRINT is the finding's id in a report, or the start of that id. The evidence is scanned again, so give \
      the same canaries and configuration as before. With --report, only the finding's files are read. Values are \
      masked unless you give --reveal.
      """,
    operands: Operands(synopsis: "PATH FINGERPRINT", count: 2...2, kind: .path),
    options: [.storedReport] + Option.searching + [
      .config, Option("--reveal", help: "Print the values too."), .partial,
    ],
    examples: [
      "show image.zip 3fa91c07 --report report.json",
      "show container 3fa91c07 --canaries canaries.env --reveal",
    ]
  ) { invocation in
    let path = invocation.operands[0]
    let report = try invocation.storedReport()
    let proof = try ScanSettings(invocation, evidence: [path])
      .withScan(of: path) { try $0.show(fingerprint: invocation.operands[1], listedIn: report) }
    try Console.print(proof.text(style: Console.style))
    return ExitStatus.passed
  }

  static let search: Command = .init(
    "search", summary: "List every location of a text, or of a finding's value.",
    details: """
      The search looks inside encoded, compressed and deleted data, and finds hashes of the text. TEXT may be \
      part of a longer value. The exit status is 1 if it is found. Put -- before a text that starts with a dash.
      """,
    operands: Operands(synopsis: "PATH [TEXT]", count: 1...2, kind: .path),
    options: [.finding, .storedReport] + Option.searching + [
      .config,
      Option("--json", "FILE", kind: .path, help: "Write the locations as JSON. Give - for standard output."),
      .allowGaps, .quiet,
    ],
    examples: [
      "search image.zip jane@example.org", "search image.zip --finding 3fa91c07 --json locations.json",
    ]
  ) { invocation in
    let path = invocation.operands[0]
    let text = invocation.operands.dropFirst().first
    guard (text == nil) == invocation.has(.finding) else {
      throw CommandError("search needs either TEXT or --finding FINGERPRINT")
    }
    try invocation.require(.finding, for: [.storedReport])
    let settings = try ScanSettings(invocation, evidence: [path])
    let writer = try ReportWriter(
      invocation, evidence: [path], inputs: settings.inputs + invocation.values(.storedReport))
    let report = try invocation.storedReport()
    let result = try settings.withScan(of: path) { scan in
      try text.map(scan.search(text:))
        ?? scan.search(valuesOf: invocation[required: .finding], listedIn: report)
    }
    return try writer.write(result)
  }
}

extension Option {
  fileprivate static let finding: Option = .init(
    "--finding", "FINGERPRINT",
    help: "Search for this finding's value instead of TEXT, which keeps the value off the command line.")
  fileprivate static let storedReport: Option = .init(
    "--report", "FILE", kind: .path,
    help: "Look the finding up in this JSON report, so that only its files are read.")
}

extension Invocation {
  fileprivate func storedReport() throws -> Report? {
    try value(.storedReport).map { try StoredReport.read($0, for: self, failOn: nil) }
  }
}
