import Foundation
import ResidueModel
import Testing

/// `--update-baseline`, narrow accepted entries and the pull request's comment, through the command.
@Suite struct TeamGateTests {
  private static let mail = "jo.fake@example.com"
  private static let who = #"{"who": "\#(mail)"}"#
  private let residue: CommandRunner

  init() throws { residue = try CommandRunner() }

  /// Scans a new container with these files.
  @discardableResult
  private func scan(_ files: [String: String], _ options: String...) throws -> CommandRunner.Outcome {
    let all = files.merging(["Library/Caches/tiles.txt": "four"]) { own, _ in own }
    let container = try Scratch(container: all.mapValues(Bytes.init(utf8:)))
    defer { withExtendedLifetime(container) {} }
    return try residue.run(
      [CommandRunner.executable, "scan", container.path, "--canary", "email=\(Self.mail)"] + options)
  }

  private func accept(_ entries: String...) throws {
    try residue.scratch.write("residue.json", text: #"{"accepted": [\#(entries.joined(separator: ", "))]}"#)
  }

  private func queue(_ events: String...) -> [String: String] {
    let batch = events.map {
      #"{"type": "track", "event": "\#($0)", "properties": {"email": "\#(Self.mail)"}}"#
    }
    return [
      "Library/Application Support/segment/key/0-segment-events":
        #"{"batch": [\#(batch.joined(separator: ","))]}"#
    ]
  }

  @Test func aFixIsLockedInAndANewLeakStaysOut() throws {
    let kept = ["Documents/a.json": Self.who]
    let mended = ["tmp/b.json": #"{"sender": "\#(Self.mail)"}"#]
    let added = ["Library/Caches/app.log": "sending \(Self.mail)\n"]
    try scan(kept.merging(mended) { $1 }, "--json", "base.json")
    #expect(try scan(kept, "--baseline", "base.json").output.contains("--update-baseline"))
    let update = try scan(kept.merging(added) { $1 }, "--baseline", "base.json", "--update-baseline")
    #expect(update.status == 1)
    #expect(update.errors.contains("dropped 1 fixed finding"))
    #expect(try scan(kept.merging(added) { $1 }, "--baseline", "base.json").status == 1)
    #expect(try scan(kept.merging(mended) { $1 }, "--baseline", "base.json").status == 1)
    let tightened = try residue.scratch.read("base.json")
    #expect(try scan(kept, "--baseline", "base.json", "--update-baseline").status == 0)
    #expect(try residue.scratch.read("base.json") == tightened)
  }

  @Test func anUpdateKeepsWhatItCouldNotVerifyAndAdmitsNoGap() throws {
    let files = ["Documents/a.json": Self.who, "tmp/b.json": #"{"pass": "\#(Self.mail)"}"#]
    try scan(
      files.merging(["Documents/c.json": #"{"pin": "Fake-Horse-77"}"#]) { $1 }, "--canary",
      "pin=Fake-Horse-77", "--json", "base.json")
    let damaged = ["Documents/a.json": Self.who, "Documents/x.sqlite": "SQLite format 3\0 and then nothing"]
    #expect(try scan(damaged, "--baseline", "base.json", "--update-baseline").status == 3)
    let baseline = try JSONDecoder().decode(Report.self, from: Data(residue.scratch.read("base.json")))
    #expect(Set(baseline.findings.map(\.canary)) == ["email", "pin"])
    #expect(baseline.findings.count == 2)
    #expect(baseline.coverage.gaps.isEmpty)
  }

  @Test func oneOldPlaceExcusesOnePlaceAfterAnyNumberOfUpdates() throws {
    let first = "signed in as \(Self.mail)\n"
    let second = "uploading for \(Self.mail)\n"
    try scan(["Library/Caches/app.log": first + second], "--json", "base.json")
    let split = ["Library/Caches/auth.log": first, "Library/Caches/upload.log": first + second]
    for _ in 0..<3 { #expect(try scan(split, "--baseline", "base.json", "--update-baseline").status == 1) }
  }

  @Test func aMergeKnowsThatOnePartHadAPassword() throws {
    try accept(#"{"rule": "canary", "reason": "Known"}"#)
    let lines = [
      "a": "typed Fake-Horse-77\n", "b": "typed Fake-Horse-77\nhttps://jo:Fake-Horse-77@api.example/v1\n",
    ]
    for (part, text) in lines {
      try scan(["Documents/a.log": text], "--canary", "typed=Fake-Horse-77", "--json", "\(part).json")
    }
    #expect(try residue("merge", "a.json", "b.json").status == 1)
  }

  @Test func anUpdateNeedsOneBaselineAControlThatWasFoundAndNoValues() throws {
    try scan(["Documents/a.json": Self.who], "--json", "base.json")
    let before = try residue.scratch.read("base.json")
    #expect(try scan([:], "--update-baseline").isRefusal(saying: "--baseline"))
    #expect(
      try scan([:], "--baseline", "base.json", "--baseline", "base.json", "--update-baseline").isRefusal(
        saying: "only once"))
    #expect(
      try scan([:], "--baseline", "base.json", "--update-baseline", "--reveal").isRefusal(saying: "--reveal"))
    let dead = try scan(
      [:], "--baseline", "base.json", "--update-baseline", "--canary", "nick=zafafabuvu", "--control", "nick")
    #expect(dead.errors.contains("a control canary is missing"))
    #expect(try residue.scratch.read("base.json") == before)
  }

  @Test func entriesNameEventsAndCoverAFindingBetweenThem() throws {
    func entry(_ event: String) -> String {
      #"{"rule": "canary", "canary": "email", "event": "\#(event)", "reason": "Known"}"#
    }
    try accept(entry("Newsletter Joined"))
    #expect(try scan(queue("Newsletter Joined")).status == 0)
    let second = try scan(queue("Newsletter Joined", "Order Viewed"))
    #expect(second.status == 1)
    #expect(second.output.contains("Order Viewed"))
    try accept(entry("Newsletter Joined"), entry("Order *"))
    #expect(try scan(queue("Newsletter Joined", "Order Viewed")).status == 0)
  }

  @Test func anEntryForANewEventIsEnoughAndNeverEntersTheBaseline() throws {
    try scan(queue("Signed In").merging(["tmp/a.json": Self.who]) { $1 }, "--json", "base.json")
    try accept(#"{"rule": "canary", "canary": "email", "event": "Checkout", "reason": "Known"}"#)
    #expect(
      try scan(queue("Signed In", "Checkout"), "--baseline", "base.json", "--update-baseline").status == 0)
    try accept()
    #expect(try scan(queue("Signed In", "Checkout"), "--baseline", "base.json").status == 1)
  }

  @Test func fewerValuesAreLockedInToo() throws {
    func cards(_ count: Int) -> [String: String] {
      let numbers = ["4539148803436467", "4556737586899855"].prefix(count).map {
        #"{"cardNumber": "\#($0)"}"#
      }
      return ["Documents/a.json": "[\(numbers.joined(separator: ","))]"]
    }
    try scan(cards(2), "--json", "base.json")
    #expect(try scan(cards(1), "--baseline", "base.json", "--update-baseline").status == 0)
    #expect(try scan(cards(2), "--baseline", "base.json").status == 1)
  }

  @Test func anEntryForAnyCanaryDoesNotCoverAPasswordUnderAnyKey() throws {
    try accept(#"{"rule": "canary", "reason": "Known"}"#)
    #expect(
      try scan(["Documents/a.json": #"{"x": "Fake-Horse-77"}"#], "--canary", "password=Fake-Horse-77").status
        == 1)
  }

  @Test func anEntryForAnyCanaryDoesNotCoverAPasswordThatLooksLikeAnAddress() throws {
    try accept(#"{"rule": "canary", "reason": "Known"}"#)
    let run = try scan(
      ["Documents/a.json": #"{"x": "Horse77@fake.org"}"#], "--canary", "password=Horse77@fake.org")
    #expect(run.status == 1)
  }

  /// Each of these fails a scan without canaries, so it must fail one with them.
  @Test(arguments: [
    ("Fake-Horse-77", "Documents/a.json", #"{"password": "Fake-Horse-77"}"#),
    ("Fake-Horse-77", "Documents/a.log", "login password=Fake-Horse-77\n"),
    ("Fake-Horse-77", "Documents/a.txt", "https://jo:Fake-Horse-77@api.example/v1\n"),
    ("739184", "Documents/a.json", #"{"pin": 739184}"#),
    ("4539148803436467", "Documents/a.json", #"{"card": "4539 1488 0343 6467"}"#),
    (
      "4539148803436467", "Documents/a.json",
      #"{"number": "4539148803436467", "cvv": "x", "expiry": "12/29"}"#
    ),
    (
      "See you at the old harbour at nine", "Documents/messages.json",
      #"[{"sender": "jo", "recipient": "al", "sentAt": 1767225600, "message": "See you at the old harbour at nine"}]"#
    ),
  ]) func anEntryForAnyCanaryDoesNotCoverASecret(_ value: String, _ path: String, _ content: String) throws {
    try accept(#"{"rule": "canary", "path": "Documents/*", "reason": "Known"}"#)
    #expect(try scan([path: content]).status == 1)
    let run = try scan([path: content], "--canary", "typed=\(value)")
    #expect(run.status == 1)
  }

  @Test func anEntryForAnyCanaryCoversAnAddressAndALabelCoversAPassword() throws {
    try accept(#"{"rule": "canary", "path": "Documents/*", "reason": "Known"}"#)
    #expect(try scan(["Documents/a.json": #"{"email": "\#(Self.mail)"}"#]).status == 0)
    try accept(#"{"rule": "canary", "canary": "typed", "reason": "Known"}"#)
    #expect(
      try scan(["Documents/a.json": #"{"password": "Fake-Horse-77"}"#], "--canary", "typed=Fake-Horse-77")
        .status == 0)
  }

  @Test func theCommentsEntryWorksOnlyOnceItHasAReason() throws {
    try scan([:], "--json", "base.json")
    let files = queue("Order Viewed").merging(["tmp/a.json": #"{"email": "al.fake@example.org"}"#]) { $1 }
    let comment = try scan(files, "--baseline", "base.json", "--markdown", "-").output
    #expect(comment.hasPrefix("## residue failed: 2 new findings\n"))
    #expect(comment.contains("It passes because its severity is low"))
    let entry = String(try #require(comment.split(separator: "\n").first { $0.hasPrefix(#"{ "rule""#) }))
    try accept(entry)
    #expect(try scan(files).isRefusal(saying: "write why the team accepts"))
    try accept(entry.replacing(#""reason": """#, with: #""reason": "Agreed""#))
    #expect(try scan(files).status == 0)
    #expect(try scan(queue("Order Viewed", "Ad Viewed")).status == 1)
  }

  @Test(arguments: [
    ("", "is empty"), ("// Later.\n", "is empty"), (#"{"title": ""}"#, #""title": it is empty"#),
  ])
  func anEmptyConfigurationOrTitleIsNamed(_ text: String, _ message: String) throws {
    try residue.scratch.write("residue.json", text: text)
    #expect(try scan([:]).isRefusal(saying: message))
  }
}
