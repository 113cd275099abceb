import ResidueKit
import ResidueReporting
import Testing

/// What users stored with release 1 keeps working.
@Suite struct UpgradeTests {
  private static let stored = "\(Repository.root)/Tests/Fixtures/report-v1.json"
  private static let phrase: Bytes = "edge apart spend milk believe pencil boil city earn craft fan mercy"
  private static let chat: [String: Bytes] = ["Documents/a.json": #"{"to": "12025550123@s.whatsapp.net"}"#]

  /// The report as release 1 would have written it, with its rules and no list of custom ones.
  private func asRelease1(_ report: Report) throws -> Report {
    var old = report
    old.options = try Report(contentsOfFile: Self.stored).options
    return old
  }

  @Test func aRuleIsMarkedAsAddedUnlessRelease1HadIt() throws {
    // The stored report was written shortly before these two joined release 1.
    let known = Set(
      try Report(contentsOfFile: Self.stored).options.rules + ["identifier.expo-token", "password.totp"])
    #expect(Set(Rule.builtIn.filter { $0.origin == .release1 }.map(\.id)) == known)
  }

  @Test func aNewerRuleFailsAScanAndLeavesADiffIncomplete() throws {
    let report = try scan(["Documents/a.txt": Self.phrase])
    let comparison = report.compared(with: try asRelease1(scan([:])))
    #expect(!report.verdict.passes && comparison.verdict.exitCode == 3)
    #expect(comparison.changes.map(\.status) == ["new"] && comparison.text(as: .text).contains("refresh"))
    #expect(!report.compared(with: try scan([:])).verdict.passes)
  }

  @Test func aRenamedFindingMatchesItsBaseline() throws {
    let old = try asRelease1(scan(["Documents/a.json": #"{"to": "jane.fake@example.org"}"#]))
    let report = try scan(Self.chat)
    #expect(
      old.findings.map(\.rule) == ["contact.email"] && report.findings.map(\.rule) == ["identifier.chat"])
    let stored = try JSONReport.read(Bytes(utf8: report.text(as: .json)))
    for new in [report, stored] { #expect(new.compared(with: old).changes.map(\.status) == ["unchanged"]) }
  }

  /// Release 1 read a torn document as text, where a value has only its own name.
  @Test func aFindingInANewlyParsedDocumentMatchesItsBaseline() throws {
    var old = try asRelease1(scan(["Documents/a.json": #"x "password": "Fake-Horse-7", "a"#]))
    old.stores = nil
    let report = try scan(["Documents/a.json": #"{"user": {"password": "Fake-Horse-7", "a"#])
    #expect(
      report.findings[0].formerNames?.contains { $0.fingerprint == old.findings[0].fingerprint } == true)
    let stored = try JSONReport.read(Bytes(utf8: report.text(as: .json)))
    for new in [report, stored] { #expect(new.compared(with: old).changes.map(\.status) == ["unchanged"]) }
  }

  @Test func onePlaceOfAnUnparsedDocumentMayBecomeSeveral() throws {
    let canary = try Canary(label: "password", value: "Fake-Horse-7")
    var old = try asRelease1(
      scan(["Documents/a": "\0\0\u{1}\u{2} Fake-Horse-7 \0"]) { $0.canaries = [canary] })
    (old.stores, old.options.canaries) = (nil, ["password"])
    let event = #"{"user": {"id": "Fake-Horse-7"}, "again": "Fake-Horse-7"}"#
    let report = try scan(["Documents/a": Bytes(utf8: "\(event)\0\(event)\0")]) { $0.canaries = [canary] }
    let stored = try JSONReport.read(Bytes(utf8: report.text(as: .json)))
    for new in [report, stored] {
      #expect(new.compared(with: old).changes.map(\.status) == ["unchanged", "unchanged"])
    }
  }

  @Test func anAcceptedFingerprintOutlivesARenaming() throws {
    let old = try scan(["Documents/a.json": #"{"to": "jane.fake@example.org"}"#]).findings[0].fingerprint
    let settings = try Configuration(json: #"{"accepted": [{"fingerprint": "\#(old)", "reason": "Known"}]}"#)
    let report = try scan(Self.chat) { $0.configuration = settings }
    #expect(report.findings.map(\.accepted?.reason) == ["Known"] && report.notes.isEmpty)
    #expect(!report.text(as: .json).contains(old))
  }
}
