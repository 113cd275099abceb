import Foundation
import ResidueEvidence
import ResidueFormats
import ResidueKit
import ResidueModel
import ResidueReporting
import Testing

@Suite struct VendorSourceTests {
  private static let uuid = "00000000-1111-2222-3333-444444444444"
  private static let home = "private/var/mobile/Containers/Data/Application/\(uuid)"
  private static let udid = "00008110-000A1B2C3D4E5F60"
  private static let ufd =
    "[DeviceInfo]\r\nModel=iPhone\r\n[Dumps]\r\nFileDump=Image.zip\r\nKeychain=Image.zip\r\n"
  private static let ufdx = #"<Case><Extractions><Extraction Path="A &amp; B\one.ufd"/></Extractions></Case>"#

  private let scratch: Scratch
  private let image: Bytes
  private let export: Bytes
  private let contents: [String: Bytes] = [
    "com.example.bank:Library/Preferences/com.example.bank.plist": "settings"
  ]

  init() throws {
    scratch = try Scratch()
    image = try LibarchiveWriter("zip").pack([
      "filesystem1/\(Self.home)/Library/Preferences/com.example.bank.plist": "settings"
    ])
    export = try xmlPlist([
      "genp": [
        [
          "agrp": "FAKETEAMID.com.example.bank", "pdmn": "aku", "svce": "login",
          "v_Data": Data("fake-password-1".utf8),
        ]
      ]
    ])
  }

  private func rules(in path: String, keychains: [String] = []) throws -> [String] {
    var scan = Scan(path: path)
    scan.canaries = [try Canary(label: "password", value: "fake-password-1")]
    scan.options.keychains = keychains
    return try scan.run().findings.flatMap { finding in finding.occurrences.map { _ in finding.rule } }
  }

  @Test(arguments: [String.Encoding.utf8, .utf16, .utf16LittleEndian])
  func everyWayIntoACaseGivesTheImage(encoding: String.Encoding) throws {
    let folder = try scratch.write(tree: [
      "A & B/IMAGE.ZIP": image, "A & B/One.UFD": Bytes(try #require(Self.ufd.data(using: encoding))),
      "case.ufdx": Bytes(try #require(Self.ufdx.data(using: encoding))), "A & B/report.ufdr": "report",
    ])
    for path in ["", "/case.ufdx", "/A & B", "/A & B/One.UFD"] {
      let evidence = try Evidence.open(folder + path)
      #expect(evidence.contents == contents)
      #expect(evidence.gaps.isEmpty)
      #expect(evidence.description.kind == "image")
    }
    #expect(Evidence.pathsRead(for: folder + "/case.ufdx").contains { $0.path.hasSuffix("/A & B/IMAGE.ZIP") })
  }

  @Test(arguments: [
    #"..\outside.zip"#, "sub/../../outside.zip", "ROOT/outside.zip", #"C:\outside.zip"#, "link.zip",
    "up/outside.zip", "missing.zip", "one.ufd", ".",
  ])
  func aDescriptorReachesNothingOutsideItsFolder(name: String) throws {
    try scratch.write("outside.zip", image)
    let path = try scratch.write(
      "case/one.ufd", text: "[Dumps]\nFileDump=" + name.replacingOccurrences(of: "ROOT", with: scratch.path))
    try FileManager.default.createSymbolicLink(
      atPath: scratch["case/link.zip"], withDestinationPath: "../outside.zip")
    try FileManager.default.createSymbolicLink(atPath: scratch["case/up"], withDestinationPath: "..")
    for source in [path, scratch["case"]] {
      expectRefusal(saying: "one.ufd names") { try Evidence.open(source) }
    }
  }

  @Test func severalExtractionsAreEachReadAndAMissingOneIsAGap() throws {
    let other = try LibarchiveWriter("zip").pack([
      "\(Self.home)/Library/Preferences/com.example.chat.plist": "chat"
    ])
    let ufd = Bytes(utf8: Self.ufd)
    let evidence = try Evidence.open(
      scratch.write(tree: [
        "1/a.ufd": ufd, "1/Image.zip": image, "2/b.ufd": ufd, "2/Image.zip": other, "3/c.ufd": ufd,
        "copy/Library/Preferences/com.example.notes.plist": "notes", "copy/Documents/own.ufd": ufd,
      ]))
    #expect(evidence.containers.map(\.id) == ["com.example.bank", "com.example.chat", "com.example.notes"])
    #expect(Set(evidence.contents.values) == ["settings", "chat", "notes", ufd])
    #expect(Set(evidence.gapPlaces) == [":."])
    #expect(evidence.gaps.allSatisfy { $0.reason.hasPrefix("3/c.ufd") })
  }

  @Test func aZippedCaseIsRefused() throws {
    let packed = try LibarchiveWriter("zip").pack(["a.ufd": Bytes(utf8: Self.ufd), "Image.zip": image])
    expectRefusal(saying: "unpack it") { try Evidence.open(scratch.write("case.zip", packed)) }
  }

  @Test(arguments: ["a.1.dar", "a.UFDR", "a.E01", "a.z01", "a.001", "a.img", "a.dmg", "a.7z"])
  func anImageThatCannotBeReadIsRefused(name: String) throws {
    var random = SeededRandom(1)
    expectRefusal(saying: "\(name) is") { try Evidence.open(scratch.write(name, random.bytes(9000))) }
  }

  @Test func oneFileSaysSoAndDoesNotPassUnread() throws {
    var random = SeededRandom(1)
    let log = try Scan(path: scratch.write("app.001", text: "started\n")).run()
    #expect(Verdict(log).outcome == .passed)
    #expect(Verdict(log).summary.contains("Only one file"))
    #expect(try Verdict(Scan(path: scratch.write("dump", random.bytes(9000))).run()).outcome == .incomplete)
  }

  @Test(arguments: [
    "iPhoneDump/Applications/com.example.bank", "App_Share/com.example.bank",
    "App_Share/com.example.bank/\(home)/Documents",
  ])
  func sharedDocumentsAreTheApps(folder: String) throws {
    let evidence = try Evidence.open(
      scratch.write(tree: [
        "\(folder)/a.txt": "shared", "iTunes_Backup/AppDomain-com.example.bank/Library/b.txt": "kept",
      ]))
    #expect(
      evidence.contents == [
        "com.example.bank:Documents/a.txt": "shared", "com.example.bank:Library/b.txt": "kept",
      ])
    #expect(evidence.description.kind == "backup")
  }

  @Test func anUnpackedBackupIsNamedByItsListOfApps() throws {
    let group = "private/var/mobile/Containers/Shared/AppGroup/99999999-1111-2222-3333-444444444444"
    let list =
      #"{"com.example.bank": {"Container": "/\#(Self.home)", "GroupContainers": {"group.other": "/\#(group)"}}}"#
    var files: [String: Bytes] = [
      "\(Self.home)/Documents/a": "a", "\(group)/b": "b", "_ufade_extra/app_info.json": Bytes(utf8: list),
    ]
    let evidence = try Evidence.open(scratch.write(tree: files))
    #expect(evidence.contents == ["com.example.bank:Documents/a": "a", "group.other:b": "b"])
    #expect(try evidence.select(apps: ["com.example.bank"]).containers.count == 2)
    #expect(evidence.description.kind == "backup")
    #expect(evidence.gaps.isEmpty)
    files["_ufade_extra/app_info.json"] = Bytes(utf8: list).slice(upTo: 30)
    #expect(try Evidence.open(scratch.write(tree: files)).gapPlaces == [":."])
  }

  @Test func anExportBesideAnImageIsAuditedOnce() throws {
    let zip = "\(Self.udid)_files_full.zip"
    let name = "\(Self.udid)_keychain.plist"
    let folder = try scratch.write(tree: [zip: image, name: export, "other.zip": image])
    #expect(try rules(in: folder) == ["keychain.item"])
    #expect(try rules(in: "\(folder)/\(zip)", keychains: ["\(folder)/\(name)"]) == ["keychain.item"])
    #expect(try rules(in: "\(folder)/\(zip)") == ["keychain.item"])
    #expect(try rules(in: "\(folder)/other.zip").isEmpty)
    let ufd = try scratch.write(
      "source/a.ufd", text: "[Dumps]\nFileDump=other.zip\nKeychain=extra\\keys.plist")
    try scratch.write("source/extra/keys.plist", export)
    #expect(try rules(in: ufd) == ["keychain.item"])
  }

  @Test func aFileWithOnlyTheNameOfAnExportIsALeak() throws {
    let name = "\(Self.udid)_keychain.plist"
    #expect(try rules(in: scratch.write(tree: ["\(Self.home)/Documents/\(name)": export])).contains("canary"))
    let other = try xmlPlist(["typed": "fake-password-1"])
    #expect(try rules(in: scratch.write(tree: [name: other], in: "loose")).contains("canary"))
  }

  @Test func aSealedEntryIsNoDamageAndAKeyWithoutBytesIsDoubted() throws {
    let sealed = try Keychain(MemorySource(binaryPlist(["keychainEntries": [["rawData": Data([1, 2, 3])]]])))
    #expect(sealed.unreadableItemCount == 1)
    #expect(sealed.problems.reasons.isEmpty)
    for (hex, severity) in [("", Severity.low), ("00112233", .medium)] {
      let dump = """
        [{"entitlement_group": "FAKETEAMID.com.example.bank", "item_class": "kSecClassKey", "dataHex": "\(hex)",
          "data": "(Key data not displayed)", "accessible_attribute": "kSecAttrAccessibleAlwaysThisDeviceOnly"}]
        """
      let report = try scan([:]) { $0.options.keychains = [try scratch.write("dump.json", text: dump)] }
      #expect(report.findings.map(\.severity).max() == severity)
    }
  }

  @Test(arguments: [
    ("flows", "2048:9:websocket;0:~8:response;"), ("a.chls", "x"), ("a.proxymanlogv2", "x"),
    ("items.xml", #"<?xml version="1.0"?><items burpVersion="2024.1"></items>"#),
  ])
  func aProxysOwnFormatIsRefused(name: String, content: String) throws {
    for path in [try scratch.write("captures/" + name, text: content), scratch["captures"]] {
      var known = ReferenceValues()
      let error = #expect(throws: UsageError.self) { try Scan(path: path).addValues(to: &known) }
      #expect(error?.description.contains("HAR") == true)
    }
  }

  @Test func aDescriptorsPathStaysInItsFolderOrIsDropped() throws {
    var random = SeededRandom(35)
    let pieces = ["..", ".", "/", "\\", "a", "C:"]
    for _ in 0..<500 {
      let path = (0..<random.int(1..<7)).map { _ in pieces[random.int(0..<pieces.count)] }.joined()
      guard let steps = try CellebriteDescriptor(Bytes(utf8: "[Dumps]\nFileDump=" + path)).entries[0].steps
      else {
        continue
      }
      #expect(
        steps.reduce(URL(fileURLWithPath: "/case")) { $0.appendingPathComponent($1) }.standardized.path
          .hasPrefix("/case/"))
    }
    for sample in [Self.ufd, Self.ufdx] {
      try expectSurvivesDamage("cellebrite", sample: Bytes(utf8: sample))
    }
    try expectSurvivesDamage("refused-format", sample: "2048:9:websocket;0:~8:response;")
  }
}
