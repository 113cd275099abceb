import Foundation
import ResidueFormats
import ResidueKit
import Testing

/// Noise must not crowd a ciphertext out of the key search, and a limit that does cut the search short is reported.
@Suite struct KeySearchLimitTests {
  private static let box = KeySearchTests.ciphertexts["aes-gcm"] ?? Bytes()

  private func noise(_ sizes: [Int]) -> [Bytes] {
    var random = SeededRandom(31)
    return sizes.map { random.bytes($0) }
  }

  /// A database with one table for each of these columns.
  private func database(_ columns: [(name: String, rows: [Bytes])]) throws -> [String: Bytes] {
    let statements = columns.enumerated().flatMap { number, column in
      ["CREATE TABLE t\(number)(\(column.name));"]
        + column.rows.map { "INSERT INTO t\(number) VALUES(x'\($0.hex)');" }
    }
    return try SQLiteWriter("BEGIN;\(statements.joined())COMMIT;").files(at: "Documents/a.sqlite")
  }

  /// A property list with each value under a key of its own, which starts with `prefix` and holds no digits.
  private func list(_ values: [Bytes], prefix: String = "") throws -> Bytes {
    let words = ["oak", "elm", "fir", "ash", "yew", "pine", "lime", "pear", "plum", "beech"]
    let members = values.enumerated().map { number, value in
      let name = String(number).compactMap(\.wholeNumberValue).map { words[$0] }.joined(separator: "_")
      return [prefix + name: Data(value)]
    }
    return try binaryPlist(members)
  }

  private func report(on files: [String: Bytes], hasKey: Bool = true) throws -> Report {
    var files = files
    if hasKey {
      files["Library/Preferences/com.example.bank.plist"] = try binaryPlist(["k": KeySearchTests.passphrase])
    }
    return try scan(files)
  }

  private func isOpened(_ report: Report) -> Bool {
    report.findings.contains { $0.rule == "crypto.key-exposed" }
  }

  private func limits(in report: Report) -> [String] {
    report.notes.filter { $0.contains("reached a limit") }
  }

  @Test func tokensInManyFilesDoNotHideACiphertextUnderTheSameName() throws {
    let values = noise(Array(repeating: 30, count: 100)) + [Self.box]
    var files: [String: Bytes] = [:]
    for (number, value) in values.enumerated() {
      let name =
        String(repeating: "a", count: number / 10 + 1) + String(repeating: "z", count: number % 10 + 1)
      files["Documents/\(name).plist"] = try binaryPlist(["token": Data(value)])
    }
    let found = try report(on: files)
    #expect(isOpened(found))
    #expect(limits(in: found).contains { $0.contains("not every value") })
  }

  /// The files are named alike or apart, and the values before the ciphertext have its size or another.
  @Test(arguments: [true, false], [40, box.count])
  func aKeyInThePreferencesIsTriedOnEveryFileOfAFolder(areAlike: Bool, size: Int) throws {
    var files: [String: Bytes] = [:]
    for (number, value) in (noise(Array(repeating: size, count: 60)) + [Self.box]).enumerated() {
      let word =
        String(repeating: "a", count: 9 - number / 10) + String(repeating: "z", count: number % 10 + 1)
      files["Documents/\(areAlike ? "item\(1000 + number)" : word).plist"] = try binaryPlist([
        "data": Data(value)
      ])
    }
    #expect(isOpened(try report(on: files)))
  }

  @Test(arguments: ["encrypted", "payload", "data"]) func aColumnsNameDoesNotMatter(name: String) throws {
    #expect(isOpened(try report(on: database([(name, [Self.box])]))))
    var shipped = try database([(name, [Self.box])])
    shipped["Bank.app/Info.plist"] = try binaryPlist(["CFBundleIdentifier": "com.example.bank"])
    shipped["Bank.app/main.jsbundle"] = Bytes(utf8: "var a=f({k:'\(KeySearchTests.passphrase)'});")
    #expect(isOpened(try report(on: shipped, hasKey: false)))
  }

  @Test func aNoteMasksAFileThatIsNamedAfterASearch() throws {
    let noisy = try #require(
      try database([("payload", noise(Array(repeating: 100, count: 40)))])["Documents/a.sqlite"])
    let searches = ["herpes", "garden", "lamps", "teapot"].map {
      #"{"query": "\#($0)", "searchedAt": 1778260795}"#
    }
    let history = Bytes(utf8: #"{"searchHistory": [\#(searches.joined(separator: ","))]}"#)
    let files = ["Documents/herpes": noisy, "Documents/zoo": noisy, "Documents/a.json": history]
    let notes = limits(in: try report(on: files)).joined()
    #expect(notes.contains("Documents/‹redacted›, "))
    #expect(!notes.contains("herpes"))
  }

  @Test func aValueInACacheOrOfADigestsSizeIsTried() throws {
    let cached = try database([("payload", [Self.box])]).values.map { ("Library/Caches/a.sqlite", $0) }
    #expect(isOpened(try report(on: Dictionary(uniqueKeysWithValues: cached))))
    #expect(
      isOpened(try report(on: database([("payload", [try #require(KeySearchTests.ciphertexts["cbc"])])]))))
  }

  @Test(arguments: [
    [1 << 20], [3 << 20, 3 << 20], Array(repeating: 32, count: 200), Array(repeating: 100, count: 200),
  ])
  func noiseBeforeItDoesNotUseUpItsShare(sizes: [Int]) throws {
    #expect(isOpened(try report(on: database([("data", noise(sizes)), ("payload", [Self.box])]))))
    #expect(isOpened(try report(on: database([("payload", noise(sizes) + [Self.box])]))))
  }

  @Test(arguments: [(32, 600), (100, 40)]) func otherColumnsDoNotUseUpItsShare(size: Int, count: Int) throws {
    let values = noise(Array(repeating: size, count: count)) + [Self.box]
    #expect(isOpened(try report(on: ["Documents/a.plist": list(values)])))
  }

  @Test func rowsThatWereLeftOutAreNoted() throws {
    let rows = noise(Array(repeating: Self.box.count, count: 8)) + [Self.box]
    let found = try report(on: database([("payload", rows)]))
    #expect(!isOpened(found))
    #expect(found.coverage.gaps.isEmpty)
    #expect(
      limits(in: found).contains { $0.contains("not every value") && $0.contains("Documents/a.sqlite") })
  }

  @Test func aFileThatWasNotReadForKeysIsNoted() throws {
    var files = try database([("payload", [Self.box])])
    #expect(limits(in: try report(on: files, hasKey: false)).isEmpty)
    files["Documents/large.txt"] = Bytes(utf8: String(repeating: "word ", count: 40_000))
    #expect(
      limits(in: try report(on: files, hasKey: false)).contains { $0.contains("not every possible key") })
  }

  @Test func aFileThatIsTooLargeIsNoted() throws {
    let large = Bytes(joining: Array(repeating: noise([1 << 20])[0], count: 17) + ["x"])
    let found = try report(on: ["Documents/a.bin": large])
    #expect(found.coverage.gaps.isEmpty)
    #expect(limits(in: found).contains { $0.contains("Documents/a.bin") })
  }

  @Test(arguments: [("encrypted_", true), ("", false)])
  func aValueThatWasNeverTriedIsAGapIfItsNameSaysThatItIsEncrypted(prefix: String, isGap: Bool) throws {
    let values = noise(Array(repeating: 70, count: 4200))
    let found = try report(on: ["Documents/a.plist": list(values, prefix: prefix)], hasKey: false)
    #expect(found.coverage.gaps.map(\.path) == (isGap ? ["Documents/a.plist"] : []))
    #expect(isGap || limits(in: found).contains { $0.contains("not every value") })
  }

  @Test func aKeyOpensTheLikeFilesThatTheSearchHadNoRoomFor() throws {
    let files = Dictionary(uniqueKeysWithValues: (10_000..<14_200).map { ("Documents/\($0).bin", Self.box) })
    let exposed = try report(on: files).findings.filter { $0.rule == "crypto.key-exposed" }
    #expect(exposed.map(\.occurrenceCount) == [4200])
  }

  @Test func theFirstRowsStandForAColumnOfDigestsOrIDs() throws {
    let found = try report(
      on: database([16, 20, 32, 64].map { ("value", noise(Array(repeating: $0, count: 500))) }))
    #expect(found.coverage.gaps.isEmpty)
    #expect(!limits(in: found).contains { $0.contains("not every value") })
  }
}
