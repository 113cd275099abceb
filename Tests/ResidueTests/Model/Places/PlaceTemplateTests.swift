import ResidueModel
import Testing

@Suite struct PlaceTemplateTests {
  @Test(arguments: [
    ("Logs/app 2026-05-08--17-19-55.log", "Logs/app 2026-11-30--09-01-02.log"),
    ("users/7/cards", "users/1048576/cards"),
    ("Scan May 8, 2026.pdf", "Scan November 30, 2026.pdf"),
    ("tmp/CFNetworkDownload_abcdef.tmp", "tmp/CFNetworkDownload_Zq91Xk.tmp"),
    ("cache/d41d8cd98f00b204e9800998ecf8427e", "cache/0cc175b9c0f1b6a831c399e269772661"),
    ("Logs/Monday, 11 May.txt", "Logs/Friday, 15 May.txt"), ("Logs/a.log", "Logs/a.log.1"),
    ("Logs/a.log", "Logs/a-12.log"),
    (
      "Library/SplashBoard/Snapshots/sceneID:a-default/A@3x.ktx",
      "Library/SplashBoard/Snapshots/sceneID_a/B@2x.ktx"
    ),
    ("Library/Preferences/a.plist.aB3xYzq", "Library/Preferences/a.plist.Qw9RtkL"),
  ])
  func whatAReinstallChangesIsTakenOut(old: String, new: String) {
    #expect(LocationTemplate.of(path: old, app: nil) == LocationTemplate.of(path: new, app: nil))
  }

  @Test func namesStayApart() {
    let names = [
      "accessToken", "refreshToken", "kUserPIN", "kCardPIN", "address1", "address2", "v1/login", "v2/login",
      "ZPASSWORD", "ZPASSCODE", "X-Amz-Security-Token", "X-Goog-Api-Key", "__Secure-1PSID", "__Secure-3PSID",
      "NSUserDefaultsAPIKey", "RCTAsyncLocalStorage_V1", "oauth2Token", "sha256Hash", "MSAL_AccessToken_Key",
      "userPwdV2", "authKeyV2", "b2bLogin", "p2pAuthKey", "s3AccessKey",
    ]
    #expect(Set(names.map { LocationTemplate.of($0) }).count == names.count)
    #expect(names.filter { LocationTemplate.of($0) == "*" }.isEmpty)
  }

  /// WebKit's salted folders, Firebase's user ids and tokens in general.
  @Test(arguments: [(43, "-_"), (28, ""), (21, "-_")])
  func randomIdsNearlyAlwaysAgree(length: Int, punctuation: String) {
    var random = SeededRandom(9)
    let alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" + punctuation
    let odd = (0..<500).map { _ in LocationTemplate.of("Default/\(random.text(length, from: alphabet))/a") }
      .filter { $0 != "Default/*/a" }
    #expect(odd.count <= (length > 25 ? 2 : 40), "\(odd.prefix(5))")
  }
}
