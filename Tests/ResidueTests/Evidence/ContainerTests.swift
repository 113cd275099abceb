import Foundation
import ResidueEvidence
import ResidueFormats
import ResidueModel
import Testing

@Suite struct ContainerTests {
  private static let metadata = ".com.apple.mobile_container_manager.metadata.plist"
  private static let uuid = "00000000-1111-2222-3333-444444444444"
  private let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func open(_ paths: [String], and files: [String: Bytes] = [:]) throws -> Evidence {
    try Evidence.open(scratch.write(tree: paths.reduce(into: files) { $0[$1] = "x" }))
  }

  private func entitlements(_ group: String) throws -> Bytes {
    try xmlPlist(["com.apple.security.application-groups": [group]])
  }

  /// A 64-bit Mach-O file whose one load command points at a signature with entitlements in slot 5.
  private func executable(entitledTo group: String) throws -> Bytes {
    let plist = try entitlements(group)
    let header: [UInt32] = [0xFEED_FACF, 0x100_000C, 0, 2, 1, 16, 0, 0, 0x1D, 16, 48, 0]
    let signature: [UInt32] = [0xFADE_0CC0, 0, 1, 5, 20, 0xFADE_7171, UInt32(plist.count + 8)]
    return Bytes(joining: header.map(\.lowByteFirst) + signature.map(\.highByteFirst) + [plist])
  }

  private func device() throws -> Evidence {
    var files: [String: Bytes] = [:]
    for (number, (place, id, contentClass)) in [
      ("Data/Application", "com.apple.mobilesafari", 2), ("Data/Application", "com.example.bank", 2),
      ("Data/Application", "com.example.bankrupt", 2), ("Data/PluginKitPlugin", "com.example.bank.widget", 4),
      ("Shared/AppGroup", "group.com.example.bank", 7), ("Shared/AppGroup", "group.vault", 7),
      ("Shared/AppGroup", "group.stray", 7),
    ].enumerated() {
      files["private/var/mobile/Containers/\(place)/\(number)/\(Self.metadata)"] =
        try binaryPlist(
          ["MCMMetadataIdentifier": id, "MCMMetadataContentClass": contentClass] as [String: Any])
    }
    let bundle = "private/var/containers/Bundle/Application/\(Self.uuid)/Bank.app"
    files["\(bundle)/Bank"] = try executable(entitledTo: "group.vault")
    files["\(bundle)/Info.plist"] = try binaryPlist([
      "CFBundleIdentifier": "com.example.bank", "CFBundleName": "Bank", "CFBundleShortVersionString": "2.1",
    ])
    files["System/Library/CoreServices/SystemVersion.plist"] = try xmlPlist(["ProductVersion": "17.3"])
    return try open([], and: files)
  }

  @Test func ordersAndAttributesTheContainersOfADevice() throws {
    let evidence = try device()
    #expect(
      evidence.containers.map { "\($0.id) \($0.kind) \($0.owner ?? $0.version ?? "-")" } == [
        "com.example.bank app 2.1", "com.example.bank bundle 2.1",
        "com.example.bank.widget plugin com.example.bank",
        "com.example.bankrupt app -", "group.com.example.bank group com.example.bank", "group.stray group -",
        "group.vault group com.example.bank", "com.apple.mobilesafari app -",
      ])
    #expect(evidence.description.iosVersion == "17.3")
    #expect(evidence.missingHomes.isEmpty)
    #expect(evidence.folder(container: 1, path: "Bank.app").map { evidence.folders[$0].files.count } == 2)
  }

  @Test func selectsAnAppWithItsGroupsAndPlugins() throws {
    let evidence = try device()
    let selection = try evidence.select(apps: ["com.example.bank"])
    #expect(selection.containers == [0, 1, 2, 4, 6])
    #expect(selection.groupsLeftOut == ["group.stray"])
    #expect(try evidence.select(apps: ["*.bankr*", "com.apple.*"]).containers == [3, 7])
    expectRefusal(saying: "nearest ids are com.example.bank,") {
      try evidence.select(apps: ["com.exampel.bank"])
    }
  }

  @Test(arguments: [
    ["Library/Preferences/com.example.bank.plist", "Library/Preferences/com.apple.WebKit.plist"],
    ["Library/Preferences/com.example.bank.plist", "Library/Preferences/com.example.bank.cards.plist"],
    ["Library/Preferences/com.example.bank.plist", "Library/Caches/com.crashlytics.data/Cache.db"],
    ["Library/Preferences/com.other.sdk.plist", "Library/Caches/com.example.bank/Cache.db"],
    [
      "Library/Preferences/com.other.sdk.plist",
      "Library/SplashBoard/Snapshots/sceneID_com.example.bank-default/a",
    ],
    ["copies/one/Library/Saved Application State/com.example.bank.savedState/data.data"],
  ])
  func namesAContainerFromItsContents(_ paths: [String]) throws {
    let evidence = try open(paths)
    #expect(evidence.containers.map(\.id) == ["com.example.bank"])
    #expect(evidence.description.kind == "container")
  }

  @Test func fallsBackOnTheFoldersName() throws {
    let evidence = try open([
      "Library/Preferences/com.one.app.plist", "Library/Preferences/com.two.app.plist",
    ])
    #expect(evidence.containers.map(\.id) == ["source"])
    #expect(!evidence.containers[0].isIdentified)
  }

  @Test(arguments: [
    "private/var/mobile/Library/Preferences/com.example.bank.plist", "var/root/Library/Caches/a",
    "private/var/mobile/Documents/a",
    "Devices/\(uuid)/data/Library/Preferences/com.example.bank.plist", "Library/Keyboard/en-dynamic.lm/a",
  ])
  func aHomeIsNoContainer(_ path: String) throws {
    #expect(try open([path]).contents == [":\(path)": "x"])
  }

  @Test func aBundleHasTheSamePathsInEveryForm() throws {
    let files = ["Info.plist": try binaryPlist(["CFBundleIdentifier": "com.example.bank"]), "a/b": "b"]
    func moved(to folder: String) -> [String: Bytes] {
      files.reduce(into: [:]) { $0[folder + $1.key] = $1.value }
    }
    let sources = [
      try scratch.write(tree: files, in: "Bank.app"),
      try scratch.write("Bank.ipa", LibarchiveWriter("zip").pack(moved(to: "Payload/Bank.app/"))),
      try scratch.write(tree: moved(to: "Applications/\(Self.uuid)/Bank.app/")),
    ]
    for source in sources {
      #expect(try Evidence.open(source).contents == moved(to: "com.example.bank:Bank.app/"))
    }
  }

  @Test func aPulledPackageSaysWhatItLacks() throws {
    let record: [String: Any] = [
      "Complete": false, "Scope": "documents",
      "Failures": [["Path": "Documents/locked", "Reason": "denied"]],
    ]
    let evidence = try open(
      ["AppData/Documents/a"],
      and: [
        "AppDataInfo.plist": xmlPlist(["CFBundleIdentifier": "com.example.bank"]),
        "ResidueCollection.plist": xmlPlist(record),
      ])
    #expect(evidence.description.kind == "xcappdata")
    #expect(evidence.gapPlaces == ["com.example.bank:Documents/locked"])
    #expect(evidence.missingHomes.contains(.library))
    #expect(evidence.missingFolders.contains("Library"))
  }

  @Test func oneFileBringsItsCompanions() throws {
    let folder = try scratch.write(tree: [
      "Cache.db": "a", "Cache.db-wal": "b", "fsCachedData/c": "c", "d": "d",
    ])
    #expect(
      try Evidence.open(folder + "/Cache.db").contents == [
        ":Cache.db": "a", ":Cache.db-wal": "b", ":fsCachedData/c": "c",
      ])
  }

  @Test func leavesLinksAndPipesAloneAndRefusesAFolderOfThem() throws {
    try scratch.write("outside/file", text: "outside")
    #expect(mkdir(scratch["source"], 0o700) == 0)
    #expect(mkfifo(scratch["source/pipe"], 0o600) == 0)
    #expect(symlink("../outside", scratch["source/folder"]) == 0)
    #expect(symlink("../outside/file", scratch["source/file"]) == 0)
    expectRefusal(saying: "holds no files") { try Evidence.open(scratch["source"]) }
    expectRefusal(saying: "pipe") { try Evidence.open(scratch["source/pipe"]) }
    expectRefusal(saying: "No such file") { try Evidence.open(scratch["nowhere"]) }
    #expect(try open(["a"]).contents == [":a": "x"])
  }

  #if os(Linux)
    @Test func escapesNamesThatAreNotUTF8() throws {
      let name = Array(scratch["caf"].utf8CString.dropLast()) + [CChar(truncatingIfNeeded: 0xE9), 0]
      #expect(close(creat(name, 0o600)) == 0)
      defer { unlink(name) }
      #expect(try Evidence.open(scratch.path).contents == [#":caf\xe9"#: Bytes()])
    }
  #endif

  @Test func seesAnExclusionInAnAppleDoubleFile() throws {
    let evidence = try open(
      ["Documents/a/b"],
      and: ["Documents/._a": "\0\u{5}\u{16}\u{7}com.apple.metadata:com_apple_backup_excludeItem"])
    #expect(evidence.eachFile { $0.backupReach(folder: $1, file: $2) }["source:Documents/a/b"] == .excluded)
  }

  @Test func readsGroupsFromAProfileAndSurvivesDamage() throws {
    let plist = try xmlPlist(["Entitlements": ["com.apple.security.application-groups": ["group.a"]]])
    #expect(
      Entitlements(profile: Bytes(joining: ["0\u{1}envelope", plist, "signature"]))?.appGroups == ["group.a"]
    )
    try expectSurvivesDamage("manifest", sample: executable(entitledTo: "group.a"))
  }
}
