import Foundation
import ResidueEvidence
import ResidueFormats
import ResidueModel
import Testing

@Suite struct ArchiveSourceTests {
  private static let home =
    "Case 1/private/var/mobile/Containers/Data/Application/00000000-1111-2222-3333-444444444444"
  private let scratch: Scratch
  private let files: [String: Bytes]

  init() throws {
    scratch = try Scratch()
    var random = SeededRandom(1)
    files = [
      "\(Self.home)/Library/Preferences/com.example.bank.plist": "settings",
      "\(Self.home)/Documents/noise": random.bytes(20_000),
      "\(Self.home)/Documents/empty": Bytes(),
      "Case 1/notes.txt": "notes",
    ]
  }

  private func open(_ archive: Bytes) throws -> Evidence {
    try Evidence.open(scratch.write("archive", archive))
  }

  @Test(arguments: LibarchiveWriter.zips + LibarchiveWriter.tars + LibarchiveWriter.compressedTars)
  func readsAsTheFolderDoes(_ writer: LibarchiveWriter) throws {
    let evidence = try open(writer.pack(files))
    #expect(try evidence.contents == Evidence.open(scratch.write(tree: files)).contents)
    #expect(evidence.contents["com.example.bank:Library/Preferences/com.example.bank.plist"] == "settings")
    #expect(evidence.gaps.isEmpty)
    #expect(evidence.description.kind == "image")
    #expect(Set(evidence.eachFile { $0.evidencePath(folder: $1, file: $2) }.values) == Set(files.keys))
    #expect(try evidence.makeReader().open(folder: 0, file: 0).modified == LibarchiveWriter.modified)
  }

  @Test(arguments: LibarchiveWriter.zips + LibarchiveWriter.tars + [LibarchiveWriter("pax", filter: "gzip")])
  func keepsWhatPrecedesACut(_ writer: LibarchiveWriter) throws {
    let evidence = try open(writer.pack(files).slice(upTo: 12_000))
    #expect(evidence.gapPlaces == [":.", "com.example.bank:Documents/noise"])
    #expect(evidence.contents["com.example.bank:Library/Preferences/com.example.bank.plist"] == "settings")
    let part = try #require(evidence.contents["com.example.bank:Documents/noise"])
    #expect(part.count > 5000)
    #expect(files["\(Self.home)/Documents/noise"]?.hasPrefix(part) == true)
  }

  @Test func aStoredZipIsNotTakenForTheEndOfACutOne() throws {
    let inner = try LibarchiveWriter("zip").pack(["inner": "inner"])
    let outer = try LibarchiveWriter.zips[1].pack(["b": "first", "a.zip": inner])
    let cut = try #require(outer.find(inner)) + inner.count + 16
    #expect(try open(outer.slice(upTo: cut)).contents == [":b": "first", ":a.zip": inner])
  }

  @Test func aDamagedMemberThrowsAndCanBeSalvaged() throws {
    var zip = Array(try LibarchiveWriter.zips[1].pack(["a": "0123456789"]))
    zip[try #require(Bytes(zip).find("0123456789"))] = 88
    let reader = try open(Bytes(zip)).makeReader()
    #expect(throws: FormatError.self) { try reader.open(folder: 0, file: 0) }
    #expect(try reader.salvage(folder: 0, file: 0)?.readAll() == "X123456789")
  }

  @Test func goesOnPastADamagedTarHeaderAndPastTheEndOfATar() throws {
    var first = Array(try LibarchiveWriter("ustar").pack(["c": "c", "b": "b", "a": "a"]))
    first[1024] = 88
    let evidence = try open(Bytes(first + LibarchiveWriter("ustar").pack(["d": "d"])))
    #expect(evidence.contents == [":c": "c", ":a": "a", ":d": "d"])
    #expect(evidence.gapPlaces == [":."])
  }

  @Test(arguments: [LibarchiveWriter("zip"), LibarchiveWriter("pax")])
  func namesCannotLeadOutAndLinksAreLeftOut(_ writer: LibarchiveWriter) throws {
    let archive = try writer.pack([
      .init(name: "../../up", content: "up"), .init(name: "/top//./file", content: "file"),
      .init(name: "folder/"), .init(name: "link", symbolicLink: "/etc/passwd"),
    ])
    #expect(try open(archive).contents == [#":\x2e\x2e/\x2e\x2e/up"#: "up", ":top/file": "file"])
  }

  @Test func aTarKeepsHardLinksAndExclusions() throws {
    let evidence = try open(
      LibarchiveWriter("pax").pack([
        .init(name: "Documents/a", content: "a"),
        .init(name: "Documents/private/", attribute: "com.apple.metadata:com_apple_backup_excludeItem"),
        .init(name: "Documents/private/b", hardLink: "Documents/a"), .init(name: "tmp/c"),
      ]))
    #expect(evidence.contents["archive:Documents/private/b"] == "a")
    #expect(
      evidence.eachFile { $0.backupReach(folder: $1, file: $2) } == [
        "archive:Documents/a": .likely, "archive:Documents/private/b": .excluded, "archive:tmp/c": .excluded,
      ])
  }

  @Test(arguments: [LibarchiveWriter("zip"), LibarchiveWriter("pax", filter: "gzip")])
  func readsALargeMemberAtAnyOffset(_ writer: LibarchiveWriter) throws {
    var random = SeededRandom(2)
    let noise = random.bytes(9000)
    let content = Bytes(joining: (0..<2600).map { _ in noise.slice(from: random.int(0..<9000)) })
    let source = try open(writer.pack(["large": content])).makeReader().open(folder: 0, file: 0).source
    for _ in 0..<40 {
      let offset = random.int(0..<content.count)
      let count = random.int(0..<600_000)
      let matches = try source.read(at: offset, upTo: count) == content.slice(from: offset).slice(upTo: count)
      #expect(matches)
    }
    let matches = try source.readAll() == content
    #expect(matches)
  }

  @Test func aLargeMemberWithAWrongChecksumThrowsAtItsEnd() throws {
    var bytes = Array(
      try LibarchiveWriter("zip").pack(["large": Bytes([UInt8](repeating: 7, count: 5 << 20))]))
    bytes[try #require(Bytes(bytes).find("PK\u{1}\u{2}")) + 16] ^= 1
    let zip = MemorySource(Bytes(bytes))
    var members: [ZipMember] = []
    #expect(ZipArchive.forEachEntry(in: zip) { members.append($0.member) } == nil)
    let source = try #require(members.first).open(in: zip)
    #expect(try source.read(at: 1 << 20, upTo: 1).first == 7)
    #expect(throws: FormatError.self) { try source.readAll().count }
  }

  @Test func aGzipThatHoldsNoTarIsOneFile() throws {
    let gzip = try LibarchiveWriter("raw", filter: "gzip").pack(["log": "text"])
    let evidence = try open(gzip)
    #expect(evidence.description.kind == "file")
    #expect(evidence.contents == [":archive": gzip])
  }

  @Test func refusesAZipWithAPassword() throws {
    var zip = Array(try LibarchiveWriter("zip").pack(["a": "a"]))
    zip[try #require(Bytes(zip).find("PK\u{1}\u{2}")) + 8] |= 1
    expectRefusal(saying: "protected by a password") { try open(Bytes(zip)) }
  }

  @Test(
    arguments: LibarchiveWriter.zips + [LibarchiveWriter("pax"), LibarchiveWriter("gnutar", filter: "gzip")])
  func survivesDamage(_ writer: LibarchiveWriter) throws {
    try expectSurvivesDamage(
      "archive", sample: writer.pack(["\(Self.home)/\(Self.home)": "long", "b": "short"]))
  }

  @Test(arguments: ["zipfile.ZIP_BZIP2", "zipfile.ZIP_LZMA"])
  func readsOtherZipMethods(_ method: String) throws {
    let zip = try python(["zipped('a', v * 500, \(method))"], on: "fake ")[0]
    #expect(try open(zip).contents == [":a": Bytes(utf8: String(repeating: "fake ", count: 500))])
    try expectSurvivesDamage("archive", sample: zip)
  }

  #if os(Linux)
    @Test(arguments: [
      "gnu", "pax --sparse-version=0.0", "pax --sparse-version=0.1", "pax --sparse-version=1.0",
    ])
    func fillsTheHolesOfASparseMember(_ format: String) throws {
      var content = [UInt8](repeating: 0, count: 200_000)
      for start in stride(from: 3000, to: 190_000, by: 6000) { content[start] = 1 + UInt8(start % 251) }
      try scratch.write("in/sparse", Bytes(content))
      try scratch.write("in/after", "after")
      // GNU tar looks for holes only in a file that has one.
      let script = """
        cd "$0" && truncate -s 1M in/sparse && tar -C in --format=\(format) -S --hole-detection=raw -cf tar sparse after
        """
      _ = try CommandRunner().run(["sh", "-c", script, scratch.path])
      let tar = try scratch.read("tar")
      let evidence = try open(tar)
      let matches = try evidence.contents == [":sparse": scratch.read("in/sparse"), ":after": "after"]
      #expect(matches)
      #expect(evidence.gaps.isEmpty)
      #expect(tar.count < 50_000)
      try expectSurvivesDamage("archive", sample: tar.slice(upTo: 4096))
    }
  #endif

  @Test(arguments: [LibarchiveWriter("zip"), LibarchiveWriter("pax")])
  func listsLinksAndEmptyFoldersByName(_ writer: LibarchiveWriter) throws {
    let archive = try writer.pack([
      .init(name: "a/"), .init(name: "a/b/"), .init(name: "a/b/file", content: "file"),
      .init(name: "a/empty/"), .init(name: "a/link", symbolicLink: "b"),
    ])
    #expect(try open(archive).nameOnlyEntries.map(\.path) == ["a/empty/", "a/link"])
  }
}
