import Foundation
import ResidueDetection
import ResidueModel
import Testing

@Suite struct CanaryFileTests {
  private func values(_ file: Bytes) throws -> [String] {
    try Canary.parse(file: file).map { "\($0.label):\($0.value)" }
  }

  @Test(arguments: [
    "a=x=ä#1\nb=two words\n", "\u{FEFF}a=x=ä#1\r\nb=two words", "a=x=ä#1\rb=two words\r",
    "# note\n\n  a = x=ä#1 \n\tb=two words\u{A0}\n", "export a=\"x=ä#1\"\nexport b='two words' # note\n",
    "a=“x=ä#1”\nb=‘two words’", #"{"a": "x=\u00e4#1", "b": "two words",}"#,
  ])
  func readsFilesAsPeopleSaveThem(text: String) throws {
    for encoding in [String.Encoding.utf8, .utf16LittleEndian, .utf16BigEndian] {
      #expect(try values(Bytes(#require(text.data(using: encoding)))) == ["a:x=ä#1", "b:two words"])
    }
    try expectSurvivesDamage("typed-files", sample: Bytes(utf8: text), rounds: 20)
  }

  @Test func aNumberInJSONKeepsItsDigits() throws {
    #expect(try values(#"{"card": 41111111111111111111}"#) == ["card:41111111111111111111"])
  }

  @Test(arguments: [
    "a=1\nstraysecret", "a=1\nb=\"straysecret", "a=1\nb=", "{\"a\": \"1\",\n\"b\": straysecret}",
  ])
  func anErrorGivesTheLineAndNotItsText(text: String) throws {
    let error = try #require(throws: UsageError.self) { try values(Bytes(utf8: text)) }
    #expect(error.description.contains("line 2"))
    #expect(!error.description.contains("straysecret"))
  }

  @Test func refusesALegacyCodePageAndAnEmptyFile() {
    #expect(throws: UsageError.self) { try values(Bytes([0x61, 0x3D, 0xE4, 0x62])) }
    #expect(throws: UsageError.self) { try values("# nothing yet\n") }
  }

  @Test func printingACanaryShowsOnlyItsLabel() throws {
    var dumped = ""
    dump(try Canary(label: "pin", value: "straysecret"), to: &dumped)
    #expect(dumped.contains("pin"))
    #expect(!dumped.contains("straysecret"))
  }
}
