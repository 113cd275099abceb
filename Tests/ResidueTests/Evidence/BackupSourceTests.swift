import CCrypto
import Foundation
import ResidueEvidence
import ResidueFormats
import ResidueModel
import Testing

/// The files of a backup with three domains.
private struct SampleBackup {
  static let entries: [(domain: String, path: String, content: Bytes)] = [
    ("AppDomain-com.example.bank", "Documents/a", "exactly two blocks of AES in all"),
    ("AppDomainGroup-group.com.example.bank", "b", "shared"),
    ("HomeDomain", "Library/Preferences/c", Bytes()),
  ]
  static let contents: [String: Bytes] = [
    "com.example.bank:Documents/a": entries[0].content, "group.com.example.bank:b": "shared",
    ":HomeDomain/Library/Preferences/c": Bytes(),
  ]
  static let password = "fake pässword"
  private static let classKey = HashFunction.sha256.hash("class")
  private static let fileKey = HashFunction.sha256.hash("file")

  var files: [String: Bytes] = [:]

  init(encrypted: Bool = false, mbdb: Bool = false, rounds: UInt32 = 3, flags: Int = 1) throws {
    let wrapped = Bytes(joining: [
      UInt32(4).lowByteFirst, Self.encrypt(Self.fileKey, Self.classKey, wrapping: true),
    ])
    let seal = { (bytes: Bytes) in encrypted ? Self.encrypt(bytes, Self.fileKey) : bytes }
    let database = try SQLiteWriter(
      "CREATE TABLE Files(fileID TEXT PRIMARY KEY, domain, relativePath, flags, file)")
    var records = [BackupManifest.mbdbMagic]
    for (number, entry) in Self.entries.enumerated() {
      let name = Self.storedName(number)
      files[mbdb ? String(name.dropFirst(3)) : name] = seal(entry.content)
      let details = try keyedArchive(
        [
          "Size": entry.content.count, "Mode": 0o100644, "ProtectionClass": 4, "LastModified": 1000,
          "EncryptionKey": Data(wrapped),
        ]
          as NSDictionary)
      try database.run(
        "INSERT INTO Files VALUES('\(name.dropFirst(3))', '\(entry.domain)', '\(entry.path)', \(flags), x'\(details.hex)')"
      )
      records += [Bytes(utf8: entry.domain), Bytes(utf8: entry.path), Bytes(), Bytes(), wrapped]
        .flatMap { [$0.isEmpty ? UInt16.max.highByteFirst : UInt16($0.count).highByteFirst, $0] }
      records +=
        [UInt16(0o100644).highByteFirst]
        + [0, 0, 0, 0, 1000, 0, 0, 0, entry.content.count].map { UInt32($0).highByteFirst }
      records.append(Bytes([4, 0]))
    }
    try database.run("INSERT INTO Files VALUES('folder', 'HomeDomain', 'Library', 2, NULL)")
    files[mbdb ? "Manifest.mbdb" : "Manifest.db"] =
      mbdb ? Bytes(joining: records) : database.files()["db"].map(seal)
    var manifest: [String: Any] = ["IsEncrypted": encrypted, "Lockdown": ["ProductVersion": "17.3"]]
    if encrypted { manifest["BackupKeyBag"] = Data(Self.keybag(rounds: rounds)) }
    if encrypted, !mbdb { manifest["ManifestKey"] = Data(wrapped) }
    files["Manifest.plist"] = try binaryPlist(manifest)
    files["Info.plist"] = try xmlPlist(["Product Type": "iPhone9,3"])
  }

  static func storedName(_ number: Int) -> String {
    let id = HashFunction.sha1.hash(Bytes(utf8: "\(entries[number].domain)-\(entries[number].path)")).hex
    return "\(id.prefix(2))/\(id)"
  }

  static func keybag(rounds: UInt32) -> Bytes {
    let outer = HashFunction.sha256.deriveKey(
      password: Bytes(utf8: password), salt: "outer", iterations: 3, length: 32)
    let key = HashFunction.sha1.deriveKey(password: outer, salt: "inner", iterations: 2, length: 32)
    let number = { (value: UInt32) in value.highByteFirst }
    let tags: [(Bytes, Bytes)] = [
      ("VERS", number(4)), ("UUID", "bag"), ("WRAP", number(0)), ("SALT", "inner"), ("ITER", number(2)),
      ("DPIC", number(rounds)), ("DPSL", "outer"), ("UUID", "class"), ("CLAS", number(4)),
      ("WRAP", number(3)),
      ("WPKY", encrypt(classKey, key, wrapping: true)),
    ]
    return Bytes(joining: tags.flatMap { [$0, number(UInt32($1.count)), $1] })
  }

  static func encrypt(_ plain: Bytes, _ key: Bytes, wrapping: Bool = false) -> Bytes {
    let context = EVP_CIPHER_CTX_new()
    defer { EVP_CIPHER_CTX_free(context) }
    EVP_CIPHER_CTX_set_flags(context, EVP_CIPHER_CTX_FLAG_WRAP_ALLOW)
    let iv = [UInt8](repeating: wrapping ? 0xA6 : 0, count: 16)
    EVP_EncryptInit_ex(context, wrapping ? EVP_aes_256_wrap() : EVP_aes_256_cbc(), nil, Array(key), iv)
    return Bytes(capacity: plain.count + 32) { output in
      var body: Int32 = 0
      var tail: Int32 = 0
      EVP_EncryptUpdate(context, output.baseAddress, &body, Array(plain), Int32(plain.count))
      EVP_EncryptFinal_ex(context, output.baseAddress?.advanced(by: Int(body)), &tail)
      return Int(body + tail)
    }
  }
}

@Suite struct BackupSourceTests {
  private let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func open(_ backup: SampleBackup, password: String? = SampleBackup.password) throws -> Evidence {
    try Evidence.open(scratch.write(tree: backup.files, in: "\(UUID())")) { password }
  }

  @Test(arguments: [false, true], [false, true])
  func readsEveryKind(encrypted: Bool, mbdb: Bool) throws {
    let evidence = try open(SampleBackup(encrypted: encrypted, mbdb: mbdb))
    #expect(evidence.contents == SampleBackup.contents)
    #expect(evidence.gaps.isEmpty)
    let source = evidence.description
    #expect(
      (source.kind, source.encrypted, source.device, source.iosVersion) == (
        "backup", encrypted, "iPhone9,3", "17.3"
      ))
    #expect(evidence.missingHomes.contains(.caches))
    #expect(evidence.containers[1].owner == "com.example.bank")
    let reader = evidence.makeReader()
    let file = try reader.open(folder: 0, file: 0)
    #expect(file.protectionClass == 4)
    #expect(file.modified == 1000)
    #expect(reader.backupReach(folder: 0, file: 0) == .certain)
    #expect(SampleBackup.storedName(0).hasSuffix(reader.evidencePath(folder: 0, file: 0)))
  }

  @Test(arguments: [0, 2, 4, 9])
  func aRowIsAFileIfItsModeSaysSo(flags: Int) throws {
    #expect(try open(SampleBackup(flags: flags)).contents == SampleBackup.contents)
  }

  @Test(arguments: [
    ("exactly two", false), ("", false), (#"{"a": 1}"#, true), ("{\"a\": 1}\n{\"a\": 2}\n", false),
    ("<a><b/></a>", true),
    ("<a><b/>", false),
  ])
  func aShortFileIsAGapUnlessItShowsThatItIsWhole(content: String, isWhole: Bool) throws {
    var backup = try SampleBackup()
    backup.files[SampleBackup.storedName(0)] = Bytes(utf8: content)
    let reader = try open(backup).makeReader()
    #expect(((try? reader.open(folder: 0, file: 0)) != nil) == isWhole)
    #expect(try reader.salvage(folder: 0, file: 0)?.readAll() == Bytes(utf8: content))
  }

  @Test func aBackupThatHasLostItsManifestsIsAGap() throws {
    var backup = try SampleBackup(encrypted: true)
    for name in ["Manifest.db", "Manifest.plist", "Info.plist"] { backup.files[name] = nil }
    #expect(try open(backup).gaps.map(\.path) == ["."])
  }

  @Test func readsAZipOfTheFolderAboveABackup() throws {
    var files = try SampleBackup(encrypted: true).files.reduce(into: [:]) {
      $0["Backup/device/\($1.key)"] = $1.value
    }
    files["notes.txt"] = "notes"
    let evidence = try Evidence.open(scratch.write("a.zip", LibarchiveWriter("zip").pack(files))) {
      SampleBackup.password
    }
    #expect(evidence.contents == SampleBackup.contents.merging([":notes.txt": "notes"]) { $1 })
  }

  @Test func readsAnUnpackedBackupWithoutAPassword() throws {
    var files = try SampleBackup(encrypted: true).files.filter { !$0.key.contains("/") }
    for entry in SampleBackup.entries { files["\(entry.domain)/\(entry.path)"] = entry.content }
    _ = try scratch.write(tree: files, in: "case/backup")
    let evidence = try Evidence.open(scratch["case"])
    #expect(evidence.contents == SampleBackup.contents)
    #expect(evidence.description.kind == "backup")
  }

  @Test func readsABackupThatAToolHasDecrypted() throws {
    var backup = try SampleBackup()
    backup.files["Manifest.plist"] = try SampleBackup(encrypted: true).files["Manifest.plist"]
    #expect(try open(backup, password: nil).contents == SampleBackup.contents)
  }

  @Test(arguments: [false, true])
  func accountsForMissingUnlistedAndCutFiles(encrypted: Bool) throws {
    var backup = try SampleBackup(encrypted: encrypted)
    let stray = "ab/" + String(repeating: "ab", count: 20)
    backup.files[stray] = backup.files.removeValue(forKey: SampleBackup.storedName(1))
    backup.files[SampleBackup.storedName(0)] = backup.files[SampleBackup.storedName(0)]?.slice(upTo: 16)
    backup.files["Status.plist"] = try binaryPlist(["SnapshotState": "uploading"])
    let evidence = try open(backup)
    #expect(evidence.contents["group.com.example.bank:b"]?.find("missing from the backup") != nil)
    #expect(evidence.contents[":" + stray]?.hasPrefix(encrypted ? "cannot be decrypted" : "shared") == true)
    #expect(
      evidence.contents["com.example.bank:Documents/a"]?.hasPrefix(
        encrypted ? "cannot be decrypted" : "shorter than")
        == true)
    #expect(try evidence.makeReader().salvage(folder: 0, file: 0)?.readAll() == "exactly two bloc")
    #expect(evidence.gapPlaces == [":."])
  }

  @Test func aLostOrCutManifestIsAGapAndTheFilesAreStillRead() throws {
    var backup = try SampleBackup(mbdb: true)
    for manifest in [backup.files["Manifest.mbdb"]?.slice(upTo: 160), nil] {
      backup.files["Manifest.mbdb"] = manifest
      let evidence = try open(backup)
      #expect(Set(evidence.contents.values) == Set(SampleBackup.contents.values))
      #expect(evidence.gapPlaces == [":."])
    }
  }

  @Test func eachRefusalHasItsOwnMessage() throws {
    var backup = try SampleBackup(encrypted: true)
    expectRefusal(saying: "is encrypted; give its password") { try open(backup, password: nil) }
    expectRefusal(saying: "wrong password") { try open(backup, password: "other") }
    expectRefusal(saying: "limit on rounds") { try open(SampleBackup(encrypted: true, rounds: .max)) }
    backup.files["Manifest.db"] = backup.files["Manifest.db"]?.slice(from: 16)
    expectRefusal(saying: "not a database: the backup is damaged") { try open(backup) }
    backup.files["Manifest.plist"] = nil
    expectRefusal(saying: "no readable Manifest.plist") { try open(backup) }
    for name in ["one", "two"] { _ = try scratch.write(tree: SampleBackup().files, in: "both/\(name)") }
    expectRefusal(saying: "one (iPhone9,3, iOS 17.3); two") { try Evidence.open(scratch["both"]) }
    expectRefusal(saying: "scan the folder") { try Evidence.open(scratch["both/one/Manifest.db"]) }
  }

  @Test func aDeviceImageIsNoBackup() throws {
    let files: [String: Bytes] = [
      "private/var/mobile/Containers/Data/Application/a/Documents/a": "a",
      "private/var/root/Library/Caches/Backup/HomeDomain/b": "b",
    ]
    #expect(try Evidence.open(scratch.write(tree: files)).description.kind == "image")
  }

  @Test func aPasteboardIsNoBackup() throws {
    let files = [
      "Manifest.plist": try binaryPlist(["name": "general"]), String(repeating: "a", count: 40): "copied",
    ]
    #expect(try Evidence.open(scratch.write(tree: files)).contents.count == 2)
  }

  @Test func decryptsAtAnyOffset() throws {
    var random = SeededRandom(3)
    for length in [0, 1, 15, 16, 17, 1000] {
      let plain = random.bytes(length)
      let key = random.bytes(32)
      let source = try DecryptingSource(MemorySource(SampleBackup.encrypt(plain, key)), key: key)
      #expect(source.isIntact)
      #expect(source.size == length)
      for _ in 0..<20 {
        let offset = random.int(0..<length + 2)
        let count = random.int(0..<50)
        #expect(try source.read(at: offset, upTo: count) == plain.slice(from: offset).slice(upTo: count))
      }
    }
  }

  @Test func survivesDamage() throws {
    try expectSurvivesDamage("manifest", sample: SampleBackup.keybag(rounds: 3))
    try expectSurvivesDamage("manifest", sample: #require(SampleBackup(mbdb: true).files["Manifest.mbdb"]))
    try expectSurvivesDamage("manifest", sample: #require(SampleBackup().files["Manifest.db"]))
  }

  @Test func refusesABackupWhoseManifestAloneIsDecrypted() throws {
    var backup = try SampleBackup()
    var random = SeededRandom(1)
    backup.files[SampleBackup.storedName(0)] = random.bytes(4096)
    expectRefusal(saying: "its files are not") { try open(backup) }
  }

  @Test func anEncryptedFileThatLostAllItsBytesWillNotDecrypt() throws {
    var backup = try SampleBackup(encrypted: true)
    backup.files[SampleBackup.storedName(0)] = Bytes()
    #expect(
      try open(backup).contents["com.example.bank:Documents/a"]?.hasPrefix("cannot be decrypted") == true)
  }
}
