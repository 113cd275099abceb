import Foundation
import ResidueModel
import Testing

/// `logout --fresh`, for data that no rule knows.
@Suite struct KeptContentsTests {
  private typealias Files = [String: Bytes]

  private static let token = "FAKEk7Qx2mPz9LwR4vTn8bYc3HdJ6sGe"
  private static let preferences = "Library/Preferences/com.example.bank.plist"
  private let residue: CommandRunner

  init() throws { residue = try CommandRunner() }

  private static func noise(_ seed: Int) -> Bytes {
    Bytes(utf8: String(repeating: "\u{1}fake \(seed)\u{2}", count: 60))
  }

  private static func database(_ sql: String) throws -> Files {
    try SQLiteWriter(sql).files(at: "Documents/store.sqlite").reduce(into: [:]) { $0[$1.0] = $1.1 }
  }

  private static func defaults(_ values: [String: Any]) throws -> Files {
    [
      preferences: Bytes(
        try PropertyListSerialization.data(fromPropertyList: values, format: .binary, options: 0))
    ]
  }

  private func source(_ files: Files, install: String = UUID().uuidString) throws -> String {
    let name = "\(UUID().uuidString)/\(install)"
    try residue.scratch.write(
      "\(name)/.com.apple.mobile_container_manager.metadata.plist",
      binaryPlist(["MCMMetadataIdentifier": "com.example.bank"]))
    try residue.scratch.write("\(name)/Library/Caches/own.txt", text: "The app's own file")
    for (path, bytes) in files { try residue.scratch.write("\(name)/\(path)", bytes) }
    return name
  }

  /// The signed-in app also has a token, which the logout removes. `after` defaults to all the rest.
  private func logout(fresh: Files = [:], before: Files, after: Files? = nil, _ options: String...) throws
    -> CommandRunner.Outcome
  {
    let install = UUID().uuidString
    let session = ["Library/session.json": Bytes(utf8: #"{"access_token": "\#(Self.token)"}"#)]
    return try residue.run(
      [
        CommandRunner.executable, "logout", source(before.merging(session) { $1 }, install: install),
        source(after ?? before, install: install), "--fresh", source(fresh), "--json", "-",
      ] + options)
  }

  private func places(_ outcome: CommandRunner.Outcome) throws -> [String] {
    try outcome.report().findings.filter { $0.ruleID == .keptData }.map {
      [$0.occurrences[0].path, $0.occurrences[0].location].filter { !$0.isEmpty }.joined(separator: " › ")
    }
  }

  @Test func aKeptFileAsksForAReviewEvenUnderAnotherName() throws {
    let outcome = try logout(
      before: ["Documents/voice.m4a": Self.noise(1)], after: ["tmp/old.bak": Self.noise(1)])
    #expect(outcome.status == 3)
    #expect(try places(outcome) == ["tmp/old.bak"])
    let report = try outcome.report()
    #expect(report.findings[0].needsReview)
    #expect(report.findings[0].fix == ["Delete this data at sign-out."])
    #expect(report.title?.hasSuffix("after logout") == true)
    #expect(report.artifacts.allSatisfy { $0.path != "tmp/old.bak" || $0.sha256 == nil })
    #expect(
      try logout(before: ["Documents/a.m4a": Self.noise(1)], after: ["Documents/a.m4a": Self.noise(2)]).status
        == 0)
  }

  @Test func aFolderIsOneFindingWithTheSameFingerprintInEveryInstall() throws {
    let runs = try [1, 30].map { count in
      let files = (0..<count).map {
        ("Documents/media/\(UUID().uuidString)/IMG_\(1000 + $0).dat", Self.noise($0))
      }
      return try logout(before: Dictionary(uniqueKeysWithValues: files)).report().findings
    }
    #expect(runs.map { $0.map(\.occurrenceCount) } == [[1], [30]])
    #expect(runs[0].map(\.fingerprint) == runs[1].map(\.fingerprint))
  }

  @Test func moreFilesInAShardedCacheAreNoGrowth() throws {
    func cache(_ shards: String...) -> Files {
      Dictionary(
        uniqueKeysWithValues: shards.enumerated().map {
          ("Library/Caches/images/\($1)/\(UUID().uuidString)", Self.noise($0))
        })
    }
    try residue.scratch.write("base.json", text: logout(before: cache("a3")).output)
    #expect(try logout(before: cache("0f", "be", "77"), "--baseline", "base.json").status == 0)
  }

  @Test func eachFreshFileExplainsOneWithAGeneratedName() throws {
    func cache(_ seeds: Int...) -> Files {
      Dictionary(
        uniqueKeysWithValues: seeds.map { ("Library/Caches/\(UUID().uuidString).dat", Self.noise($0)) })
    }
    #expect(try logout(fresh: cache(1), before: cache(2)).status == 0)
    #expect(
      try logout(fresh: cache(1), before: cache(1, 2, 3)).report().findings.map(\.occurrenceCount) == [2])
  }

  @Test func rowsCountWhateverElseChanged() throws {
    let table = "CREATE TABLE basket(sku, shown);"
    let rows = table + "INSERT INTO basket VALUES ('fake-tea', 1), ('fake-rice', 1);"
    let changed = rows + "UPDATE basket SET shown = 0; DELETE FROM basket WHERE sku = 'fake-rice';"
    let outcome = try logout(
      fresh: Self.database(table), before: Self.database(rows), after: Self.database(changed))
    #expect(try places(outcome) == ["Documents/store.sqlite › basket"])
    #expect(try logout(before: Self.database(table)).status == 0)
  }

  @Test func seededRowsMayHaveOtherIDs() throws {
    func seeded(_ names: String...) throws -> Files {
      let rows = names.map { "('\(UUID().uuidString)', '\($0)')" }.joined(separator: ",")
      return try Self.database("CREATE TABLE shelves(id, kind); INSERT INTO shelves VALUES \(rows)")
    }
    #expect(try logout(fresh: seeded("inbox", "trash"), before: seeded("inbox", "trash")).status == 0)
    #expect(try logout(fresh: seeded("inbox", "trash"), before: seeded("inbox", "fake")).status == 3)
  }

  @Test func aKeyIsNamedByTheFirstStepThatTheFreshInstallLacks() throws {
    func state(_ json: String) -> Files { ["Documents/state.json": Bytes(utf8: json)] }
    let outcome = try logout(
      fresh: state(#"{"shop": {"theme": "dark", "orders": []}}"#),
      before: state(#"{"screen": "cart", "shop": {"theme": "light", "orders": [{"sku": "fake-tea"}]}}"#),
      after: state(#"{"shop": {"orders": [{"sku": "fake-tea"}], "theme": "light"}}"#))
    #expect(try places(outcome) == ["Documents/state.json › shop › orders"])
    #expect(!outcome.output.contains("fake-tea"))
  }

  @Test func housekeepingPasses() throws {
    var files = try Self.defaults([
      "seenTour": true, "launches": 12, "lastSync": Date(), "syncedAt": 1_778_260_795, "lastVersion": "4.2.1",
      "installId": UUID().uuidString, "AppleLanguages": ["en"], "draft": "",
    ])
    for path in [
      "Library/Caches/com.example.bank/com.apple.metal/functions.data", "StoreKit/receipt",
      "Documents/a.realm.lock",
    ] { files[path] = Self.noise(1) }
    files["Documents/empty.txt"] = Bytes()
    files["Library/Caches/io.sentry/INSTALLATION"] = Bytes(utf8: UUID().uuidString)
    #expect(try logout(before: files).status == 0)
    let outcome = try logout(before: Self.defaults(["openBasket": UUID().uuidString, "launches": 12]))
    #expect(try places(outcome) == ["\(Self.preferences) › openBasket"])
  }

  @Test func aSurvivorIsNotRepeatedAndItsValueIsMasked() throws {
    var files = try Self.defaults(["access_token": Self.token])
    files["tmp/login.json"] = Bytes(utf8: #"{"access_token": "\#(Self.token)", "token_type": "Bearer"}"#)
    files["Documents/\(Self.token)/photo.dat"] = Self.noise(1)
    let outcome = try logout(before: files)
    #expect(try places(outcome) == ["Documents/‹redacted›/photo.dat"])
    #expect(outcome.status == 1)
    #expect(!outcome.output.contains(Self.token))
    #expect(
      try outcome.report().findings.allSatisfy {
        $0.title.hasSuffix("after logout") && $0.fix[0].hasPrefix("Delete this data at sign-out")
      })
  }

  @Test func anEntryOrABaselineSettlesIt() throws {
    let tiles = ["Documents/tiles/north.dat": Self.noise(1)]
    try residue.scratch.write("base.json", text: logout(before: tiles).output)
    #expect(try logout(before: tiles, "--baseline", "base.json").status == 0)
    let more = tiles.merging(["Documents/tiles/passport.dat": Self.noise(2)]) { $1 }
    #expect(try logout(before: more, "--baseline", "base.json").status == 3)
    for (flag, status) in [(false, Int32(3)), (true, 0)] {
      try residue.scratch.write(
        "residue.json",
        text:
          #"{"accepted": [{"rule": "logout.kept", "path": "Documents/tiles/*", "reason": "Public", "afterLogout": \#(flag)}]}"#
      )
      #expect(try logout(before: tiles).status == status)
    }
  }

  @Test func theReportSaysWhatLimitsIt() throws {
    let signedIn = try source(Self.defaults(["access_token": Self.token]))
    let notes = try residue("logout", signedIn, source([:]), "--json", "-").report().notes.joined()
    #expect(notes.contains("--fresh"))
    #expect(notes.contains("another install"))
    let plain = try logout(before: [:]).report().notes.joined()
    #expect(!plain.contains("--fresh"))
    #expect(!plain.contains("another install"))
  }
}
