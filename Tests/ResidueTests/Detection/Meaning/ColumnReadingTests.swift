import ResidueKit
import Testing

/// Which values reach the judge, and what a report says of their places.
@Suite struct ColumnReadingTests {
  private static let said = [
    "Did you call your mum today?", "I left the keys under the mat.", "See you at the clinic.",
  ]

  private func report(on text: String, named name: String = "a.json") throws -> Report {
    try scan(["Documents/\(name)": Bytes(utf8: text)])
  }

  private func message(_ number: Int) -> String {
    #"{"sender": "jo", "time": \#(1_778_260_790 + number), "text": "\#(Self.said[number % 3]) \#(number)"}"#
  }

  @Test(arguments: [
    (
      #"{"notes": {"Fake result": {"body": "I have to tell my sister about it", "created": 1778260790}}}"#,
      "Fake result"
    ),
    (
      #"{"chats": {"Fakewick": [{"sender": "jo", "time": 1778260790, "text": "See you at nine"}]}}"#,
      "Fakewick"
    ),
    (#"{"notes": {"偽の検査結果": {"body": "I have to tell my sister about it", "created": 1778260790}}}"#, "検査"),
    (
      #"[{"sender": "jo", "text": "See you at nine", "my fake rash came back again on Tuesday": "So it did"}]"#,
      "fake rash"
    ),
  ])
  func aKeyThatIsDataIsNotPrinted(json: String, key: String) throws {
    let found = try report(on: json)
    #expect(!found.verdict.passes)
    #expect(!found.text(as: .json).contains(key))
  }

  @Test func theColumnsOfAListArePrintedWithTheirSpaces() throws {
    let found = try report(on: "Sent at,Sender,Message text\n1778260790,jo,See you at nine\n", named: "a.csv")
    #expect(found.findings.contains { $0.occurrences[0].location.hasSuffix("Message text") })
  }

  @Test(arguments: [
    "Fakewick,Asthma,n/a,n/a\nDoe,Eczema,120,80\nRoe,Gout,121,81\n",
    "Poe,Flu,118,79\nFakewick,Asthma,high,low\nDoe,Eczema,120,80\nRoe,Gout,121,81\n",
  ])
  func aRowOfDataIsNoHeader(csv: String) throws {
    let found = try report(on: csv + "Loe,jo@example.org,122,82\n", named: "a.csv")
    #expect(found.findings.map { $0.occurrences[0].trail.contains("csv") } == [false])
  }

  @Test(arguments: [(1, 2), (4, 25), (40, 200), (300, 900)])
  func messagesAfterHarmlessRowsAreFound(harmless: Int, messages: Int) throws {
    let logs = (0..<harmless).map { #"{"level": "info", "text": "cache_miss \#($0)"}"# }
    #expect(
      try !report(on: "[\((logs + (0..<messages).map(message)).joined(separator: ","))]").verdict.passes)
  }

  @Test(arguments: [
    #"{"messages": [{"sender": "jo", "time": 1778260790, "text": "OK，我明天早上九点去医院看医生，你来接我吧"}]}"#,
    #"{"messages": [{"sender": "jo", "time": 1778260790, "text": "[ Jo ] I left the keys under the mat"}]}"#,
    #"{"notes": ["", "I have to tell my sister about it", "Ask the doctor about my rash"]}"#,
    "<table><message><sender>jo</sender><text>I left the keys under the mat</text></message></table>",
    "{" + (0..<1100).map { #""flag\#($0)": true,"# }.joined()
      + #""diary": "I have to tell my sister about it"}"#,
  ])
  func anOddlyWrittenTextIsStillJudged(text: String) throws { #expect(try !report(on: text).verdict.passes) }

  @Test func aColumnThatTurnsOutToHoldMessagesGrewAndIsNotFixed() throws {
    func scan(_ rule: String, _ severity: Severity) -> Report {
      Bank.report([Bank.finding(rule, severity: severity, path: "Documents/a.json", location: "items › c")])
    }
    let unsure = scan("personal.text", .low)
    let sure = scan("personal.message", .medium)
    #expect(sure.compared(with: unsure).changes.map(\.status) == ["grew"])
    #expect(unsure.compared(with: sure).changes.map(\.status) == ["unchanged"])
  }
}
