import Foundation
import ResidueModel
import Testing

/// Data that no rule can be sure of asks for a review instead of passing.
struct UnsureValueTests {
  private func reviews(in files: [String: Bytes]) throws -> [String] {
    try scan(files).findings.filter(\.needsReview).map(\.rule)
  }

  @Test func aPassphraseThatReadsAsASentenceNeedsReviewInThePreferences() throws {
    let phrase = ["password": "Fake horse on the lamp"]
    #expect(try reviews(in: ["Library/Preferences/a.plist": binaryPlist(phrase)]) == ["password.plain"])
    let labels: [String: Bytes] = try [
      "Documents/texts.plist": binaryPlist(phrase),
      "Library/Preferences/b.plist": binaryPlist(["texts": phrase]),
      "Library/Preferences/c.plist": binaryPlist(["password": "Please type it in again"]),
    ]
    #expect(try reviews(in: labels) == [])
  }

  @Test func aReligionNeedsReview() throws {
    #expect(try reviews(in: ["Documents/me.json": #"{"religion": "Buddhist"}"#]) == ["personal.sensitive"])
    #expect(
      try reviews(in: ["Documents/ui.json": #"{"religion": "Religion", "orientation": "portrait"}"#]) == [])
  }

  @Test func privateRowsAfterManyHarmlessOnesAreFound() throws {
    func table(privateRows: Int) -> [String: Bytes] {
      let offers = [
        "Fast delivery", "Free shipping on orders", "New arrivals", "Summer sale", "Terms of service",
      ]
      let messages = [
        "Are you coming to dinner tomorrow?", "sorry I am late, the train is stuck",
        "I love you, see you tonight",
      ]
      let texts =
        (0..<300).map { "\(offers[$0 % 5]) \($0)" } + (0..<privateRows).map { "\(messages[$0 % 3]) \($0)" }
      let rows = texts.map { #"{"value": "\#($0)"}"# }
      return ["Documents/a.json": Bytes(utf8: "[\(rows.joined(separator: ","))]")]
    }
    #expect(try scan(table(privateRows: 0)).findings.isEmpty)
    #expect(try scan(table(privateRows: 600)).findings.contains { $0.rule.hasPrefix("personal.") })
  }
}
