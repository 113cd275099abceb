import ResidueModel

extension RuleException {
  /// Analytics SDKs whose token only identifies the project, ships in every copy of the app, and can only
  /// send data.
  static let analytics: Tag = """
    mixpanel amplitude posthog datadog instabug bugsnag appsflyer adjust heap countly raygun rollbar loggly
    logentries newrelic smartlook uxcam flurry kochava
    """

  private static let telemetry: Tag =
    analytics + """
      analytics metric metrics telemetry stats statistics diagnostics crashlytics sentry rum perf
      performance braze appcenter matomo snowplow
      """
  /// The keys under which an analytics event stores the data that the app supplied.
  private static let eventProperties: Tag =
    "properties props params parameters traits attributes extra custom data segmentation"

  /// The hosts of feature-flag services, whose keys and tokens can only read the app's flags.
  private static let flagHosts: String = """
    sdk.split.io auth.split.io events.split.io telemetry.split.io streaming.split.io clientsdk.launchdarkly.com
    clientstream.launchdarkly.com mobile.launchdarkly.com config.ff.harness.io events.ff.harness.io
    """

  /// Exceptions for keys and tokens that their services intend to be public.
  static let ofServices: [RuleException] = [
    RuleException(
      "Mixpanel puts its public project token into every event",
      rules: [.genericToken],
      when: .name(is: "token")
        && (.neighbour("mp_lib $distinct_id") || .path("*_MPDB.sqlite")
          || .host("api.mixpanel.com api-eu.mixpanel.com api-js.mixpanel.com decide.mixpanel.com")),
      becomes: .clientKey, example: #"{"token": "\#(random)", "mp_lib": "swift"}"#,
      butNot: #"{"token": "\#(random)"}"#),
    RuleException(
      "This SDK's project token is public",
      rules: [.genericToken],
      when: .name(endsWith: "token") && (.name(has: analytics) || .parent(has: analytics)),
      becomes: .clientKey, example: #"{"integrations": {"Mixpanel": {"token": "\#(random)"}}}"#,
      butNot: #"{"Mixpanel": {"user": {"token": "\#(random)"}}}"#),
    RuleException(
      "This service's SDK sends the app's public key as its Authorization header",
      rules: [.bearerToken, .authorization], when: .host("\(flagHosts) api.segment.io"), becomes: .clientKey,
      example: Example("Authorization ← Bearer \(random)", host: "sdk.split.io"),
      butNot: Example("Authorization ← Bearer \(random)", host: "api.split.io")),
    RuleException(
      "A feature-flag service issues this token in exchange for the app's public key",
      rules: [.jwt, .genericToken, .accessToken],
      when: .host(flagHosts) && .name(is: "token authtoken accesstoken authorization")
        || .value { Checksums.claims(of: $0)["x-ably-capability"]?.bytes?.find("_splits\"") != nil },
      becomes: .clientKey, example: Example(#"{"token": "\#(Rule.fakeJWT("{}"))"}"#, host: "auth.split.io"),
      butNot: Example(#"{"key": {"idToken": "\#(Rule.fakeJWT("{}"))"}}"#, host: "auth.split.io")),
    RuleException(
      "The value is the id of an analytics or diagnostics session", rules: [.sessionID],
      when: (Condition(isNamedForTelemetry) || .host(hasWord: telemetry) && !Condition { $0.isInHTTP }
        || Condition(isQueuesOwnKey)) && !.name(has: "auth login user"),
      becomes: .installationID, example: "com.example.metrics.session_id ← \(random)",
      butNot: "com.example.bank.session_id ← \(random)"),
    RuleException(
      "The token is stored with the settings for push notifications",
      rules: [.genericToken],
      when: .name(is: "token")
        && (.parent(endsWith: "apns push fcm gcm voip notification notifications")
          || .neighbour("platform type", is: "apns fcm"))
        || .name(has: "forpush forapns forfcm forvoip fornotifications"),
      becomes: .pushToken, example: #"{"apns": {"token": "\#(random)"}}"#,
      butNot: #"{"loginPage": {"token": "\#(random)", "pushProvider": "fcm"}}"#),
    namedElsewhere("pushToken", .pushToken),
    namedElsewhere("idfa", .installationID),
    namedElsewhere("apiKey", .clientKey),
  ]

  /// Makes an exception for a generic token whose value the app also stores under a more specific name. For
  /// example, a push token that is sent as `{"token": …}` is still a push token.
  private static func namedElsewhere(_ name: String, _ outcome: RuleID) -> RuleException {
    RuleException(
      "The app stores the same value elsewhere, under a name that shows what it is", rules: [.genericToken],
      when: .matchesOutcomeElsewhere,
      becomes: outcome, example: #"{"token": "\#(random)", "\#(name)": "\#(random)"}"#,
      butNot: #"{"token": "\#(random)", "\#(name)": "\#(String(random.reversed()))"}"#)
  }

  /// Returns whether the value's name or parent key refers to analytics or diagnostics. In the preferences
  /// file `com.acme.performance.plist`, the word `performance` is ignored, because it is only part of the
  /// app's id.
  @Sendable private static func isNamedForTelemetry(_ surroundings: Surroundings) -> Bool {
    let path = Bytes(utf8: surroundings.filePath).parts(separatedBy: "/")
    let ofApp = path.dropLast().last == "Preferences" ? Lexicon.split(path[path.count - 1]) : []
    return [surroundings.name, surroundings.parent].map(Lexicon.split).contains { words in
      words.has(analytics) || words.filter { !ofApp.contains($0) }.has(telemetry)
    }
  }

  /// Returns whether the value is an analytics SDK's own session id in its event queue: a `session_id`
  /// outside the event's properties, or any key that starts with `$`. Under other keys it is the app's
  /// session, and sending that to a third party is a leak.
  @Sendable private static func isQueuesOwnKey(_ surroundings: Surroundings) -> Bool {
    let isOwn =
      Lexicon.split(surroundings.name).joined() == "sessionid"
      && !surroundings.keys.contains { Lexicon.split($0).has(eventProperties) }
    let folders = Bytes(utf8: surroundings.filePath).parts(separatedBy: "/").dropLast().map(\.string)
    let isQueue =
      SDK.owning(surroundings.filePath)?.queue != nil
      || (folders + surroundings.record).contains { !$0.contains(".") && Lexicon.split($0).has(telemetry) }
    return isQueue && (isOwn || surroundings.name.hasPrefix("$"))
  }
}
