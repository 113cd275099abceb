import ResidueModel
import Testing

@testable import ResidueReporting

struct MissingPartsTests {
  /// A name that starts with `=` is given with `--part`. Any other is the source's.
  private func part(_ name: String, _ findings: [Finding] = [], version: String = Tool().version) -> Report {
    Bank.report(findings) {
      if name.hasPrefix("=") { $0.source.part = String(name.dropFirst()) } else { $0.source.name = name }
      $0.tool.version = version
    }
  }

  private func run(_ names: [String], version: String = Tool().version) -> Report {
    ReportMerge.merge(names.map { part($0, version: version) })
  }

  private static let cases: [([String], [String], [String])] = [
    (["SignIn", "Chat", "Checkout"], ["Checkout", "SignIn"], ["Chat"]),
    (["SignIn", "Chat"], ["SignIn", "Profile"], ["Chat"]),
    (["Onboarding", "Checkout"], ["Biometrics", "Settings"], ["Onboarding", "Checkout"]),
    (["SignIn", "Chat"], ["SignIn", "SignIn"], ["Chat"]),
    (["SignIn", "Chat"], ["Chat", "Profile", "SignIn"], []),
    (["SignIn", "Chat"], ["=SignIn", "=Chat"], []),
    (["shard-1", "shard-2"], ["shard-1", "shard-3"], ["shard-2"]),
    (["pulled", "pulled", "pulled"], ["pulled"], ["pulled", "pulled"]),
    (["main"], ["branch"], []), (["main"], ["=SignIn", "=Chat"], []), (["=Chat"], ["container"], []),
    (["=Chat"], ["=SignIn"], ["Chat"]),
    (["=step-10", "=step-11"], ["=step-10", "=step-12"], ["step-11"]),
    (["=Pay ‹redacted›", "=Chat"], ["=Pay invoice", "=Chat"], []),
    (
      ["Chat 2026-03-01 10.15", "Pay 2026-03-01 10.16"], ["Pay 2026-04-02 09.01", "Chat 2026-04-02 09.00"], []
    ),
    (["Chat 2026-03-01", "Pay 2026-03-01"], ["Pay 2026-04-02", "Pay 2026-04-03"], ["Chat 2026-03-01"]),
    (
      ["52AA5308-0D72-4810-98EE-DCB31AFB1B8F", "Chat"], ["9D1E5C52-7A1B-4C3D-8E2F-0A1B2C3D4E5F", "Chat"], []
    ),
    (["SignIn", "Chat"], ["SignIn", "9D1E5C52-7A1B-4C3D-8E2F-0A1B2C3D4E5F"], ["Chat"]),
  ]

  @Test(arguments: cases) func partsArePairedByName(old: [String], new: [String], missing: [String]) {
    let diff = ReportDiff(old: run(old), new: run(new))
    #expect(diff.missingParts == missing)
    #expect(diff.partsNotInRun.sources.wrappedValue.map(\.partName) == missing)
    #expect(Verdict(diff).exitCode == (missing.isEmpty ? 0 : 3))
  }

  @Test(arguments: [("pulled.", 6), ("tmp.", 10), ("app-", 8)])
  func temporaryFoldersAreCounted(prefix: String, length: Int) {
    var random = SeededRandom(34)
    let alphabet = Array("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")
    func name() -> String {
      let ending: [Character] = (0..<length).compactMap { _ in alphabet.randomElement(using: &random) }
      return prefix + String(ending)
    }
    func folders(_ count: Int) -> Report { run((0..<count).map { _ in name() }) }
    for _ in 0..<100 {
      #expect(ReportDiff(old: folders(3), new: folders(3)).missingParts == [])
      #expect(ReportDiff(old: folders(3), new: folders(2)).missingParts.count == 1)
    }
  }

  @Test func theShardsOfAnEarlierReleaseAreOnlyCounted() {
    var old = run(["a", "b"], version: "1.2.0")
    old.findings = [Bank.finding()]
    #expect(ReportDiff(old: old, new: run(["=SignIn", "c"])).changes.map(\.status) == [.fixed])
    #expect(ReportDiff(old: old, new: run(["c"])).changes.map(\.status) == [.unverified])
  }

  @Test func aFindingOfAMissingPartIsNeverFixed() {
    let own = Bank.finding(location: "chat")
    let shared = Bank.finding(location: "both")
    let other = Bank.finding(location: "signIn")
    let old = ReportMerge.merge([part("=SignIn", [shared, other]), part("=Chat", [own, shared])])
    var new = run(["=SignIn"])
    let diff = ReportDiff(old: old, new: new)
    #expect(diff.changes(withStatus: .fixed).map(\.finding.seenIn) == [["SignIn"]])
    #expect(diff.changes(withStatus: .unverified).count == 2)
    #expect(Verdict(diff).summary.contains("lacks the part “Chat”"))
    #expect(JUnitReport.render(new, diff: diff).contains("name=\"The part “Chat” ran\" time=\"0\"><error"))
    #expect(SARIFReport.render(new, diff: diff).contains("The part “Chat” ran"))
    new.options.allowGaps = true
    let excused = ReportDiff(old: old, new: new)
    #expect(Verdict(excused).exitCode == 0)
    #expect(excused.changes(withStatus: .unverified).count == 2)
  }

  @Test func anyOfThePartsThatShareANameMayBeTheMissingOne() {
    let old = ReportMerge.merge([part("pulled", [Bank.finding()]), part("pulled"), part("pulled")])
    let diff = ReportDiff(old: old, new: run(["pulled", "pulled"]))
    #expect(diff.changes.map(\.status) == [.unverified])
    #expect(Verdict(diff).summary.contains("1 of the 3 parts named “pulled”"))
  }

  @Test func severalBaselinesExpectEachPartOnce() {
    let baseline = ReportMerge.baseline(of: [
      run(["whole"]), run(["=SignIn", "=Chat"]), run(["=SignIn", "=Pay"]),
    ])
    #expect(ReportDiff(old: baseline, new: run(["=SignIn", "=Chat", "=Pay"])).missingParts == [])
    #expect(ReportDiff(old: baseline, new: run(["=SignIn", "=Chat"])).missingParts == ["Pay"])
    let plain = ReportMerge.baseline(of: [part("monday", [Bank.finding()]), part("tuesday")])
    #expect(ReportDiff(old: plain, new: part("friday")).changes.map(\.status) == [.fixed])
  }

  @Test func aMergeOfMergesKeepsTheOrderOfItsParts() {
    let parts = ["=SignIn", "=Chat", "=Pay"].map { part($0, [Bank.finding()]) }
    let merged = ReportMerge.merge([
      ReportMerge.merge([part("=Launch"), parts[0]]), ReportMerge.merge([parts[1], parts[2]]),
    ])
    #expect(merged.findings.map(\.seenIn) == [["SignIn", "Chat", "Pay"]])
  }

  @Test func aCanaryIsUntypedOnlyIfEveryCaptureLacksIt() {
    func captured(lacking: [String]) -> Report { Bank.report { $0.canariesNotInCapture = lacking } }
    func isSkipped(_ parts: Report...) -> Bool {
      JUnitReport.render(ReportMerge.merge(parts)).contains("is not on disk\" time=\"0\"><skipped")
    }
    let lacking = captured(lacking: ["password"])
    let holding = captured(lacking: [])
    #expect(isSkipped(lacking))
    #expect(isSkipped(Bank.report(), lacking, lacking))
    #expect(!isSkipped(Bank.report()))
    #expect(!isSkipped(lacking, holding))
    #expect(!isSkipped(ReportMerge.merge([holding, Bank.report()]), lacking))
    #expect(HTMLReport.render(lacking).contains("may not have typed them: password"))
  }
}
