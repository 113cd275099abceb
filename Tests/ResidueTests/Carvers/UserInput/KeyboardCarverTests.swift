import ParserHarness
import ResidueModel
import Testing

@Suite struct KeyboardCarverTests {
  private let path = "Library/Keyboard/de_DE-dynamic.lm/dynamic-lexicon.dat"
  private let lexicon = StoreLayout().text("DynamicDictionary-9\0").big(3)
    .big(0x8433, size: 2).zeros(8).text("about\0")
    .big(0xC0C0_0001).big(0x0100_0001).text("N(%O").text("Müller\0")
    .big(0xC0C0_0002).big(0x0100_0001).text("N(%O").text("zebra7\0")
    .big(0x56A0_5C84).zeros(17).bytes

  private func words(_ carving: Carving) -> [String] {
    carving.contents(ofField: "learned words").flatMap { $0.split(separator: "\n").map(String.init) }
  }

  @Test func readsALexiconByRecordIntoOneField() throws {
    let carving = Carving(path, lexicon)
    #expect(carving.contents(ofField: "learned words") == ["about\nMüller\nzebra7\n"])
    #expect(carving.sink.liveRecords == 3)
    #expect(carving.sink.damage.isEmpty)
    try expectSurvivesDamage("system-stores", sample: lexicon)
  }

  @Test func aCutOffLexiconIsAGapThatKeepsItsWords() {
    let carving = Carving(path, lexicon.slice(upTo: lexicon.count - 24))
    #expect(words(carving).starts(with: ["about", "Müller"]))
    #expect(carving.sink.damage.count == 1)
  }

  @Test func theOldFormatsCountIsNotPartOfAWord() {
    let file = StoreLayout().text("DynamicDictionary-5\0").big(65).text("hello\0thanks\0").bytes
    #expect(
      words(Carving("Library/Keyboard/en_GB-dynamic-text.dat", file)).starts(with: ["hello", "thanks"]))
  }

  @Test(arguments: ["kim@bank.example", "Grüße", "пароль", "كلمة", "你好", "ひみつ", "비밀번호"], 8...9)
  func findsWordsOfAnyScriptInUnknownLayouts(word: String, padding: Int) {
    let start = StoreLayout().zeros(padding)
    for layout in [start.text(word), start.utf16(word)] {
      #expect(words(Carving("ru-dynamic.lm/tags.dat", layout.zeros(5).bytes)).contains(word))
    }
  }
}
