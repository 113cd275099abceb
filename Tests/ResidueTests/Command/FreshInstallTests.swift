import ResidueModel
import Testing

/// `logout --fresh`, for an app that puts rows of its own into the tables that the user's rows go to.
@Suite struct FreshInstallTests {
  private let residue: CommandRunner

  init() throws { residue = try CommandRunner() }

  private func source(_ name: String, _ sql: String) throws -> String {
    for (path, bytes) in try SQLiteWriter(sql).files(at: "\(name)/Documents/store.sqlite") {
      try residue.scratch.write(path, bytes)
    }
    return name
  }

  private func logout(fresh: String, signedIn: String, signedOut: String) throws -> CommandRunner.Outcome {
    try residue(
      "logout", source("in", signedIn), source("out", signedOut), "--fresh", source("fresh", fresh), "--json",
      "-")
  }

  private static func welcome(_ count: Int) -> [String] {
    (0..<count).map { "We welcome you to step \($0) of the tour." }
  }
  private static let said: [String] = (0..<12).map { "Fake note \($0)" }

  private static func chat(_ texts: [String]) -> String {
    "CREATE TABLE messages(sender, sent_at, body); INSERT INTO messages VALUES "
      + texts.enumerated().map { "('u\($0 % 2)', \(1_778_260_795 + $0), '\($1)')" }.joined(separator: ",")
  }

  @Test(arguments: [2, 6, 1000], [false, true])
  func onlyTheSeededRowsAreCancelled(seeded: Int, userComesFirst: Bool) throws {
    let welcome = Self.welcome(seeded)
    func table(_ own: [String]) -> String { Self.chat(userComesFirst ? own + welcome : welcome + own) }
    #expect(try logout(fresh: table([]), signedIn: table(Self.said), signedOut: table([])).status == 0)
    let outcome = try logout(fresh: table([]), signedIn: table(Self.said), signedOut: table([Self.said[9]]))
    #expect(outcome.status == 1)
    #expect(try outcome.report().findings.map(\.occurrenceCount) == [1])
  }

  @Test func aMessageThatArrivedAfterTheSignedInCopyCounts() throws {
    let welcome = Self.welcome(8)
    let outcome = try logout(
      fresh: Self.chat(welcome), signedIn: Self.chat(welcome + Self.said),
      signedOut: Self.chat(welcome + ["Fake late note"]))
    #expect(outcome.status == 1)
  }

  @Test func seededRowsAreCancelledEvenIfTheyLookHarmlessAlone() throws {
    let seeded =
      "CREATE TABLE entry(sender, body); INSERT INTO entry VALUES "
      + Self.welcome(8).map { "(NULL, '\($0)')" }.joined(separator: ",")
    let used = seeded + Self.said.map { ", ('u1', '\($0)')" }.joined()
    #expect(try logout(fresh: seeded, signedIn: used, signedOut: seeded).status == 0)
    #expect(try logout(fresh: seeded, signedIn: used, signedOut: used).status == 1)
  }

  @Test func aCatalogueDoesNotCancelWhatTheUserChoseFromIt() throws {
    let catalogue = "CREATE TABLE choices(body); INSERT INTO choices VALUES ('Fake note 0'), ('Fake note 1');"
    let used = catalogue + Self.chat(["Fake note 0", "Fake note 1"])
    #expect(try logout(fresh: catalogue, signedIn: used, signedOut: used).status == 1)
  }

  @Test(arguments: ["payments(merchant, date, amount)", "calls(caller, date, duration)"])
  func amountsAndTimesAreCancelledOneByOne(table: String) throws {
    func rows(at times: [Int]) -> String {
      "CREATE TABLE \(table); INSERT INTO \(table) VALUES "
        + times.map { "('Fake Cafe', \(1_778_260_795 + $0), 31)" }.joined(separator: ",")
    }
    let seeded = Array(0..<8)
    let seededAgain = Array(500..<508)
    for (left, status) in [(seeded, Int32(0)), (seededAgain, 0), (seeded + [109], 1)] {
      let outcome = try logout(
        fresh: rows(at: seeded), signedIn: rows(at: seeded + Array(100..<112)), signedOut: rows(at: left))
      #expect(outcome.status == status, "\(left)")
    }
  }

  @Test func seededRowsAloneDoNotShowThatTheTestSignedIn() throws {
    let seeded = Self.chat(Self.welcome(8))
    #expect(try logout(fresh: seeded, signedIn: seeded, signedOut: seeded).status == 3)
  }
}
