import Foundation
import ResidueModel
import Testing

/// A gate must give one answer for one kind of value, whatever its random characters.
@Suite struct LuckTests {
  private static let lower = "abcdefghijklmnopqrstuvwxyz"
  private static let base36 = lower + "0123456789"
  private static let base62 = base36 + lower.uppercased()
  private static let alphabets = [
    "0123456789abcdef", base36, base36.uppercased(), base62, base62 + "-_", base62 + "+/",
    lower + lower.uppercased(),
  ]
  /// `RESIDUE_LUCK_ROUNDS=10000` measures the rate of misses.
  private static let rounds =
    ProcessInfo.processInfo.environment["RESIDUE_LUCK_ROUNDS"].flatMap(Int.init) ?? 300

  /// The examples, out of many, that do not give exactly `expected`.
  private func strays(from expected: [String], _ example: (inout SeededRandom, String) -> String) -> [String]
  {
    var random = SeededRandom(11)
    return (0..<Self.rounds).map { example(&random, Self.alphabets[$0 % Self.alphabets.count]) }
      .filter { rules(matching: $0) != expected }
  }

  @Test(arguments: [
    ("Cookie ← lang=en; sessionid=%@", "token.session-cookie"), ("accessToken ← %@", "token.access"),
    ("token ← %@", "token.generic"), ("client_secret ← %@", "key.secret"), ("aesKey ← %@", "key.cipher"),
    ("sent Bearer %@ once", "token.bearer"), ("got refresh_token: %@ ok", "token.refresh"),
    (#"cut {"token": "%@", "#, "token.generic"),
    ("https://example.com/in?access_token=%@&a=1", "token.access"),
  ])
  func aShortTokenIsAlwaysFound(template: String, rule: String) {
    #expect(strays(from: [rule]) { template.replacing("%@", with: $0.text(16, from: $1)) } == [])
  }

  @Test(arguments: [
    ("CognitoIdentityServiceProvider.<id>.<uuid>.refreshToken", "token.refresh"),
    ("token.<uuid>", "token.generic"),
    ("<id>:token", "token.generic"), ("accessToken_<id>", "token.access"), ("pwd_<id>", "password.plain"),
  ])
  func idsInANameChangeNothing(template: String, rule: String) {
    let missed = strays(from: [rule]) { random, alphabet in
      let uuid = [8, 4, 4, 4, 12].map { random.text($0, from: Self.alphabets[0]) }.joined(separator: "-")
      let id = random.text(26, from: alphabet.filter { $0.isLetter || $0.isNumber })
      return template.replacing("<uuid>", with: uuid).replacing("<id>", with: id)
        + " ← " + random.text(32)
    }
    #expect(missed == [])
  }

  @Test func anIDThatSpellsPinOrPwNamesNothing() {
    #expect(
      strays(from: []) { random, _ in
        "\(random.text(9))7Pw3\(random.text(9))4Pin2\(random.text(6)) ← Fake-Horse7"
      } == [])
  }

  @Test(arguments: [
    "authenticated", "notDetermined", "UNAUTHENTICATED", "user_session_v2", "not_logged_in",
    "nicht_angemeldet",
    "com.example.app.v2", "oauth2_client_credentials", "kSecAttrAccount", "2026-05-08T17:19:55Z",
    "1683566395200017",
    "read:accounts_v2", "0000000000000000", "/var/mobile/Containers/0F4CE000-1111-4222-8333-0123456789AB/a",
  ])
  func whatAProgrammerWroteIsNoToken(value: String) {
    #expect(rules(matching: "token ← \(value)").isEmpty)
    #expect(rules(matching: "Cookie ← auth=\(value)").isEmpty)
  }
}
