import Foundation
import ResidueDetection
import ResidueModel
import Testing

@Suite struct CanarySheetTests {
  private func values(keeping fixed: String...) throws -> [String: String] {
    var maker = FreshCanaries(using: SeededRandom(1))
    return Dictionary(uniqueKeysWithValues: maker.make(keeping: try fixed.map(Canary.parse(argument:))))
  }

  @Test(arguments: [
    "it's", #"say "hi""#, #"ends in \"#, #"'a\' #b"; $x `y` \(z)"#, " padded ", "\u{301}accent", "a\";b",
    "';x", "名前\tあり",
  ])
  func anyTextIsReadBack(text: String) throws {
    let sheet = try CanarySheet([("# my 'label'", text), ("b", text)])
    for file in [sheet.lines, try sheet.json()] {
      let read = try Canary.parse(file: Bytes(utf8: file))
      #expect(read.map(\.label) == ["# my 'label'", "b"])
      #expect(read.map(\.value) == [text, text])
    }
  }

  @Test func everyLabelGetsASwiftNameOfItsOwn() throws {
    let labels = ["first_name", "firstName", "2fa-code", "default", "self", "QA PIN", "?"]
    let source = try CanarySheet(labels.map { ($0, #"a"\(b)"#) }).swiftSource
    let names = source.split(separator: "\n").filter { $0.hasSuffix(#" = "a\"\\(b)""#) }.map {
      $0.split(separator: " ")[2]
    }
    #expect(names == ["firstName", "firstName_", "value2faCode", "`default`", "self_", "qaPin", "value"])
  }

  @Test func aLineBreakIsRefused() {
    #expect(throws: UsageError.self) { try CanarySheet([("a", "two\nlines")]) }
  }

  @Test func theNamesOfAnAccountAgree() throws {
    let whole = try values(keeping: "name=Mary Ann Fakeley")
    #expect(whole["first_name"] == "Mary Ann")
    #expect(whole["last_name"] == "Fakeley")
    #expect(try values(keeping: "last_name=Fakeley", "first_name=Zoë")["name"] == "Zoë Fakeley")
  }

  @Test func theCommandTakesValuesFromAFileAndFromItsArguments() throws {
    let residue = try CommandRunner()
    try residue.scratch.write("fixed.env", text: "password=Fake-Horse-7\ncard=4000000000000002\n")
    let output = try residue("canaries", "--canaries", "fixed.env", "--canary", "card=4242424242424242")
      .output
    #expect(output.contains("password='Fake-Horse-7'"))
    #expect(output.contains("card='4242424242424242'"))
    #expect(!output.contains("4000000000000002"))
    #expect(output.contains("\npin='"))
    #expect(try residue("canaries", "--from-env").isRefusal(saying: "RESIDUE_CANARY_"))
    #expect(try residue("canaries", "--canary", "password=$QA_PASSWORD").isRefusal(saying: "not expanded"))
  }
}
