import ResidueModel

extension RuleException {
  private static let random: String = Rule.randomExample

  /// The first that applies to a match names it.
  package static let builtIn: [RuleException] =
    [
      RuleException(
        "Mixpanel puts its public project token into every event",
        rules: [.genericToken], when: .name(is: "token") && .neighbour("mp_lib"), becomes: .clientKey,
        example: #"{"token": "\#(random)", "mp_lib": "swift"}"#, butNot: #"{"token": "\#(random)"}"#),
      RuleException(
        "It stands with the settings for notifications",
        rules: [.genericToken],
        when: .name(is: "token")
          && (.parent(endsWith: "apns push fcm gcm voip notification notifications")
            || .neighbour("platform type", is: "apns fcm")),
        becomes: .pushToken, example: #"{"apns": {"token": "\#(random)"}}"#,
        butNot: #"{"loginPage": {"token": "\#(random)", "pushProvider": "fcm"}}"#),
      RuleException(
        "This service's SDK sends the app's public key as its Authorization header",
        rules: [.bearerToken, .authorization],
        when: .host(
          """
          sdk.split.io auth.split.io events.split.io telemetry.split.io api.segment.io clientsdk.launchdarkly.com
          clientstream.launchdarkly.com mobile.launchdarkly.com
          """), becomes: .clientKey,
        example: Example("Authorization ← Bearer \(random)", host: "sdk.split.io"),
        butNot: Example("Authorization ← Bearer \(random)", host: "api.split.io")),
      RuleException(
        "It marks a position in a list", rules: [.genericToken],
        when: .name(is: "token") && .parent(endsWith: "pagination paging cursor"), becomes: .falseAlarm,
        example: #"{"pagination": {"token": "\#(random)"}}"#,
        butNot: #"{"pagination": {"authToken": "\#(random)"}}"#),
      RuleException(
        "In an address, a pincode is a postal code", rules: [.pin],
        when: .name(is: "pincode") && .parent(endsWith: "address addresses shipping billing"),
        becomes: .falseAlarm,
        example: #"{"address": {"pincode": "411001"}}"#, butNot: #"{"user": {"pincode": "411001"}}"#),
      RuleException(
        "It is a message or a setting for a form's field", rules: [.password, .recoverySecret],
        when: .parent(endsWith: "errors validation validations features flags labels placeholders")
          && .value { ValueKind.password.extract(from: $0, strict: true) == nil },
        becomes: .falseAlarm, example: #"{"errors": {"password": ["too_short"]}}"#,
        butNot: #"{"errors": {"password": "Fake-Horse7"}}"#),
      RuleException(
        "An icon font maps its names to code points", rules: [.pin, .password, "password.one-time"],
        when: .neighbours(atLeast: 20) { $0.int.map((0xE000...0x10FFFF).contains) == true },
        becomes: .falseAlarm,
        example: #"{"pin": 61709\#(String(repeating: #", "icon": 61000"#, count: 20))}"#,
        butNot: #"{"pin": 61709, "icon": 61000}"#),
      RuleException(
        "In a table of translations, a word is the field's label", rules: [.password, .recoverySecret],
        when: .path("*.lproj/**/* *.strings locales/**/* i18n/**/* translations/**/*")
          && .value { !$0.contains(where: \.isDigit) || $0.contains { $0 >= 0x80 } },
        becomes: .falseAlarm, example: Example("password ← Eingabe", path: "de.lproj/a.strings"),
        butNot: "password ← Eingabe"),
    ]
    + [RuleID.pushToken, .installationID, .clientKey].map { outcome in
      let name = [.pushToken: "pushToken", .installationID: "idfa"][outcome] ?? "apiKey"
      return RuleException(
        "The app calls it so elsewhere", rules: [.genericToken], when: .calledSoElsewhere, becomes: outcome,
        example: #"{"token": "\#(random)", "\#(name)": "\#(random)"}"#,
        butNot: #"{"token": "\#(random)", "\#(name)": "\#(String(random.reversed()))"}"#)
    }
}
