import Foundation
import ResidueFormats
import ResidueKit
import Testing

/// A report without `--reveal` shows no value, whichever name an app made of it.
@Suite struct RedactionTests {
  private func forms(of value: String) -> [String] {
    let bytes = Bytes(utf8: value)
    let words = value.split { !$0.isLetter && !$0.isNumber }
    let hashes = HashFunction.allCases.map { $0.hash(bytes).hex }
    func urlSafe(_ bytes: Bytes) -> String {
      Data(bytes).base64EncodedString().replacing("/", with: "_").replacing("+", with: "-").replacing(
        "=", with: "")
    }
    return ["_", "-", ",", "", "%20"].map { words.joined(separator: $0) } + hashes + [
      value, value.uppercased(), words.map(\.capitalized).joined(), bytes.hex, bytes.hex.uppercased(),
      urlSafe(bytes),
      String(hashes[3].prefix(16)), hashes[0].uppercased(), urlSafe(HashFunction.md5.hash(bytes)),
    ]
  }

  /// Puts each name wherever a report takes names from, with a finding beneath it.
  private func files(named names: [String]) throws -> [String: Bytes] {
    let keys = names.flatMap { [$0, "last_\($0)_seen", "https://a.example/users/\($0)/x"] }
    var files = [
      "Library/Preferences/a.plist": try binaryPlist(keys.reduce(into: [:]) { $0[$1] = ["pin": "7391"] })
    ]
    let database = try SQLiteWriter()
    for (number, name) in names.enumerated() {
      files["Documents/\(name)/\(number)-\(name).json"] = #"{"pin": "7391"}"#
      files["tmp/\(number) \(name).plist"] = "bplist00 cut"
      files["tmp/\(number).zip"] = try LibarchiveWriter("zip").pack([name: #"{"pin": "7391"}"#])
      try database.run(
        #"CREATE TABLE "\#(number) \#(name)"("\#(name)"); INSERT INTO "\#(number) \#(name)" VALUES('{"pin": "7391"}')"#
      )
    }
    return files.merging(database.files(at: "Documents/a.sqlite")) { $1 }
  }

  private func shown(_ names: [String], in report: Report) throws -> [String] {
    let comparison = report.compared(with: try scan([:]))
    let texts = ReportFormat.allCases.flatMap { [report.text(as: $0), comparison.text(as: $0)] }
      .map { Bytes(utf8: $0.lowercased()) }
    return names.filter { name in texts.contains { $0.find(Bytes(utf8: name.lowercased())) != nil } }
  }

  @Test(arguments: 0..<4)
  func noFormOfAValueShows(seed: Int) throws {
    var random = SeededRandom(UInt64(seed))
    let first = random.text(6, from: "ghiklmnoprstu")
    let second = random.text(7, from: "ghiklmnoprstu")
    let value =
      seed % 2 == 0
      ? "\(first).\(second)@fakemail.net" : "\(first.capitalized)-\(second)-\(random.int(10..<99))"
    let isCanary = seed < 2
    var files = try files(named: forms(of: value))
    files["Documents/found.json"] = Bytes(utf8: #"{"\#(seed == 3 ? "password" : "a")": "\#(value)"}"#)
    // An excerpt prints the names beside a finding.
    for (number, form) in forms(of: value).enumerated() {
      files["Documents/beside/\(number).json"] = Bytes(try JSONEncoder().encode(["pin": "7391", form: form]))
    }
    let report = try scan(files) { if isCanary { $0.canaries = [try Canary(label: "typed", value: value)] } }
    #expect(report.findings.count > 3)
    #expect(
      report.findings.flatMap(\.occurrences).contains { $0.path.contains("beside") && $0.excerpt != nil })
    let visible = try shown(forms(of: value), in: report)
    #expect(visible == [])
  }

  @Test func addressesAndNumbersDoNotShowThoughNoRuleReportsThem() throws {
    let names = [
      "jo@fakemail.net_done", "jo%40fakemail,org", "+14155550199", "415-555-0199", "8901260000000000006",
    ]
    #expect(
      try shown(
        ["jo@fakemail", "jo%40", "4155550199", "555-0199", "89012600"], in: scan(files(named: names))) == [])
  }

  @Test(arguments: [
    "icon@2x.png", "1700000000123.json", "20261225101500.log", "lodash@4.17.min.js",
    "4D36E96E-E325-11CE-BFC1-080021031812",
  ])
  func anOrdinaryNameStays(name: String) { #expect(PersonalText.masked(in: name) == name) }

  @Test func aCanaryInTheAppsIDDoesNotShowAndTheAppStaysTheSame() throws {
    let files: [String: Bytes] = ["Documents/a.json": #"{"pin": "7391"}"#]
    let masked = try scan(files) { $0.canaries = [try Canary(label: "user", value: "bank")] }
    #expect(!masked.text(as: .json).contains("example.bank"))
    let changes = masked.compared(with: try scan(files)).changes
    #expect(changes.filter { $0.finding.canary == nil }.map(\.status) == ["unchanged"])
  }

  @Test func theHashesOfAnyNumberOfValuesAreMasked() throws {
    let addresses = (0..<5200).map { "fake.user\($0)@fakemail.net" }
    let hashes = addresses.suffix(20).map { HashFunction.md5.hash(Bytes(utf8: $0)).hex }
    var files = ["Documents/a.txt": Bytes(utf8: addresses.joined(separator: "\n"))]
    for hash in hashes { files["tmp/\(hash).plist"] = try binaryPlist(["a": 1]) }
    #expect(try shown(hashes, in: scan(files)) == [])
  }

  @Test func theNamesOfNetworksDoNotShow() throws {
    let secret = ["password": "Fake-Horse-7"]
    let plist = try binaryPlist([
      "wifi.network.ssid.Bokemu Home": secret, "ssid_Tavosa-5G": secret, "knownNetworks": ["Zukipo": secret],
      "ssid_list": secret,
    ])
    #expect(
      try shown(["Bokemu", "Tavosa", "Zukipo", "ssid_list"], in: scan(["a.plist": plist])) == ["ssid_list"])
  }

  @Test func aBirthDateFromALaterRowDoesNotShow() throws {
    let people = (0..<9).map { #"{"fullName": "Jo Fake\#($0)", "birthDate": "197\#($0)-03-1\#($0)"}"# }
    let report = try scan([
      "Documents/users.json": Bytes(utf8: "[\(people.joined(separator: ","))]"),
      "Documents/a 1978-03-18.json": #"{"pin": "7391"}"#,
    ])
    #expect(try shown(["1978-03-18", "Documents/a "], in: report) == ["Documents/a "])
  }

  @Test func aFoundWordStaysInTheProgrammersNames() throws {
    let database = try SQLiteWriter(
      """
      CREATE TABLE ZSTUDENTSUSER(ZPASSWORD); INSERT INTO ZSTUDENTSUSER VALUES('Students'), ('Kowalczyk');
      CREATE TABLE chat_students(pin); INSERT INTO chat_students VALUES('7391');
      CREATE TABLE chat_kowalczyk(pin); INSERT INTO chat_kowalczyk VALUES('7391');
      CREATE TABLE students(pin); INSERT INTO students VALUES('7391')
      """)
    let tables = try scan(database.files(at: "a.sqlite")).findings.map {
      $0.occurrences[0].structuredLocation.words[0]
    }
    #expect(Set(tables) == ["ZSTUDENTSUSER", "chat_students", "chat_‹redacted›", "‹redacted›"])
  }

  @Test func theListOfAppsIsMaskedToo() throws {
    let residue = try CommandRunner()
    for path in ["Documents/a.txt", "Library/b.txt"] {
      try residue.scratch.write("case/+14155550199/\(path)", "x")
    }
    let listed = try residue("apps", "case").output
    #expect(listed.contains("‹redacted›"))
    #expect(!listed.contains("4155550199"))
  }
}
