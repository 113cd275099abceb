import ParserHarness
import ResidueModel
import Testing

@Suite struct CookieCarverTests {
  private func cookie(_ name: String, _ value: String) -> Bytes {
    let strings = [".bank.example", name, "/", value].map { $0 + "\0" }
    let offsets = (0...4).map { 56 + strings.prefix($0).joined().utf8.count }
    return offsets.prefix(4).reduce(StoreLayout().little(offsets[4]).zeros(12)) { $0.little($1) }
      .zeros(24).text(strings.joined()).bytes
  }

  private func page(_ cookies: Bytes...) -> Bytes {
    let table = cookies.indices.reduce(StoreLayout().big(0x100).little(cookies.count)) {
      $0.little(12 + 4 * cookies.count + Bytes(joining: Array(cookies.prefix($1))).count)
    }
    return cookies.reduce(table.zeros(4)) { $0.raw($1) }.bytes
  }

  private func jar(_ pages: Bytes...) -> Bytes {
    let table = pages.reduce(StoreLayout().text("cook").big(pages.count)) { $0.big($1.count) }
    return pages.reduce(table) { $0.raw($1) }.zeros(4).big(0x0717_2005).zeros(4).bytes
  }

  @Test func readsEveryPageUnderAnyName() throws {
    let file = jar(page(cookie("sid", "one"), cookie("lang", "en")), page(cookie("sid", "two")))
    let carving = Carving("Cookies.binarycookies_tmp_7.dat", file)
    #expect(carving.contents(ofField: "sid") == ["one", "two"])
    #expect(carving.sink.liveRecords == 3)
    #expect(carving.sink.damage.isEmpty)
    #expect(carving.records.allSatisfy { $0.identity == ["bank.example"] })
    try expectSurvivesDamage("system-stores", sample: file)
  }

  @Test func damageCostsOnlyTheDamagedCookies() {
    let forged = StoreLayout().little(9999).zeros(60).bytes
    let file = jar(
      "torn page", page(forged, cookie("sid", "one")), page(cookie("sid", "two"), cookie("a", "b")))
    let carving = Carving("a.binarycookies", file.slice(upTo: file.count - 20))
    #expect(carving.contents(ofField: "sid") == ["one", "two"])
    #expect(!carving.sink.damage.isEmpty)
  }

  @Test func aForgedPageCountIsAGap() {
    #expect(
      Carving("a.binarycookies", StoreLayout().text("cook").big(-1).zeros(64).bytes).sink.damage.count == 1)
  }

  @Test func leavesTextAboutCookiesAlone() {
    #expect(Carving("notes.txt", "cookie policy").carver == nil)
  }
}
