import ParserHarness
import ResidueModel
import Testing

@Suite struct PasteboardCarverTests {
  @Test func readsAnItemAndKnowsTheGeneralBoard() {
    let carving = Carving(
      "Caches/com.apple.Pasteboard/eb77e5f8f043896faf63b5041f0fbd121db984dd/5f5f", "copied")
    #expect(carving.contents(ofField: "copied item") == ["copied"])
    #expect(carving.records.map(\.identity) == [["general pasteboard"]])
  }

  @Test func readsTheOldDatabase() throws {
    let file = try binaryPlist([1, ["items": [["public.text": "copied"]]]] as [Any])
    let carving = Carving("Caches/com.apple.UIKit.pboard/pasteboardDB", file)
    #expect(carving.carver == "pasteboard")
    #expect(carving.records.first?.fields.first?.value[1]?["items"]?[0]?["public.text"]?.string == "copied")
    #expect(!Carving("pasteboardDB", file.slice(upTo: 30)).sink.damage.isEmpty)
  }
}
