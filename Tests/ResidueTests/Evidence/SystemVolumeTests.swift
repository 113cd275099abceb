import ResidueKit
import Testing

@Suite struct SystemVolumeTests {
  private static let leak: Bytes = #"{"password": "Fake-Horse-77!"}"#
  private static let uuid = "11111111-2222-4333-8444-555555555555"

  private func scan(_ paths: [String], _ adjust: (inout Scan) -> Void = { _ in }) throws -> Report {
    let scratch = try Scratch()
    for path in paths { try scratch.write("phone/\(path)", path.hasSuffix(".json") ? Self.leak : "plain") }
    var scan = Scan(path: scratch["phone"])
    adjust(&scan)
    return try withExtendedLifetime(scratch) { try scan.run() }
  }

  private func leaks(in report: Report) -> Set<String> {
    Set(report.findings.flatMap { $0.occurrences.map(\.path) })
  }

  @Test(arguments: [("", "private/var/"), ("Dump/", "Dump/var/"), ("filesystem1/", "filesystem2/")])
  func itIsLeftOutUnlessAskedFor(root: String, data: String) throws {
    let volume = ["System/Library", "usr", "bin", "sbin", "Library", "Applications/Setup.app", "Developer"]
      .map {
        "\(root)\($0)/a.json"
      }
    let written = ["\(data)mobile/Library/b.json", "\(data)Library/c.json", "\(root)cores/d.json"]
    let report = try scan(volume + written)
    #expect(leaks(in: report) == Set(written))
    #expect(report.notes.contains { $0.contains("Files skipped: 7") && $0.contains("--system-volume") })
    let whole = try scan(volume + written) { $0.options.readsSystemVolume = true }
    #expect(leaks(in: whole) == Set(volume + written))
    #expect(!whole.notes.contains { $0.contains("--system-volume") })
  }

  @Test(arguments: [
    ["Library/a.json", "System/Library/b.json", "Documents/c"],
    ["Library/Preferences/a.json", "System/Library/b.json"],
    ["mobile/Library/a.json", "Library/b.json", "System/Library/c.json"],
    ["\(uuid)/data/Library/a.json", "\(uuid)/data/System/Library/b.json", "\(uuid)/data/private/var/c"],
    ["HomeDomain/Library/a.json", "HomeDomain/System/Library/b.json"],
    ["private/var/a", "System/Library/b", "Applications/\(uuid)/Library/a.json"],
    ["private/var/a", "System/Library/b", "Applications/com.example.bank/Library/a.json"],
    ["private/var/a", "System/Library/b", "System/Volumes/Data/a.json"],
    ["Library/Preferences/a.json", "private/var/tmp/b"],
    ["Library/Preferences/a.json", "Documents/b", "var/mobile/c", "System/Library/d"],
  ])
  func nothingIsLeftOutOfAContainerASimulatorOrABackup(paths: [String]) throws {
    #expect(leaks(in: try scan(paths)).count == paths.count { $0.hasSuffix(".json") })
  }

  @Test func aBundleOnItIsReadWhenItsAppIsAskedFor() throws {
    let scratch = try Scratch()
    for path in ["private/var/mobile/Library/a", "System/Library/b"] { try scratch.write(path, "plain") }
    try scratch.write(
      "Applications/Tweak.app/Info.plist", binaryPlist(["CFBundleIdentifier": "com.example.tweak"]))
    try scratch.write("Applications/Tweak.app/a.json", Self.leak)
    var scan = Scan(path: scratch.path)
    #expect(try scan.run().apps.isEmpty)
    #expect(try scan.run().findings.isEmpty)
    scan.options.apps = ["com.example.tweak"]
    #expect(try leaks(in: scan.run()) == ["Tweak.app/a.json"])
  }

  @Test func aFindingOnItIsFixedOnlyIfItWasRead() throws {
    let data = "filesystem2/mobile/Library/b"
    let clean = "filesystem1/System/Library/c"
    var old = try scan([data, clean, "filesystem1/usr/a.json"]) { $0.options.readsSystemVolume = true }
    func status(_ paths: [String], reading: Bool) throws -> [String] {
      try scan(paths) { $0.options.readsSystemVolume = reading }.compared(with: old).changes.map(\.status)
    }
    #expect(try status([data, clean], reading: true) == ["fixed"])
    #expect(try status([data, clean], reading: false) == ["unverified"])
    #expect(try status([data], reading: true) == ["unverified"])
    // Release 1.2 read the volume and did not record where it lay.
    old.coverage.$systemVolumeRoots = Printable(nil)
    #expect(try status([data, clean], reading: false) == ["unverified"])
  }
}
