import ResidueDetection
import ResidueModel
import Testing

@Suite struct RuleTests {
  @Test func examplesMatchAndCounterexamplesDoNot() {
    for rule in Rule.builtIn {
      for example in rule.examples {
        #expect(rules(matching: example).contains(rule.id), "\(rule.id) misses \(example)")
      }
      for example in rule.counterexamples {
        #expect(!rules(matching: example).contains(rule.id), "\(rule.id) flags \(example)")
      }
    }
  }

  @Test func everyRuleIsComplete() {
    #expect(Set(Rule.builtIn.map(\.id)).count == Rule.builtIn.count)
    #expect(Rule.builtIn.count { $0.id.hasPrefix("key.") } >= 40)
    for rule in Rule.builtIn {
      #expect(
        ["MASVS", "MASWE", "CWE"].allSatisfy { kind in rule.references.contains { $0.hasPrefix(kind) } })
      switch rule.test {
      case .canary, .outcome, .fact: continue
      default: break
      }
      #expect(!rule.examples.isEmpty, "\(rule.id)")
      #expect(!rule.counterexamples.isEmpty, "\(rule.id)")
    }
  }

  @Test func oneValueHasOneRule() throws {
    let jwt = try #require(Rule.builtIn.first { $0.id == "token.jwt" }?.examples.first)
    #expect(rules(matching: "Authorization ← Bearer \(jwt)") == ["token.jwt"])
    #expect(rules(matching: "sent token=\(jwt) once") == ["token.jwt"])
  }

  @Test(arguments: [
    #"{"name": "password", "value": "Fake-Horse7"}"#, #"{"password": {"value": "Fake-Horse7"}}"#,
    #"<login><password>Fake-Horse7</password></login>"#, #"<field name="password" value="Fake-Horse7"/>"#,
    "user=me&passwd=Fake-Horse7", "https://example.com/in?pwd=Fake-Horse7",
    #"body {\"password\":\"Fake-Horse7\"}"#,
    "{\n    password = \"Fake-Horse7\";\n}", #"Login(password: Optional("Fake-Horse7"))"#,
    "--b\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\nFake-Horse7\r\n--b--\r\n",
    #"{"cut": "off", "password": "Fake-Horse7", "next": "#,
  ])
  func aNameReachesItsValue(text: String) {
    #expect(Walk(Field("", text: text)).values == ["Fake-Horse7"])
  }

  @Test func aScrapOfBinaryDataNeedsAWholeWordToNameASecret() {
    let scraps: Bytes = "\u{1}Q%pw=x7$Lk2^q\u{2}\u{1}passwd=y8$Mn3^r\u{2}"
    #expect(Walk(Field("", bytes: scraps)).values == ["y8$Mn3^r"])
  }

  @Test func randomBytesHoldNothing() {
    var random = SeededRandom(2)
    let walk = Walk(Field("", bytes: Bytes(joining: [random.bytes(1 << 20), "bv41", random.bytes(99)])))
    #expect(walk.matches.isEmpty)
    #expect(walk.damage.isEmpty)
  }

  @Test(arguments: [
    ("{ password = sunshine; }", true), ("{user: me, password: sunshine}", true),
    ("Made an encryption key: FAKE0f4k3T0k3nFAKE9zq7Xw2B", true),
    ("Failed to set password: timeout, retrying", false),
    ("{passcode: notSet, biometry: on}", false),
  ])
  func aLogHoldsValuesWhereOtherTextHoldsCodeOrProse(text: String, isLeak: Bool) {
    #expect(Walk(Field("", text: text)).matches.isEmpty)
    #expect(Walk(Field("", .string(text), role: .message)).matches.isEmpty != isLeak)
  }
}
