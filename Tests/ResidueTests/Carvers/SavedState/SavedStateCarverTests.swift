import Foundation
import ParserHarness
import ResidueFormats
import ResidueModel
import Testing

@Suite struct SavedStateCarverTests {
  private let folder = "Library/Saved Application State/com.example.app.savedState"

  /// Two saves of `_NSWindow`, encrypted by `openssl enc -aes-128-cbc`.
  private let windowData = [
    "f0ce90dc8d5ab362b76a4174b436db54948fb683c85aef3c6511afa3e6bd42d36d9a092410849f0c3ea784ce7281a7c3",
    "f0ce90dc8d5ab362b76a4174b436db5486c26158e201dec3576e343ab8d58cc537d00d1e0d4a7338ef5c870f4a19383c",
  ].reduce(StoreLayout()) { $0.text("NSCR1000").big(7).big(64).raw(Hex.decode(Bytes(utf8: $1)) ?? "") }.bytes

  private func windows(key: String) throws -> Bytes {
    try binaryPlist([["NSWindowID": 7, "NSDataKey": Data(key.utf8), "NSTitle": "Inbox"] as [String: Any]])
  }

  private func carve(windows: Bytes?) -> Carving {
    var files = ["\(folder)/data.data": windowData]
    files["\(folder)/windows.plist"] = windows
    return Carving("\(folder)/data.data", among: files)
  }

  @Test(arguments: ["data.data", "KnownSceneSessions/data.data", "E21D9191/userInfo.data"])
  func readsTheFilesOfIOS(name: String) throws {
    let carving = Carving("\(folder)/\(name)", try xmlPlist(["draft": "hello"]))
    #expect(carving.carver == "saved-state")
    #expect(carving.records.first?.fields.first?.value["draft"]?.string == "hello")
  }

  @Test func decryptsWindowsAndTellsOldSavesFromTheLatest() throws {
    let keys = try windows(key: "sixteen byte key")
    let carving = carve(windows: keys)
    #expect(carving.contents(ofField: "") == ["new draft", "old draft"])
    #expect(carving.sink.damage.isEmpty)
    #expect(carving.records.map(\.state) == [.live, .remnant])
    try expectSurvivesDamage(
      "system-stores", sample: Bytes(joining: [windowData, ParserTarget.separator, keys]))
  }

  @Test func aMissingOrWrongKeyIsAGap() throws {
    for keys in [nil, try windows(key: "some other key!!"), try binaryPlist([String]())] {
      let carving = carve(windows: keys)
      #expect(carving.records.isEmpty)
      #expect(!carving.sink.damage.isEmpty)
    }
  }

  @Test func theWindowListKeepsTitlesAndDropsKeys() throws {
    let window = Carving("\(folder)/windows.plist", try windows(key: "k")).records.first?.fields.first?.value
    #expect(window?["NSTitle"]?.string == "Inbox")
    #expect(window?["NSDataKey"] == nil)
  }
}
