import Foundation
import ResidueKit
import Testing

/// A redacted report prints names and never values, and nothing in it can be worked back to a value.
@Suite struct PrintingTests {
  private static let secret = #"{"password": "Fake-Horse-7"}"#
  private static let letters = "ghiklmnoprstu"
  private static let base62 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

  private func report(_ files: [String: String], sql: String? = nil) throws -> Report {
    let database = try sql.map { try SQLiteWriter($0).files(at: "Documents/a.sqlite") } ?? [:]
    return try scan(files.mapValues(Bytes.init(utf8:)).merging(database) { $1 })
  }

  private func printed(_ report: Report) throws -> String {
    let fixed = try scan([:]).compared(with: report)
    return ReportFormat.allCases.flatMap { [report.text(as: $0), fixed.text(as: $0)] }.joined()
  }

  /// Every place from which a value could get into a report: the cells beside a finding, the words of its log line,
  /// and the names on the way to it.
  private func evidence(password: String, private word: String, token: String) throws -> Report {
    func json(_ value: Any) throws -> String {
      String(decoding: try JSONSerialization.data(withJSONObject: value, options: .sortedKeys), as: UTF8.self)
    }
    let name = word.capitalized
    let found = ["password": password]
    return try report(
      [
        "Documents/event.json": json(["event": "Check-up with Dr \(name)", "password": password]),
        "Documents/pairs.json": json([
          ["name": "Mara \(name)", "value": found], ["name": name, "value": found],
        ]),
        "Documents/typed.json": json([["name": "\(name) phone", "value": "+14155550123"]]),
        "Documents/keys.json": json(["https://a.example/reset/\(token).json": found, "seen_\(token)": found]),
        "Documents/searches.json": json(["recentSearches": [["query": word, "at": 1_778_260_795]]]),
        "Library/Caches/\(word).json": json(found), "tmp/upload_\(token).json": json(found),
        "Library/Logs/app.log": """
        2026-05-08 17:19:55 login password="\(password)" note="\(name) \(word)" token="\(token)" done
        2026-05-08 17:19:56 retry access_token=\(token) with password: "\(password)" then stop

        """,
      ],
      sql: """
        CREATE TABLE logins(name, password); INSERT INTO logins VALUES('\(name) clinic portal', '\(password)');
        CREATE TABLE vault(key, password); INSERT INTO vault VALUES('\(token)', '\(password)'), ('\(name)', 'Fake-Mule-8');
        CREATE TABLE store(key, value); INSERT INTO store VALUES('Notes on \(name)', '\(try json(found))')
        """)
  }

  @Test(arguments: 0..<6)
  func plantedValuesDoNotShowAndChangingThemChangesNothing(seed: Int) throws {
    var random = SeededRandom(UInt64(seed))
    let passwords = [
      "sunflower", "moonlight", "fake horse [7] battery, staple", "Fa;ke/Horse{7", "Fake-Horse-7", "done",
    ]
    let reports = try (0..<2).map { run in
      let word = random.text(9, from: Self.letters)
      let token = random.text(28, from: Self.base62)
      let report = try evidence(
        password: passwords[(seed + run) % passwords.count], private: word, token: token)
      let text = try printed(report).lowercased()
      #expect(
        [word, String(token.prefix(12)), String(token.suffix(12))].filter { text.contains($0.lowercased()) }
          == [])
      return report
    }
    #expect(reports[0].findings.count >= 12)
    #expect(Array(reports[0].findings.difference(from: reports[1].findings)) == [])
    #expect(reports[0].artifacts.map(\.path) == reports[1].artifacts.map(\.path))
  }

  @Test(arguments: [
    ("forecast/48.129855,11.515738", "129855"), ("lat/48.129855/lon/-11.5157", "5157"),
    ("48_129,11_5157.png", "5157"),
    ("lookup/%28415%29%20555-0142", "0142"), ("call/020%25207946%25200958", "0958"),
    ("tel/06.12.34.56.78", "34.56"),
    ("users/jo%2Bfake@m%C3%BCller.example", "jo%"), ("users/zo\u{EB}fake@example.org-2.json", "fake@"),
    ("4539 1488 0343 6467.json", "0343"), ("2026-05-08_4539-1488-0343-6467", "0343"),
    ("pin_DE89370400440532013000", "32013"), ("ibanGB29%20NWBK%206016%201331%209268%2019", "NWBK"),
    ("t=q8Xw3LmZ0pR7vT2yB5nKfa4e;v=2", "q8Xw"), ("reset/0fa4e1b7c93d5f628a0b4c7d9e1f3a5b_done", "0fa4e"),
  ])
  func personalDataAndSecretsInANameDoNotShow(name: String, part: String) throws {
    let found = try report(["Documents/a.json": #"{"https://a.example/\#(name)": \#(Self.secret)}"#])
    #expect(!found.findings(atLeast: .high).isEmpty)
    #expect(found.findings.flatMap(\.occurrences).map(\.location).filter { $0.contains(part) } == [])
  }

  @Test(arguments: [
    "Library/Application Support/supportTickets/support_cache.json",
    "tmp/com.example.bank 2026-05-08--17-19-55-123.json",
    "tmp/192.168.100.200_1778260795.123456.json", "tmp/upload-4D36E96E-1325-1100-8333-080021031812.json",
    "tmp/0fa4e1b7c93d5f628a0b4c7d9e1f3a5b.json", "tmp/UIKBDictationLanguageModelCacheV2.json",
    "tmp/Screenshot 2026-05-08 at 17.19.55.json",
  ])
  func anOrdinaryPathStaysAndKeepsItsFingerprint(path: String) throws {
    let alone = try report([path: Self.secret])
    let beside = try report([path: Self.secret, "Documents/b.json": #"{"password": "Support"}"#])
    #expect(
      beside.findings.first { $0.occurrences[0].path == path }?.fingerprint == alone.findings[0].fingerprint)
  }

  @Test(arguments: [
    ("lastSession", "lastSession"), ("ad_click", "ad_click"), ("handles", "handles"),
    ("CalDAVPrincipals", "CalDAVPrincipals"), ("mara77", "‹redacted›"),
    ("persist:root", "persist:root"),
    ("user_48213", "user_‹redacted›"), ("Authorization", "Authorization"), ("Jane Fake", "‹redacted›"),
    ("Kowalczyk", "‹redacted›"), ("jane.kowalczyk", "‹redacted›"), ("4821", "‹redacted›"),
    ("Jane_Kowalczyk", "‹redacted›"), ("MaraGreen", "‹redacted›"), ("jane@corp", "‹redacted›"),
    ("s3cr3t_Pw", "‹redacted›"),
    ("X-Amz-Security-Token", "X-Amz-Security-Token"), ("@app:session", "@app:session"),
  ])
  func aLabelIsPrintedOnlyIfAProgrammerChoseIt(label: String, expected: String) throws {
    let found = try report(["Documents/a.json": #"[{"name": "\#(label)", "value": \#(Self.secret)}]"#])
    #expect(found.findings(atLeast: .high).map(\.occurrences[0].location) == ["[0] › \(expected) › password"])
  }

  @Test func aLongValueThatAFormHasEncodedDoesNotShow() throws {
    let secret = (1...60).map { "Fake\($0)" }.joined(separator: " ")
    let name = "draft:" + secret.replacing(" ", with: "+")
    let scrubber = Scrubber(values: [FoundValue(Bytes(utf8: secret), .sensitive)], detector: Walk.detector)
    #expect(Printer(scrubber).key(name).wrappedValue == "draft:‹redacted›")
  }

  @Test func moreLabelsThatAreNotPrintedAreGrowth() throws {
    func events(_ names: String...) throws -> Report {
      let rows = names.map { "('\($0)', '\(Self.secret)')" }.joined(separator: ",")
      return try report([:], sql: "CREATE TABLE events(name, props); INSERT INTO events VALUES\(rows)")
    }
    let old = try events("Signed In", "Order 1001 Paid")
    #expect(try events("Signed In", "Order 2002 Paid", "Order 3003 Paid").compared(with: old).verdict.passes)
    #expect(
      try events("Signed In", "Order 1001 Paid", "Ad Clicked").compared(with: old).changes.map(\.status) == [
        "grew"
      ])
  }

  @Test func aStatementKeepsOneByteForEachWord() throws {
    let found = try report([
      "Library/Logs/a.log": "17:19:55 refreshing sign_in_v2 login password=Fake-Horse-7\n"
    ])
    let words = try #require(found.findings[0].occurrences[0].statementWords).split(separator: " ").dropLast()
    #expect(words.map(\.count) == [2, 2, 2, 2])
  }

  @Test func aFingerprintDoesNotDependOnOtherApps() throws {
    let phone = try Scratch()
    for (app, content) in [
      ("bank", #"{"bokemu7-store": {"pin": "7391"}}"#), ("other", #"{"password": "bokemu7"}"#),
    ] {
      try phone.write(
        "\(app)/.com.apple.mobile_container_manager.metadata.plist",
        try binaryPlist(["MCMMetadataIdentifier": "com.example.\(app)", "MCMMetadataContentClass": 2]))
      try phone.write("\(app)/Documents/a.json", text: content)
    }
    var scan = Scan(path: phone.path)
    let whole = try scan.run()
    scan.options.apps = ["com.example.bank"]
    let one = try scan.run()
    #expect(!whole.text(as: .json).contains("bokemu7"))
    #expect(
      whole.findings.filter { $0.app == "com.example.bank" }.map(\.fingerprint)
        == one.findings.map(\.fingerprint))
    #expect(
      whole.compared(with: one).changes.filter { $0.finding.app == "com.example.bank" }.map(\.status) == [
        "unchanged"
      ])
  }

  @Test(arguments: [
    (#"search({"text":"fake divorce lawyer"})"#, "search(‹redacted›)"),
    ("search(first:5,text:fake lawyer).edges", "search(‹redacted›).edges"),
    ("init(name:value:)", "init(name:value:)"), ("/weather/48.208/16.373", "/weather/‹redacted›"),
    ("https%3A%2F%2Fa.example%2Fs%3Fq%3Dfake%20lawyer", "https%3A%2F%2Fa.example%2Fs%3F‹redacted›"),
    ("tmp/session_9f86d081884c7d659a2feaa0c55ad015.json", "tmp/session_‹redacted›.json"),
    ("tmp/9f86d081884c7d659a2feaa0c55ad015.json", "tmp/9f86d081884c7d659a2feaa0c55ad015.json"),
  ])
  func argumentsAndNamedTokensDoNotShow(name: String, printed: String) {
    #expect(Printer(Scrubber(detector: Walk.detector)).text(name).wrappedValue == printed)
  }
}
