import Foundation
import ParserHarness
import ResidueModel
import Testing

@Suite struct PreferencesCarverTests {
  private let path = "Library/Preferences/com.example.app.plist"

  private func places(_ rule: String, _ preferences: [String: Any]) throws -> Set<[String]> {
    Set(Carving(path, try binaryPlist(preferences)).sink.facts.filter { $0.rule.text == rule }.map(\.keyPath))
  }

  private func switches(_ preferences: [String: Any]) throws -> Set<[String]> {
    try places("preferences.security-switch", preferences)
  }

  @Test(arguments: [
    "isPinRequired", "isPINEnabled", "flutter.use_face_id", "TouchIDOn", "jailbreakCheckEnabled", "APP_LOCK",
    "disableSSLPinning", "biometricLogin", "passcodeSet", "shouldShowPinScreen", "promptForPin",
    "isJailBroken",
  ])
  func flagsASecuritySwitch(key: String) throws {
    #expect(try switches([key: false]) == [[key]])
  }

  @Test(arguments: [
    "pinnedTab", "spinner", "needs_password", "didShowFaceIDPrompt", "biometricPromptShown", "showMapPin",
    "pinToTop", "chatPinningEnabled", "pinAttempts", "isFaceIDAvailable", "shipping", "hasSeenPasscodeIntro",
    "showTouchIDPrompt", "enabled",
  ])
  func passesLookAlikes(key: String) throws {
    #expect(try switches([key: true]).isEmpty)
  }

  @Test func takesEverySpellingOfABooleanAndNothingElse() throws {
    let found = try switches(["pinA": 1, "pinB": "YES", "pinC": "false", "pinD": 4711, "pinE": "4711"])
    #expect(found == [["pinA"], ["pinB"], ["pinC"]])
  }

  @Test func looksInsideDictionariesAndArchives() throws {
    let archive = Data(try keyedArchive(NSDictionary(dictionary: ["usePasscode": "YES"])))
    let preferences: [String: Any] = ["biometrics": ["enabled": true, "darkMode": true], "user": archive]
    #expect(try switches(preferences) == [["biometrics", "enabled"], ["user", "usePasscode"]])
    try expectSurvivesDamage("preferences", sample: binaryPlist(preferences))
  }

  @Test func looksInsideJSON() throws {
    #expect(try switches(["flutter.settings": #"{"appLock": true}"#]) == [["flutter.settings", "appLock"]])
    #expect(Carving(path, #"{"appLock": true}"#).sink.facts.map(\.keyPath) == [["appLock"]])
  }

  @Test func flagsAnIVAndSaltOnlyBesideCiphertext() throws {
    var random = SeededRandom(1)
    var vault: [String: Any] = ["vaultIV": Data(random.bytes(16)), "vault_salt": random.bytes(8).hex]
    vault["install"] = "E21D9191-C72A-4652-AB04-0EAD9ABCA6B7"
    #expect(try places("preferences.iv-beside-ciphertext", vault).isEmpty)
    vault["vault"] = Data(random.bytes(48)).base64EncodedString()
    #expect(try places("preferences.iv-beside-ciphertext", vault) == [["vaultIV"]])
  }

  @Test func listsTopLevelKeys() throws {
    let carving = Carving(path, try xmlPlist(["theme": ["inner": 1]]))
    #expect(carving.carver == "preferences")
    #expect(carving.sink.inventory.map(\.name) == ["theme"])
  }

  @Test(arguments: [#"{"a": 1}"#, "{ a = b; }", "<?xml version=\"1.0\"?><map/>"])
  func otherTextIsContent(text: String) {
    let carving = Carving(path, Bytes(utf8: text))
    #expect(carving.contents(ofField: "") == [text])
    #expect(carving.sink.damage.isEmpty)
  }

  @Test func junkAndEveryCutOffPropertyListAreGaps() throws {
    var random = SeededRandom(2)
    #expect(!Carving(path, random.bytes(300)).sink.damage.isEmpty)
    for whole in [try binaryPlist(["key": "value"]), try xmlPlist(["key": "value"]).trimmed] {
      for length in 1..<whole.count - "</plist>".count {
        #expect(!Carving(path, whole.slice(upTo: length)).sink.damage.isEmpty, "\(length) of \(whole.count)")
      }
    }
  }
}
