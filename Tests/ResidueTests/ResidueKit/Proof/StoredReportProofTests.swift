import Foundation
import ResidueKit
import ResidueReporting
import Testing

/// `show` and `search --finding` with the report that lists the finding.
@Suite struct StoredReportProofTests {
  /// Records the names of the files that a scan has handed to it.
  private final class Witness: Carver, @unchecked Sendable {
    let descriptor = CarverDescriptor(id: "witness", claims: [.path("*.seen")])
    private let lock = NSLock()
    private var count = 0

    var files: Int { lock.withLock { count } }

    func carve(_ file: Artifact, into sink: RecordSink) throws { lock.withLock { count += 1 } }
  }

  private func show(_ rule: String, in files: [String: Bytes]) throws -> (
    whole: String, narrow: String, others: Int
  ) {
    let container = try Scratch(container: files.merging(["tmp/a.seen": "plain"]) { own, _ in own })
    defer { withExtendedLifetime(container) {} }
    var scan = Scan(path: container.path)
    let report = try scan.run()
    let fingerprint = try #require(report.findings.first { $0.rule == rule }).fingerprint
    let whole = try scan.show(fingerprint: fingerprint).text(style: TerminalStyle(color: false, width: 100))
    let witness = Witness()
    scan.carvers = [witness]
    let narrow = try scan.show(fingerprint: String(fingerprint.prefix(8)), listedIn: report).text(
      style: TerminalStyle(color: false, width: 100))
    return (whole, narrow, witness.files)
  }

  @Test func onlyTheFindingsFilesAreRead() throws {
    let database = try SQLiteWriter(
      "CREATE TABLE login(user_id, password); INSERT INTO login VALUES(7, 'Fake-Horse-77!');")
    let shown = try show("password.plain", in: database.files(at: "Documents/a.sqlite"))
    #expect(shown.narrow == shown.whole)
    #expect(shown.narrow.contains("user_id"))
    #expect(shown.others == 0)
  }

  @Test func aValueFromAnotherFileStaysMaskedInThePlace() throws {
    let shown = try show(
      "password.plain",
      in: [
        "Documents/user.json": #"{"userId": "marlowq"}"#,
        "Documents/marlowq/a.json": #"{"password": "Fake-Horse-77!"}"#,
      ])
    #expect(shown.narrow == shown.whole)
    #expect(!shown.narrow.contains("marlowq"))
  }

  @Test(arguments: ["Fake Quinby 4 Ever", "Quinby-Garden-42", "correct_Quinby_secret"])
  func aValueFromAnotherFileIsNotPrintedAsANeighboursKey(password: String) throws {
    let shown = try show(
      "financial.card",
      in: [
        "Documents/a.json": Bytes(utf8: #"{"password": "\#(password)"}"#),
        "Documents/b.json": Bytes(utf8: #"{"card": "4539148803436467", "plan": 1, "\#(password)": true}"#),
      ])
    #expect(shown.narrow.contains("card"))
    #expect(shown.narrow.contains("plan"))
    #expect(!shown.narrow.contains("Quinby"))
  }

  @Test func aFindingWhoseKeyLiesInAnotherFileIsStillShown() throws {
    let shown = try show(
      "crypto.key-exposed",
      in: [
        "Documents/a.bin": try #require(KeySearchTests.ciphertexts["aes-gcm"]),
        "Library/Preferences/com.example.bank.plist": try binaryPlist(["k": KeySearchTests.passphrase]),
      ])
    #expect(shown.narrow == shown.whole)
  }

  @Test func theCommandsTakeAReport() throws {
    let residue = try CommandRunner()
    try residue.scratch.write(
      "app/Documents/a.json", #"{"password": "Fake-Horse-77!", "note": "Fake-Canary-1"}"#)
    try residue.scratch.write("app/tmp/copy.txt", "it was Fake-Horse-77! then")
    try residue("scan", "app", "--canary", "typed=Fake-Canary-1", "--json", "report.json")
    let report = try JSONReport.read(residue.scratch.read("report.json"))
    let password = try #require(report.findings.first { $0.rule == "password.plain" }).fingerprint
    let canary = try #require(report.findings.first { $0.rule == "canary" }).fingerprint
    let places = try residue("search", "app", "--finding", password, "--report", "report.json")
    #expect(places.status == 1)
    #expect(places.output.contains("tmp/copy.txt"))
    #expect(
      try residue("show", "app", "00000000", "--report", "report.json").isRefusal(saying: "fingerprint"))
    #expect(try residue("show", "app", canary, "--report", "report.json").isRefusal(saying: "canaries"))
    #expect(try residue("search", "app", "text", "--report", "report.json").isRefusal(saying: "--finding"))
    let overwriting = try residue(
      "search", "app", "--finding", password, "--report", "report.json", "--json", "report.json")
    #expect(overwriting.isRefusal(saying: "overwrite"))
  }

  @Test func aSearchLearnsTheValuesThatTheReportHadNoRoomFor() throws {
    let passwords = (100..<160).map { "Fake-Horse-\($0)!" }
    var files = ["tmp/copy.txt": Bytes(utf8: passwords.joined(separator: "\n"))]
    for (number, password) in passwords.enumerated() {
      files["Documents/\(1000 + number).json"] = Bytes(utf8: #"{"password": "\#(password)"}"#)
    }
    let container = try Scratch(container: files)
    defer { withExtendedLifetime(container) {} }
    let scan = Scan(path: container.path)
    let report = try scan.run()
    let finding = try #require(report.findings.first { $0.rule == "password.plain" })
    #expect(finding.occurrences.count < finding.occurrenceCount)
    #expect(
      try scan.search(valuesOf: finding.fingerprint, listedIn: report).json
        == scan.search(valuesOf: finding.fingerprint).json)
  }

  @Test func aSearchSaysWhatItLeftOutAndFollowsTheReportOntoTheSystemVolume() throws {
    let residue = try CommandRunner()
    try residue.scratch.write("phone/private/var/mobile/a", "plain")
    try residue.scratch.write("phone/System/Library/a.json", #"{"password": "Fake-Horse-77!"}"#)
    let unread = try residue("search", "phone", "Fake-Horse-77!")
    #expect(unread.status == 0)
    #expect(unread.output.contains("--system-volume"))
    try residue("scan", "phone", "--system-volume", "--json", "report.json")
    let fingerprint = try #require(JSONReport.read(residue.scratch.read("report.json")).findings.first)
      .fingerprint
    #expect(try residue("search", "phone", "--finding", fingerprint, "--report", "report.json").status == 1)
    try residue.scratch.write("phone/System/Library/a.json", "{}")
    #expect(
      try residue("show", "phone", fingerprint, "--report", "report.json").isRefusal(
        saying: "does not hold it"))
  }
}
