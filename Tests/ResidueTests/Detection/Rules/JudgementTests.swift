import ResidueKit
import Testing

@Suite struct JudgementTests {
  @Test(arguments: [
    ("xs", "12%3AFAKEf4k3FAKE9z%3A2%3A1700000000", "www.facebook.com"),
    ("li_at", "FAKE0f4k3T0k3nFAKE9z", "linkedin.com"),
  ])
  func aProvidersCookieCountsOnItsHostAlone(name: String, value: String, host: String) {
    #expect(rules(matching: "Cookie ← a=b; \(name)=\(value)", host: host) == ["token.sign-in-cookie"])
    #expect(rules(matching: "Cookie ← a=b; \(name)=\(value)", host: "not\(host.dropFirst(4))").isEmpty)
  }

  /// Python makes the checksums.
  @Test(arguments: [
    "b'\\x80' + k", "b'\\x80' + k + b'\\1'", "bytes.fromhex('0488ade4') + bytes(9) + k + bytes(1) + k",
  ])
  func aWalletKeyIsFoundByItsChecksum(payload: String) throws {
    let base58 = """
      (lambda n: ''.join('123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz'[n // 58 ** i % 58] \
      for i in range(120, -1, -1) if n >= 58 ** i))((lambda p: int.from_bytes( \
      p + hashlib.sha256(hashlib.sha256(p).digest()).digest()[:4], 'big'))((lambda k: \(payload))(v * 8)))
      """
    let key = try python([base58], on: "FAKE")[0].string
    #expect(rules(matching: "signing with \(key).") == ["wallet.key"])
    #expect(rules(matching: "signing with \(key.dropLast())\(key.last == "2" ? "3" : "2").").isEmpty)
  }

  @Test(arguments: [
    ("pinNo: 4816", "password.pin"), ("PIN ← 71gh4kQ", "password.pin"),
    ("curl -v -u jane:Fake-Horse7 https://example.com", "password.command"),
    ("credentials ← jane:Fake-Horse7", "password.login"),
  ])
  func anAbbreviationOrAPairIsFound(example: String, rule: String) {
    #expect(rules(matching: example) == [rule])
  }

  @Test(arguments: [
    ("Fake horse battery staple", true), ("Enter your passphrase again", false),
    ("Mot de passe oublié", false),
    ("Keep this somewhere safe.", false),
  ])
  func aPassphraseWithACapitalIsNoSentence(value: String, isSecret: Bool) {
    #expect(rules(matching: "password ← \(value)").contains("password.plain") == isSecret)
  }

  @Test func aFolderNamedTranslationsHidesNoPassword() throws {
    let report = try scan([
      "translations/account.json": #"{"user": "jane", "password": "Sunshine!Horse"}"#,
      "translations/de.json": #"{"password": "Passwort", "login": "Anmelden"}"#,
    ])
    #expect(report.findings(atLeast: .low).map(\.occurrences[0].path) == ["translations/account.json"])
  }

  @Test func aPlusInAFormIsASpaceBetweenWordsOnly() {
    #expect(Walk(Field("", text: "a=1&password=Fake+Horse+Staple+7")).values == ["Fake Horse Staple 7"])
    #expect(Walk(Field("", text: "a=1&access_token=FAKE0f4k+T0k3nFA")).values == ["FAKE0f4k+T0k3nFA"])
  }
}
