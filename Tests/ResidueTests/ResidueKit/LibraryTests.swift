import ResidueKit
import Testing

@Suite struct LibraryTests {
  private struct TicketCarver: Carver {
    static let unsigned = FactKind(
      id: "tickets.unsigned", title: "Unsigned tickets", severity: .low, why: "They can be edited.",
      fix: "Sign them.")

    let descriptor = CarverDescriptor(
      kind: StoreKind(
        id: "tickets", title: "Tickets", advice: StoreAdvice(place: "a ticket", fix: "Leave it out.")),
      claims: [.magic("TCKT")], facts: [unsigned])

    func carve(_ file: Artifact, into sink: RecordSink) throws {
      sink.report(Self.unsigned)
      let holder = Tree.map([("name", .text("password")), ("value", .text("Fake-Horse7"))])
      try sink.emit(Record(fields: [Field("holders", tree: .list([holder]))]))
    }
  }

  @Test func aCarverBringsTreesFactsAndAdvice() throws {
    let findings = try scan(["a": "TCKT"]) { $0.carvers = [TicketCarver()] }.findings
    #expect(findings.map(\.title) == ["Password in a ticket", "Unsigned tickets"])
    #expect(findings[0].fix[0] == "Leave it out.")
    #expect(findings[0].occurrences[0].location == "holders[0] › password")
  }

  @Test func aConfigurationIsLoadedWhole() throws {
    let settings = try Scratch()
    let app = try Scratch(container: ["a.txt": "fake-canary"])
    try settings.write("typed.env", "a=fake-canary")
    let file = try settings.write("residue.json", #"{"canaryFile": "typed.env", "failOn": "critical"}"#)
    let report = try Residue.Scan(path: app.path, configurationFile: file).run()
    #expect(report.findings.map(\.canary) == ["a"])
    #expect(report.verdict.passes)
    withExtendedLifetime((settings, app)) {}
  }

  @Test(arguments: [
    ("--json", ReportFormat.json), ("--sarif", .sarif), ("--junit", .junit), ("--html", .html),
  ])
  func aComparisonIsWrittenAsTheCommandWritesIt(option: String, format: ReportFormat) throws {
    let residue = try CommandRunner()
    let reports = try ["leaky-v1", "leaky-v2"].map { name in
      try residue("scan", CommandRunner.sample(name), "--no-ocr", "--json", name + ".json")
      return try Report(contentsOfFile: residue.scratch[name + ".json"])
    }
    let comparison = reports[1].compared(with: reports[0])
    let outcome = try residue("diff", "leaky-v1.json", "leaky-v2.json", option, "-")
    #expect(comparison.text(as: format) == outcome.output)
    #expect(comparison.verdict.exitCode == outcome.status)
    #expect(comparison.changes.contains { $0.status == "fixed" })
  }

  @Test func aCancelledScanGivesNoReport() throws {
    #expect(throws: CancellationError.self) { try scan(["a.txt": "idle"]) { $0.isCancelled = { true } } }
  }
}
