import Foundation
import ResidueKit
import Testing

/// The evidence is never written to, nothing goes over a network, and packaging changes nothing.
@Suite struct EvidenceSafetyTests {
  private func state(of folder: String) throws -> [String] {
    try FileManager.default.subpathsOfDirectory(atPath: folder).sorted().map { name in
      let attributes = try FileManager.default.attributesOfItem(atPath: "\(folder)/\(name)")
      let content = FileManager.default.contents(atPath: "\(folder)/\(name)")
      let changed = (attributes[.modificationDate] as? Date)?.timeIntervalSince1970
      return
        "\(name) \(changed ?? 0) \(attributes[.posixPermissions] ?? 0) \(content?.base64EncodedString() ?? "")"
    }
  }

  /// SQLite itself would fold the log into the database, and leave a `-shm` beside it.
  private func evidence() throws -> Scratch {
    let database = try SQLiteWriter(
      "PRAGMA journal_mode = WAL; CREATE TABLE a(pin); INSERT INTO a VALUES (4821)")
    return try Scratch(container: GeneratedEvidence.files().merging(database.files(at: "tmp/live.db")) { $1 })
  }

  @Test func noCommandChangesTheEvidence() throws {
    let residue = try CommandRunner()
    let evidence = try evidence()
    let before = try state(of: evidence.path)
    #expect(try residue("scan", evidence.path, "--reveal", "--html", "a.html").status == 1)
    #expect(try residue("diff", evidence.path, evidence.path).status == 0)
    #expect(try residue("extract", evidence.path, "--out", "out", "--allow-gaps").status == 0)
    #expect(try residue("apps", evidence.path).status == 0)
    #expect(
      try residue("scan", evidence.path, "--json", evidence["a.json"]).isRefusal(
        saying: "inside the evidence"))
    #expect(try state(of: evidence.path) == before)
  }

  @Test(.enabled(if: CommandRunner.isInstalled("strace")))
  func aScanOpensNoSocketAndNothingForWriting() throws {
    let residue = try CommandRunner()
    let evidence = try evidence()
    let traced = ["strace", "-f", "-qq", "-o", "calls", "-e", "trace=socket,connect,open,openat"]
    #expect(try residue.run(traced + [CommandRunner.executable, "scan", evidence.path]).status == 1)
    let calls = try residue.scratch.read("calls").string.split(separator: "\n")
    #expect(calls.contains { $0.contains("live.db-wal") })
    #expect(!calls.contains { $0.contains("socket(") || $0.contains("connect(") })
    #expect(!calls.contains { ($0.contains("O_WRONLY") || $0.contains("O_RDWR")) && !$0.contains("/dev/") })
  }

  @Test(arguments: [["tar", "-cf", "packed"], ["tar", "-czf", "packed"]])
  func packagingAndWorkersChangeNothing(packing: [String]) throws {
    let residue = try CommandRunner()
    let evidence = try evidence()
    try #require(residue.run(packing + ["-C", evidence.path, "."]).status == 0)
    let folder = try residue("scan", evidence.path, "--jobs", "1", "--json", "-").report()
    let archive = try residue("scan", "packed", "--jobs", "3", "--json", "-").report()
    #expect(folder.findings.count > 100)
    #expect(archive.findings == folder.findings)
    #expect(archive.coverage == folder.coverage)
  }

  @Test(arguments: ["live.db-wal", "live.db-journal", "fsCachedData/a"])
  func noReportTakesTheNameOfACompanion(name: String) throws {
    let residue = try CommandRunner()
    let evidence = try evidence()
    let before = try state(of: evidence.path)
    let database = evidence["tmp/live.db"]
    let output = evidence["tmp/\(name)"]
    #expect(try residue("scan", database, "--json", output).isRefusal(saying: "inside the evidence"))
    let clean = CommandRunner.sample("clean")
    #expect(
      try residue("scan", clean, "--keychain", database, "--html", output).isRefusal(
        saying: "inside the evidence"))
    #expect(try state(of: evidence.path) == before)
  }

  @Test func readingKeepsAccessTimes() throws {
    let residue = try CommandRunner()
    let evidence = try Scratch(container: ["tmp/a.txt": "hello"])
    let paths = [evidence["tmp"], evidence["tmp/a.txt"]]
    for path in paths {
      utimes(path, [timeval(tv_sec: 1000, tv_usec: 0), timeval(tv_sec: 2000, tv_usec: 0)])
    }
    #expect(try residue("scan", evidence.path).status == 0)
    #expect(try residue("diff", paths[1], paths[1]).status == 0)
    for path in paths {
      #expect(
        try URL(fileURLWithPath: path).resourceValues(forKeys: [.contentAccessDateKey]).contentAccessDate
          == Date(timeIntervalSince1970: 1000))
    }
  }
}
