import ResidueKit
import ResidueReporting

extension Command {
  static let show: Command = .init(
    "show", summary: "Print the request, row or property list around a finding.",
    details: """
      FINGERPRINT is the one that a report gives, or its start. Give the canaries and configuration that the scan had. \
      The evidence is scanned again, unless --report says where the finding lies. Only names and the record's own metadata are printed; every other value is masked.
      """,
    operands: Operands(synopsis: "PATH FINGERPRINT", count: 2...2, kind: .path),
    options: [.storedReport] + Option.searching + [
      .config, Option("--reveal", help: "Print every value."), .partial,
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
    "search", summary: "List every place of a text, or of a finding's value.",
    details: """
      It is found as a canary is: through every wrapping, in deleted data, and hashed. TEXT is also found as part \
      of a value. Exits 1 if it is \
      found. Put -- before a text that starts with a dash. With --finding, the value stays off the command line.
      """,
    operands: Operands(synopsis: "PATH [TEXT]", count: 1...2, kind: .path),
    options: [.finding, .storedReport] + Option.searching + [
      .config, Option("--json", "FILE", kind: .path, help: "Write the places as JSON; - is standard output."),
      .allowGaps, .quiet,
    ],
    examples: [
      "search image.zip jane@example.org", "search image.zip --finding 3fa91c07 --json places.json",
    ]
  ) { invocation in
    let (path, text) = (invocation.operands[0], invocation.operands.dropFirst().first)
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
    "--finding", "FINGERPRINT", help: "Search for the value of this finding, in place of TEXT.")
  fileprivate static let storedReport: Option = .init(
    "--report", "FILE", kind: .path,
    help: "Look the finding up in this JSON report, and read only its files to locate it.")
}

extension Invocation {
  fileprivate func storedReport() throws -> Report? {
    try value(.storedReport).map { try StoredReport.read($0, for: self, failOn: nil) }
  }
}
