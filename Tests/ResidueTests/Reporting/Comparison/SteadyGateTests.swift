import ResidueKit
import Testing

@testable import ResidueReporting

@Suite struct SteadyGateTests {
  private static let mail = "jo.fake@example.com"
  private static let lower = "abcdefghijklmnopqrstuvwxyz"
  private static let upper = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
  private static let digits = "0123456789"
  private static let hex = digits + "abcdef"
  private static let base62 = lower + upper + digits

  /// A prefix, an alphabet and a length.
  private static let styles: [(String, String, Int)] = [
    ("", hex, 8), ("", hex, 24), ("", hex.uppercased(), 12), ("", digits, 6), ("", digits, 19),
    ("", base62, 8), ("", base62, 11), ("", base62, 20), ("", base62 + "-_", 21), ("", base62 + "-_", 11),
    ("", upper + digits, 8), ("01J", upper + digits, 23), ("mj", lower + digits, 6),
    ("c", lower + digits, 24), ("", lower, 12),
    ("cus_", base62, 14), ("usr-", lower + digits, 10), ("qa", lower, 6), ("U0", upper + digits, 9),
    ("", upper, 10),
  ]

  private func run(_ files: [String: String]) throws -> Report {
    try scan(files.mapValues(Bytes.init(utf8:))) {
      $0.canaries = [try Canary(label: "email", value: Self.mail)]
    }
  }

  private func files(_ id: () -> String, count: Int, more: String? = nil) -> [String: String] {
    let who = #"{"who": "\#(Self.mail)"}"#
    var files = [
      "Documents/users/\(id())/profile.json": who,
      "Documents/keys.json":
        #"{"email_\#(id())": "\#(Self.mail)", "https://a.example/v1/\#(id())/me": {"to": "\#(Self.mail)"}}"#,
      "Documents/app.log": (0..<count).map { _ in "2026-05-08 17:19:55 GET /items/\(id()) as \(Self.mail)\n" }
        .joined(),
    ]
    for _ in 0..<count { files["tmp/\(id()).json"] = who }
    switch more {
    case "file": files["tmp/tracker.json"] = who
    case "folder": files["Documents/users/analytics/profile.json"] = who
    case "key": files["Documents/keys.json"]?.replace("}}", with: #"}, "email_marketing": "\#(Self.mail)"}"#)
    case "statement":
      files["Documents/app.log"]? += "2026-05-08 17:19:55 POST /adverts/\(id()) as \(Self.mail)\n"
    default: break
    }
    return files
  }

  @Test func aSearchThatMasksAFilesStemIsNoChange() throws {
    let runs = try ["pillow", "session"].map { word in
      let searches = [word, "garden", "lamps", "teapot"].map {
        #"{"query": "\#($0)", "searchedAt": 1778260795}"#
      }
      return try run([
        "Documents/session.json": #"{"who": "\#(Self.mail)"}"#,
        "Documents/a.json": #"{"searchHistory": [\#(searches.joined(separator: ","))]}"#,
      ])
    }
    #expect(runs[1].findings.contains { $0.occurrences[0].path == "Documents/‹redacted›.json" })
    #expect(Set(ReportDiff(old: runs[0], new: runs[1]).changes.map(\.status)) == [.unchanged])
  }

  @Test func anUpdateLocksInFewerLabels() {
    let runs = [5, 2].map { count in Bank.report([Bank.finding { $0.unprintedLabels = count }]) }
    #expect(ReportDiff(old: runs[0], new: runs[1]).tightenedBaseline?.findings[0].unprintedLabels == 2)
  }

  @Test func anEntryForEachFileOfAFindingAcceptsIt() throws {
    let paths = ["tmp/upload-10231.json", "tmp/upload-10232.json"]
    let entries = paths.map { #"{"rule": "password.plain", "path": "\#($0)", "reason": "Agreed"}"# }
    let files = Dictionary(
      uniqueKeysWithValues: paths.map { ($0, Bytes(utf8: #"{"password": "Fake-Horse-77"}"#)) })
    let report = try scan(files) {
      $0.configuration = try Configuration(json: #"{"accepted": [\#(entries.joined(separator: ","))]}"#)
    }
    #expect(report.findings.map { $0.accepted != nil } == [true])
  }

  @Test func aMergeCountsLabelsWhateverTheOrderOfItsShards() {
    let shards = [1, 3].map { count in Bank.report([Bank.finding { $0.unprintedLabels = count }]) }
    #expect([shards, shards.reversed()].map { ReportMerge.merge($0).findings[0].unprintedLabels } == [3, 3])
  }

  @Test func anIDThatStartsLikeAPrefixIsNoChange() throws {
    let runs = try ["xYo7mj5RXC650Z7j1kQrz", "r_3KMvYX1sLAcAomyqYcI", "lawoumIyHM-suRybbHT3G"].map {
      try run(["Documents/keys.json": #"{"email_\#($0)": "\#(Self.mail)"}"#])
    }
    #expect(
      runs.flatMap { ReportDiff(old: runs[0], new: $0).changes.map(\.status) } == [
        .unchanged, .unchanged, .unchanged,
      ])
  }

  @Test(arguments: [14, 24]) func aCustomersIDIsNoChange(length: Int) throws {
    var random = SeededRandom(5)
    let runs = try (0..<25).map { _ in
      try run([
        "Documents/keys.json": #"{"email_cus_\#(random.text(length, from: Self.base62))": "\#(Self.mail)"}"#
      ])
    }
    #expect(runs.allSatisfy { $0.findings[0].occurrences[0].location.hasPrefix("email_cus_") })
    #expect(Set(runs.flatMap { ReportDiff(old: runs[0], new: $0).changes.map(\.status) }) == [.unchanged])
  }

  @Test(arguments: styles.indices)
  func idsAreNoChangeAndEveryChangeIsRed(style: Int) throws {
    var random = SeededRandom(UInt64(style))
    let (prefix, alphabet, length) = Self.styles[style]
    func id() -> String {
      prefix + String((0..<length).map { _ in Array(alphabet)[random.int(0..<alphabet.count)] })
    }
    let baseline = try run(files(id, count: 2))
    for count in 1...3 {
      let changes = ReportDiff(old: baseline, new: try run(files(id, count: count))).changes
      #expect(
        changes.filter { $0.status != .unchanged }.map {
          "\($0.status) \($0.finding.occurrences.map { [$0.path, $0.location] })"
        } == [])
    }
    for change in ["file", "folder", "key", "statement"] {
      #expect(
        Verdict(ReportDiff(old: baseline, new: try run(files(id, count: 2, more: change)))).exitCode == 1,
        "\(change)")
    }
  }

  @Test(arguments: [
    (#"params ["plan": "free", "email": "@", "a": 1]"#, #"params ["email": "@", "a": 1, "plan": "free"]"#, 0),
    ("[main] [Auth] login @", "[background] [Auth] login @", 0),
    ("[Auth] login @", "[Adverts] login @", 1),
    ("track sign_in_v2 @", "track ad_click_v2 @", 1),
    ("login:\n{\n  email = @;\n}", "advert:\n{\n  email = @;\n}", 1),
  ])
  func aStatementIsItsConstantWords(old: String, new: String, exit: Int) throws {
    let reports = try [old, new].map {
      try run(["Documents/debug.txt": "17:19:55 \($0.replacing("@", with: Self.mail))\n"])
    }
    #expect(Verdict(ReportDiff(old: reports[0], new: reports[1])).exitCode == Int32(exit))
  }

  @Test(arguments: [
    ("7250.74", "sent 7250.740000"), ("7250.74", "sent 7250.740234"),
    ("1957-04-15", "dob 1957-04-14 23:00:00 +0000"),
    ("1957-04-15", "on 4/15/57"), ("1957-04-15", #"{"birthday": -1379496168}"#),
    ("941605", #"got ["9", "4", "1", "6", "0", "5"]"#),
    (
      "7250.74",
      #"{"exponent": -2, "length": 2, "isNegative": false, "isCompact": true, "mantissa": [4178, 11, 0, 0, 0, 0, 0, 0]}"#
    ),
  ])
  func findsValuesAsFoundationWritesThem(typed: String, stored: String) throws {
    #expect(
      try scan(["Documents/a": Bytes(utf8: stored)]) { $0.canaries = [try Canary(label: "a", value: typed)] }
        .canariesNotFound == [])
  }

  @Test func theEntriesOfAnIssueAcceptItAndNoOtherKey() throws {
    let page = try run(["tmp/20260508.json": #"{"who": "\#(Self.mail)", "to": "\#(Self.mail)"}"#]).text(
      as: .html)
    let entries = try #require(page.firstMatch(of: /(?s)"folded policy".*?<pre[^>]*>(.*?)<\/pre>/)).1
      .replacing("&quot;", with: "\"").replacing(#""reason": """#, with: #""reason": "Agreed""#)
    let report = try scan([
      "tmp/20260611.json": Bytes(utf8: #"{"who": "\#(Self.mail)", "adId": "\#(Self.mail)"}"#)
    ]) {
      $0.canaries = [try Canary(label: "email", value: Self.mail)]
      $0.configuration = try Configuration(json: #"{"accepted": [\#(entries)]}"#)
    }
    #expect(report.findings(atLeast: .low).map { $0.occurrences[0].location } == ["adId"])
  }

  @Test(arguments: ["draft:", "session_", "Cognito.4ab7kq2.", "7."]) func aUUIDInALabelIsNoChange(
    prefix: String
  ) throws {
    var random = SeededRandom(31)
    let fingerprints = try (0..<12).map { _ in
      let id = [8, 4, 4, 4, 12].map { random.text($0, from: "0123456789ABCDEF") }.joined(separator: "-")
      let pair = #"[{"name": "key_\#(prefix + id)", "value": {"who": "\#(Self.mail)"}}]"#
      return try run(["Documents/a.json": pair]).findings.map(\.fingerprint)
    }
    #expect(Set(fingerprints).count == 1)
    #expect(fingerprints[0].count == 1)
  }
}
