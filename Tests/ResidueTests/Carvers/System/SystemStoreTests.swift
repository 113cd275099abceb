import Foundation
import ParserHarness
import ResidueFormats
import ResidueKit
import ResidueReporting
import Testing

@Suite struct SystemStoreTests {
  private static let app = "com.example.bank"
  private static let other = "com.example.other"
  private static let folder = "0A1B2C3D-1111-4222-8333-944455566677"
  private static let data = "mobile/Containers/Data/Application/\(folder)"
  private static let token = "access_token=FAKEq8Zr2LmX7vTn4KpW9sYd"

  /// Scans a phone with the app, its bundle and these files below `private/var`.
  private func phone(
    _ files: [String: Bytes], info: [String: Any] = [:], isNamed: Bool = true,
    _ adjust: (inout Scan) throws -> Void = { $0.options.apps = [app] }
  ) throws -> Report {
    let scratch = try Scratch()
    var files = files
    files["containers/Bundle/Application/\(Self.folder)/Bank.app/Info.plist"] = try binaryPlist(
      info.merging(["CFBundleIdentifier": Self.app]) { $1 })
    if isNamed {
      files[Self.data + "/.com.apple.mobile_container_manager.metadata.plist"] = try binaryPlist([
        "MCMMetadataIdentifier": Self.app
      ])
    }
    for (path, bytes) in files { try scratch.write("private/var/" + path, bytes) }
    var scan = Scan(path: scratch.path)
    try adjust(&scan)
    return try withExtendedLifetime(scratch) { try scan.run() }
  }

  /// Each store with `text` in a record of `app`.
  private static func stores(of app: String, text: String) throws -> [String: [String: Bytes]] {
    let knowledge = try SQLiteWriter(
      """
      CREATE TABLE ZSTRUCTUREDMETADATA(Z_PK INTEGER PRIMARY KEY, ZTITLE); INSERT INTO ZSTRUCTUREDMETADATA VALUES(5, '\(text)');
      CREATE TABLE ZOBJECT(Z_PK INTEGER PRIMARY KEY, ZSOURCE, ZSTRUCTUREDMETADATA); INSERT INTO ZOBJECT VALUES(1, 9, 5);
      CREATE TABLE ZSOURCE(Z_PK INTEGER PRIMARY KEY, ZBUNDLEID); INSERT INTO ZSOURCE VALUES(9, '\(app)');
      """)
    let bundle = app == Self.app ? "Bank" : "Other"
    let executable =
      "/private/var/containers/Bundle/Application/FFFFFFFF-1111-4222-8333-944455566677/\(bundle).app/\(bundle)"
    return [
      "notification": [
        "mobile/Library/UserNotifications/Library.plist": try keyedArchive([app: "F00"]),
        "mobile/Library/UserNotifications/F00/PendingNotifications.plist": try keyedArchive([["body": text]]),
      ],
      "notification staged": [
        "mobile/Library/UserNotifications/Library.plist": try keyedArchive([app: "F00"]),
        "mobile/Library/UserNotifications/F00/staging/DeliveredNotificationsAbCdEf": try keyedArchive([
          ["body": text]
        ]),
      ],
      "biome history": [
        "mobile/Library/DuetExpertCenter/streams/userNotificationEvents/local/1": BiomeWriter.stream(
          [BiomeWriter.event([1: BiomeWriter.event([5: text, 8: app]).string])], version: 2)
      ],
      "biome": [
        "mobile/Library/Biome/streams/public/Notification/local/1": BiomeWriter.stream(
          [BiomeWriter.event([9: text, 14: app])], version: 1),
        "mobile/Library/Biome/streams/restricted/App.Intent/local/2": BiomeWriter.stream(
          ["\u{12}\u{1}x", BiomeWriter.event([2: app, 4: text])], version: 2),
      ],
      "knowledge": knowledge.files(at: "mobile/Library/CoreDuet/Knowledge/knowledgeC.db"),
      "crash-report": [
        "mobile/Library/Logs/CrashReporter/a.ips": Bytes(
          utf8: "{\"bundleID\":\"\(app)\"}\n{\"asi\": \"\(text)\"}")
      ],
      "transfer": [
        "mobile/Library/com.apple.nsurlsessiond/\(HashFunction.sha1.hash(Bytes(utf8: app)).hex.uppercased())/B/tasks.plist":
          try binaryPlist(["body": text])
      ],
      "log": [
        "db/diagnostics/Persist/1.tracev3": UnifiedLogWriter.log([(0x11, text), (0x22, "idle")]),
        "db/uuidtext/11/" + String(repeating: "1", count: 30): UnifiedLogWriter.strings(
          format: "%{public}s", executable: executable),
      ],
    ]
  }

  @Test(arguments: [
    "notification", "notification staged", "biome", "biome history", "knowledge", "crash-report", "transfer",
    "log",
  ])
  func aRecordGoesToTheAppThatItNames(carver: String) throws {
    func files(_ app: String, _ text: String = Self.token) throws -> [String: Bytes] {
      try #require(Self.stores(of: app, text: text)[carver])
    }
    let own = try phone(files(Self.app))
    #expect(
      Set(own.findings.map { [$0.rule, $0.app, $0.carver] }) == [
        ["token.access", Self.app, String(carver.prefix { $0 != " " })]
      ])
    #expect(own.coverage.gaps.isEmpty)
    #expect(
      try phone(files(Self.app)) { _ in }.findings.map(\.fingerprint) == own.findings.map(\.fingerprint))

    #expect(try phone(files(Self.other)).findings.isEmpty)
    let searched = try phone(files(Self.other, Self.token + " fake-typed-value")) {
      $0.options.apps = [Self.app]
      $0.canaries = [try Canary(label: "typed", value: "fake-typed-value")]
    }
    #expect(Set(searched.findings.map(\.rule)) == ["canary"])
    #expect(!searched.findings.contains { $0.app == Self.app })

    let mended = try phone(files(Self.app, "nothing"))
    #expect(Set(ReportDiff(old: own, new: mended).changes.map(\.status)) == [.fixed])
    #expect(Set(ReportDiff(old: own, new: try scan([:])).changes.map(\.status)) == [.unverified])
  }

  @Test(arguments: ["_DKEvent.App.InFocus", "NeverSeenBefore"])
  func anEventNamesItsAppInANestedField(stream: String) throws {
    let event = BiomeWriter.event([4: BiomeWriter.event([3: Self.app]).string, 5: Self.token])
    let report = try phone([
      "mobile/Library/Biome/streams/restricted/\(stream)/local/1": BiomeWriter.stream([event], version: 2)
    ])
    #expect(report.findings.map(\.app) == [Self.app])
  }

  @Test(arguments: [1, 2]) func theKeyboardsStreamIsReadAsWords(version: Int) throws {
    let events = ["tarvok", "and", "zemuli", "fakeword"].map {
      BiomeWriter.event([1: BiomeWriter.event([1: $0]).string])
    }
    let stream = BiomeWriter.stream(events, version: version)
    let report = try phone(["mobile/Library/Biome/streams/restricted/Keyboard.TokenFrequency/local/1": stream]
    ) {
      $0.options.apps = [Self.app]
      $0.canaries = [try Canary(label: "typed", value: "Zemuli Tarvok")]
    }
    #expect(report.findings.map { [$0.canary, $0.carver] } == [["typed", "keyboard"]])
    #expect(report.coverage.gaps.isEmpty)
    try expectSurvivesDamage("keyboard-stream", sample: stream)
  }

  @Test func aStoreThatIsCutOffIsAGapAndProvesNoFix() throws {
    for (carver, files) in try Self.stores(of: Self.app, text: Self.token) where carver != "crash-report" {
      let cut = try phone(files.mapValues { $0.slice(upTo: $0.count - 20) })
      #expect(!cut.coverage.gaps.isEmpty, "\(carver)")
      #expect(try ReportDiff(old: phone(files), new: cut).changes(withStatus: .fixed).isEmpty, "\(carver)")
    }
  }

  @Test(arguments: [
    ("public/Alarm", false), ("restricted/Device.Display.Backlight", false), ("public/Notification", true),
    ("public/AppLaunch", true), ("restricted/Keyboard.TokenFrequency", true),
    ("restricted/NeverSeenBefore", true),
  ])
  func withAnAppADamagedStreamIsAGapOnlyIfItCanHoldItsData(stream: String, isGap: Bool) throws {
    let whole = BiomeWriter.stream(
      [BiomeWriter.event([1: "a fake event, long enough to be cut"])], version: 1)
    let files = [
      "mobile/Library/Biome/streams/\(stream)/local/700000000000000": whole.slice(upTo: whole.count - 20)
    ]
    for canaries in [[], [try Canary(label: "typed", value: "Fake-Typed-Value-1")]] {
      let report = try phone(files) {
        $0.options.apps = [Self.app]
        $0.canaries = canaries
      }
      #expect(report.verdict.exitCode == (isGap ? 3 : 0))
      #expect(report.coverage.outcomes?.gap == (isGap ? 1 : 0))
      #expect(report.coverage.outcomes?.notRead == (isGap ? 0 : 1))
    }
    #expect(try phone(files) { _ in }.coverage.gaps.count == 1)
  }

  @Test func aCanaryIsFoundInASystemFolderThatIsNamedAfterABundleID() throws {
    let report = try phone(["mobile/Library/Caches/com.example.app/a.txt": "Fake-Typed-Value-1"]) {
      $0.options.apps = [Self.app]
      $0.canaries = [try Canary(label: "typed", value: "Fake-Typed-Value-1")]
    }
    #expect(report.findings.map(\.canary) == ["typed"])
  }

  @Test func anEntryAcceptedBeforeRecordsHadAppsStillHolds() throws {
    let path = "mobile/Library/Logs/CrashReporter/a.ips"
    let nameless = try phone([path: Bytes(utf8: "{}\n\(Self.token)")]) { _ in }.findings[0]
    let named = try phone([path: Bytes(utf8: "{\"bundleID\":\"\(Self.app)\"}\n\(Self.token)")]) {
      $0.configuration = try Configuration(
        json: #"{"accepted": [{"fingerprint": "\#(nameless.fingerprint)", "reason": "fake"}]}"#)
    }.findings[0]
    #expect(nameless.app == nil)
    #expect(named.app == Self.app)
    #expect(named.accepted != nil)
  }

  @Test func aNameInALogsFormatNamesItsArgument() throws {
    let strings = UnifiedLogWriter.strings(format: "100%% in, password: %{public}s", executable: "/a")
    let log = UnifiedLogWriter.log([(0x11, "Fake-Horse-7")])
    let uuid = "11/" + String(repeating: "1", count: 30)
    let report = try phone(["a.logarchive/Persist/1.tracev3": log, "a.logarchive/" + uuid: strings]) { _ in }
    #expect(report.findings.map(\.rule) == ["password.plain"])
    try expectSurvivesDamage(
      "unified-log", sample: Bytes(joining: [log, ParserTarget.separator, strings]), rounds: 300)
    try expectSurvivesDamage("log-messages", sample: UnifiedLogWriter.firehose(of: 1, "text"))
  }

  @Test func aStoreWithoutAnOwnerIsNamed() throws {
    let report = try phone([
      "mobile/Library/UserNotifications/F00/DeliveredNotifications.plist": keyedArchive([["body": Self.token]]
      )
    ])
    #expect(report.findings.isEmpty)
    #expect(report.notes.contains { $0.contains("UserNotifications") })
  }

  @Test func emptyRepeatedAndStaleSlotsAreNoDamage() throws {
    let events: [Bytes] = ["the first event", "the second event", "the third"]
    let stream = BiomeWriter.stream(events, version: 2)
    let extra = [
      Bytes(zeros: 16), stream.slice(from: stream.count - 16), Bytes(littleEndian: UInt32(36), 3, 0, 0),
    ]
    let real = Bytes(joining: ["SEGB", Bytes(littleEndian: UInt32(6)), stream.slice(from: 8)] + extra)
    var found: [Bytes] = []
    try BiomeStream.forEachEvent(in: real) { found += $0.isDeleted ? [] : [$0.data] }
    #expect(found == events)
    try expectSurvivesDamage("biome", sample: real)
  }

  @Test(arguments: [UnifiedLogWriter.Home.library, .address]) func aDebugBuildsFormatIsInItsLibrary(
    home: UnifiedLogWriter.Home
  ) throws {
    let files = [
      "a.logarchive/Persist/1.tracev3": UnifiedLogWriter.log(
        [(0x11, "Fake-Horse-7"), (0x22, "idle")], home: home),
      "a.logarchive/11/" + String(repeating: "1", count: 30): UnifiedLogWriter.strings(
        format: "%s", executable: "/a"),
      "a.logarchive/22/" + String(repeating: "2", count: 30): UnifiedLogWriter.strings(
        format: "password: %s", executable: "/a.debug.dylib"),
    ]
    #expect(try phone(files) { _ in }.findings.map { $0.occurrences[0].location } == ["a › password"])
  }

  @Test func withCanariesTheUsersSystemDataIsSearchedButNoOtherApp() throws {
    let (typed, metadata): (Bytes, String) = (
      "fake-typed-value", ".com.apple.mobile_container_manager.metadata.plist"
    )
    let files = [
      "mobile/Library/Spotlight/a.txt": typed, "mobile/Library/Keyboard/LocalDictionary": typed,
      "mobile/Containers/Shared/AppGroup/A/a.txt": typed, "mobile/Containers/Data/Application/B/b.txt": typed,
      "mobile/Containers/Shared/AppGroup/A/" + metadata: try binaryPlist([
        "MCMMetadataIdentifier": "group.com.apple.notes"
      ]),
      "mobile/Containers/Data/Application/B/" + metadata: try binaryPlist([
        "MCMMetadataIdentifier": Self.other
      ]),
    ]
    let report = try phone(files) {
      $0.options.apps = [Self.app]
      $0.canaries = [try Canary(label: "typed", value: typed.string)]
    }
    #expect(
      report.findings.map { "\($0.app ?? "-") \($0.carver)" }.sorted() == [
        "- file", "- keyboard", "group.com.apple.notes file",
      ])
  }

  @Test func theDevicesListNamesAContainerWithoutMetadata() throws {
    let info = try keyedArchive(["bundleIdentifier": Self.app, "sandboxPath": "/private/var/\(Self.data)"])
    let state = try SQLiteWriter(
      "CREATE TABLE kvs(value); INSERT INTO kvs VALUES(x'\(binaryPlist(Data(info)).hex)')")
    let leak = [Self.data + "/tmp/a.txt": Bytes(utf8: Self.token)]
    let named = try phone(
      state.files(at: "mobile/Library/FrontBoard/applicationState.db").merging(leak) { $1 }, isNamed: false
    ) { _ in }
    #expect(named.findings.map(\.app) == [Self.app])
    var old = try phone(leak, isNamed: false) { _ in }
    old.tool.version = "1.0.0"
    #expect(ReportDiff(old: old, new: named).changes.map(\.status) == [.unchanged])
    try expectSurvivesDamage("application-state", sample: #require(state.files()["db"]))
  }

  @Test(arguments: [true, false]) func documentsAreFlaggedWhereTheAppSharesThem(isShared: Bool) throws {
    let files = [
      "Documents/a.txt": Self.token, "Documents/b.txt": "fake@bank-fake.org", "tmp/a.txt": Self.token,
    ]
    let report = try phone(
      Dictionary(uniqueKeysWithValues: files.map { ("\(Self.data)/\($0)", Bytes(utf8: $1)) }),
      info: ["UIFileSharingEnabled": isShared])
    #expect(
      report.findings.filter { $0.rule == "file.shared" }.map { $0.occurrences[0].path }
        == (isShared ? ["Documents/a.txt"] : []))
  }

  /// A string in MessagePack.
  private func packed(_ text: String) -> Bytes { Bytes([0xD9, UInt8(text.utf8.count)] + text.utf8) }

  @Test func filesThatCellebriteCouldNotExtractAreGaps() throws {
    let entries: [(path: String, mode: UInt16, size: UInt8)] = [
      ("Documents/é.txt", 0o100644, 4), ("Documents/locked.sqlite", 0o100644, 9),
      ("Library/Mail/locked.txt", 0o100600, 9), ("Documents/empty.txt", 0o100644, 0),
      ("Documents/link", 0o120755, 9), ("tmp", 0o040755, 64),
    ]
    let list = entries.flatMap { path, mode, size in
      [
        packed("\(Self.data)/\(path)"), Bytes([0x82]), packed("mode"),
        Bytes([0xCD, UInt8(mode >> 8), UInt8(mode & 0xFF)]), packed("size"), Bytes([size]),
      ]
    }
    let scratch = try Scratch()
    try scratch.write("phone/filesystem2/\(Self.data)/Documents/e\u{301}.txt", text: "fine")
    try scratch.write("phone/metadata2/metadata.msgpack", Bytes(joining: [Bytes([0x86])] + list))
    let report = try Scan(path: scratch.path + "/phone").run()
    #expect(report.coverage.gaps.map(\.path) == ["Documents/locked.sqlite", "Library/Mail/locked.txt"])
    #expect(report.coverage.gaps.allSatisfy { $0.app == report.apps.first?.id })
  }

  @Test func forensicZipsGiveProtectionClassesAndExclusions() throws {
    let folder = "\(Self.data)/Documents"
    let name = "com.apple.metadata:com_apple_backup_excludeItem"
    let list = Bytes(joining: [
      Bytes([0x82]), packed(folder), Bytes([0x81]), packed("xattr"), Bytes([0x81]), packed(name), packed("x"),
      packed(folder + "/a.txt"), Bytes([0x82]), packed("size"), Bytes([9]), packed("prot"), Bytes([4]),
    ])
    let attribute = Bytes(joining: [
      Bytes(littleEndian: 1, UInt32(name.utf8.count + 1)), Bytes(utf8: name + "\0"),
    ])
    func field(_ body: Bytes) -> String {
      Bytes(joining: ["GK", Bytes(littleEndian: UInt16(body.count)), body]).hex
    }
    let archives: [[(name: String, extra: String, content: Bytes)]] = [
      [
        ("filesystem2/\(folder)/a.txt", "", Bytes(utf8: Self.token)),
        ("metadata2/metadata.msgpack", "", list),
      ],
      [
        ("\(folder)/", field(Bytes([1, 2] + attribute)), Bytes()),
        ("\(folder)/a.txt", field(Bytes([1, 1, 4, 0, 0, 0])), Bytes(utf8: Self.token)),
      ],
    ]
    for members in archives {
      let writes = members.map {
        "z.writestr((i := zipfile.ZipInfo('\($0.name)'), setattr(i, 'extra', bytes.fromhex('\($0.extra)')))[0], bytes.fromhex('\($0.content.hex)'))"
      }
      let zip = try python(
        [
          "((z := zipfile.ZipFile(o := io.BytesIO(), 'w')), \(writes.joined(separator: ", ")), z.close(), o.getvalue())[-1]"
        ], on: "")
      let scratch = try Scratch()
      let report = try Scan(path: scratch.write("phone.zip", zip[0])).run()
      #expect(report.findings.map(\.rule).sorted() == ["file.unprotected", "token.access"])
      #expect(report.findings.allSatisfy { $0.backup == .excluded && $0.protectionClass == 4 })
      #expect(report.coverage.gaps.isEmpty)
    }
    try expectSurvivesDamage("file-attributes", sample: list)
  }

  @Test func parsersSurviveDamage() throws {
    for version in [1, 2] {
      try expectSurvivesDamage(
        "biome", sample: BiomeWriter.stream([BiomeWriter.event([14: Self.app]), "abc"], version: version))
    }
    try expectSurvivesDamage(
      "knowledge", sample: #require(Self.stores(of: Self.app, text: "a")["knowledge"]?.values.first))
  }
}
