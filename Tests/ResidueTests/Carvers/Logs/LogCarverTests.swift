import ParserHarness
import ResidueFormats
import ResidueModel
import Testing

@Suite struct LogCarverTests {
  @Test(arguments: [
    "tmp/app.log", "app.log.3", "app.log.old", "Library/Caches/Logs/a/today.txt", "syslog.txt",
  ])
  func claimsTextLogsByPath(path: String) {
    let carving = Carving(path, "one\n\u{1B}[31mtwo\nthree")
    #expect(carving.carver == "log")
    #expect(carving.sink.liveRecords == 3)
    #expect(carving.records.map(\.label) == [["line 1"]])
  }

  @Test(arguments: [
    "[connected]\nMay  8 17:19:55 iPhone Bank(UIKitCore)[412] <Notice>: hi",
    "2026-05-08 17:19:55.123 Bank[412:9001] hi",
  ])
  func claimsConsoleCapturesByContent(text: String) {
    #expect(Carving("capture", Bytes(utf8: text)).carver == "log")
  }

  @Test func leavesOtherFormatsAlone() throws {
    let levelDB = StoreLayout().text("abcd").little(900, size: 2).little(1, size: 9)
    #expect(Carving("000003.log", levelDB.text(String(repeating: "a", count: 3000)).bytes).carver != "log")
    #expect(Carving("app.log.gz", StoreLayout().big(0x1F8B_0800).zeros(6).text("abc").bytes).carver != "log")
    #expect(Carving("Logs/crash.plist", try xmlPlist(["a": 1])).carver == "plist")
    #expect(Carving("table.csv", "2026-05-08 17:19:55,12.50").carver == nil)
  }

  @Test(arguments: 0..<10)
  func blocksHoldWholeLinesAndKnowTheirNumbers(seed: UInt64) throws {
    var random = SeededRandom(seed)
    let lines = (0..<60).map { _ in random.text(random.int(0..<100)) + "\n" }
    var seen = 0
    try PlainText.forEachBlock(in: MemorySource(Bytes(utf8: lines.joined())), blockSize: 64) {
      text, first, count in
      #expect(first == seen + 1)
      #expect(text.string == lines[seen..<seen + count].joined())
      seen += count
    }
    #expect(seen == lines.count)
  }

  @Test func aValueSurvivesTheCutInAnEndlessLine() throws {
    let line = String(repeating: ".", count: 1020) + "needle" + String(repeating: ".", count: 2000)
    var lines: [Int] = []
    try PlainText.forEachBlock(in: MemorySource(Bytes(utf8: line)), blockSize: 64) { text, first, _ in
      if text.find("needle") != nil { lines.append(first) }
    }
    #expect(lines == [1])
  }

  /// One stored string at byte 80, then two messages of 138 bytes that share it.
  private func systemLog(lastLink: Int = 0) -> Bytes {
    func inline(_ text: String) -> Bytes {
      StoreLayout().big(0x80 + text.count, size: 1).text(text).zeros(7 - text.count).bytes
    }
    let start = StoreLayout().text("ASL DB").zeros(6).big(2).big(100, size: 8).zeros(56)
      .big(1, size: 2).big(14).text("signed in now\0")
    return [238, lastLink].reduce(start) {
      $0.zeros(2).big(132).big($1, size: 8).zeros(48).big(2).zeros(8).raw(inline("Bank")).zeros(8)
        .big(80, size: 8).zeros(16).raw(inline("pin")).raw(inline("4711")).zeros(8)
    }.bytes
  }

  @Test func readsASystemLogStore() throws {
    let carving = Carving("a.asl", systemLog())
    #expect(carving.contents(ofField: "") == ["signed in now", "signed in now"])
    #expect(carving.sink.damage.isEmpty)
    #expect(carving.records.last?.label == ["Bank", "message 2"])
    #expect(carving.records.last?.fields.last?.value["pin"]?.string == "4711")
    try expectSurvivesDamage("system-stores", sample: systemLog())
  }

  @Test func aLoopOfMessagesIsAGap() {
    let carving = Carving("a.asl", systemLog(lastLink: 100))
    #expect(carving.sink.liveRecords == 2)
    #expect(carving.sink.damage.count == 1)
  }

  @Test func aCaptureSaysWhatItLacks() {
    let capture = Carving("device.log", "residue: debug and info messages were not captured\nidle\n")
    #expect(capture.sink.detail?.contains("not captured") == true)
    #expect(Carving("device.log", "idle\n").sink.detail == nil)
  }
}
