import ResidueKit
import Testing

/// Which of several texts in one file are messages of their own.
@Suite struct NestedTextTests {
  private static func list(_ members: String, text: String) -> String {
    "[" + (1...4).map { #"{\#(members), "text": "\#(text) \#($0)"}"# }.joined(separator: ",") + "]"
  }

  private static let sure = #""sender": "jo", "chatId": 7, "time": 1778260795, "isRead": true"#
  private static let link =
    #""links": [{"url": "https://example.org/a", "text": "Your guide to fake things"}]"#

  private func places(in json: String) throws -> [String] {
    try scan(["Documents/a.json": Bytes(utf8: json)]).findings.filter { $0.rule == "personal.message" }
      .map(\.occurrences[0].location).sorted()
  }

  @Test func aDeeperListBesideTheFirstIsReported() throws {
    let first = Self.list(Self.sure, text: "See you at gate")
    let second = Self.list(#""sender": "al""#, text: "Fake older note")
    #expect(try places(in: #"{"messages": \#(first), "archive": {"old": {"items": \#(second)}}}"#).count == 2)
  }

  @Test func repliesWithTheirOwnSendersAreReported() throws {
    let replies = Self.list(#""sender": "al""#, text: "Fake answer")
    let messages = Self.list(#"\#(Self.sure), "more": \#(replies)"#, text: "See you at gate")
    #expect(try places(in: #"{"messages": \#(messages)}"#).count == 2)
  }

  @Test func aChatsLatestTextDoesNotHideItsMessages() throws {
    let messages = Self.list(#""time": 1778260795"#, text: "Fake older note")
    let chats = Self.list(#"\#(Self.sure), "history": {"messages": \#(messages)}"#, text: "See you at gate")
    #expect(try places(in: #"{"chats": \#(chats)}"#).count == 2)
  }

  @Test func aLinksTitleIsPartOfItsMessageInEachList() throws {
    let first = Self.list("\(Self.sure), \(Self.link)", text: "See you at gate")
    let second = Self.list("\(Self.sure), \(Self.link)", text: "Fake older note")
    let found = try places(in: #"{"messages": \#(first), "archive": {"messages": \#(second)}}"#)
    #expect(found.count == 2, "\(found)")
    #expect(!found.contains { $0.contains("link") }, "\(found)")
  }
}
