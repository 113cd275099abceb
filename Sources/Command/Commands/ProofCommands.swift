import ResidueKit
import ResidueReporting

extension Command {
  static let show: Command = .init(
    "show", summary: "Print the request, row or property list around a finding.",
    details: """
      FINGERPRINT is the one that a report gives, or its start. The evidence is scanned again, so give the canaries and \
      configuration that the scan had. Only names and the record's own metadata are printed; every other value is masked.
      """,
    operands: Operands(synopsis: "PATH FINGERPRINT", count: 2...2, kind: .path),
    options: Option.searching + [.config, Option("--reveal", help: "Print every value."), .partial],
    examples: [
      "show image.zip 3fa91c07", "show container 3fa91c07 --canaries canaries.env --reveal",
    ]
  ) { invocation in
    let path = invocation.operands[0]
    let proof = try ScanSettings(invocation, evidence: [path])
      .withScan(of: path) { try $0.show(fingerprint: invocation.operands[1]) }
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
    options: [.finding] + Option.searching + [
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
    let settings = try ScanSettings(invocation, evidence: [path])
    let writer = try ReportWriter(invocation, evidence: [path], inputs: settings.inputs)
    let result = try settings.withScan(of: path) { scan in
      try text.map(scan.search(text:)) ?? scan.search(valuesOf: invocation[required: .finding])
    }
    return try writer.write(result)
  }
}

extension Option {
  fileprivate static let finding: Option = .init(
    "--finding", "FINGERPRINT", help: "Search for the value of this finding, in place of TEXT.")
}
