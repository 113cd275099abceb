import ResidueModel

extension Rule {
  static let randomExample: String = "FAKE0f4k3T0k3nFAKE9zq7Xw2B"
  private static let random: String = randomExample

  /// Words that show that a token is not a credential, as in `nextPageToken` and `csrfToken`.
  private static let nonCredentialWords: String = """
    page next prev previous cursor continuation pagination paging sync change delta history resume seek dedupe
    dedup idempotency idempotence request correlation trace tracking tracker click event ad ads attribution
    impression csrf xsrf antiforgery cancel cancellation observer captcha recaptcha config variant experiment
    design color colour theme contract consent version cache feed rank ranking ubiquity receipt waf
    """

  /// Words that show that a session belongs to analytics or a similar service rather than a sign-in, as in
  /// `ai_session`.
  private static let trackers: String = """
    ai ga hj hp uet amp amplitude analytics csrf xsrf tracking optimizely visitor anon guest ab stripe waf kndctr rl
    sbjs verification
    """

  /// Rules for names that sound secret but are not, such as `pushToken`. They come before the general token
  /// rules, so that these values get a low severity.
  static let harmlessNames: [Rule] = [
    Rule(
      "identifier.push-token", "Push token", .info, is: .deviceID, .identifier,
      .name(
        NameTest(
          """
          pushtoken devicetoken apnstoken apnsdevicetoken apntoken fcmtoken gcmtoken voiptoken notificationtoken
          notificationstoken registrationtoken messagingtoken pushkittoken firebasetoken
          """, unless: "auth trusted trust", value: .opaque)),
      matches: ["adj_push_token ← \(random)", "ZDEVICETOKEN ← \(random)"], ignores: ["pushToken ← none"]),
    Rule(
      "identifier.installation", "Analytics or installation id", .info, is: .deviceID, .identifier,
      .name(
        NameTest(
          "installationsauth installationauth appinstanceidtoken idfa advertisingid advertisingidentifier",
          value: .opaque)),
      matches: ["x-goog-firebase-installations-auth ← \(random)"], ignores: ["idfa ← 0"]),
    Rule(
      "key.client", "Client API key", .low, is: .serviceKey, .clientKey,
      .name(
        NameTest(
          "apikey appkey sdkkey clientkey writekey publishablekey consumerkey apptoken clienttoken projecttoken",
          unless: "secret private admin master user server", value: .token)),
      matches: ["X-Api-Key ← \(random)"], ignores: ["apiKey ← YOUR_API_KEY", "secret_api_key ← \(random)"]),
  ]

  static let tokenNames: [Rule] = [
    Rule(
      "token.authorization", "Authorization header", .medium, is: .token, .token,
      .name(
        NameTest("authorization authorisation", unless: "location push camera photo", value: .credentials)),
      matches: ["Authorization ← Basic bWU6ZmFrZS1ob3JzZQ==", "Authorization ← \(random)"],
      ignores: ["Authorization ← Bearer", "Authorization ← Bearer null", "authorization ← notDetermined"]),
    Rule(
      "token.refresh", "Refresh token", .high, is: .token, .token,
      .name(NameTest("refreshtoken", unless: "encrypted", value: .opaque)),
      matches: ["refresh_token ← \(random)", "tokens ← {\"refresh\": \"\(random)\"}"],
      ignores: ["refreshTokenExpiry ← 2026-05-08T17:19:55Z"]),
    Rule(
      .sessionCookie, "Session cookie", .medium, is: .sessionCookie, .token,
      .name(
        NameTest(
          """
          session sessionid sessid sess sid ssid hsid lsid psid plsid apisid papisid sapisid auth authp token jwt
          login remember rememberme identity aspxauth aspnetcorecookies loggedin wlssc msaauthp estsauth
          estsauthpersistent
          """,
          unless: trackers,
          value: .opaque, cookies: true)),
      matches: [
        "Cookie ← lang=en; sid=\(random)",
        #"{"Name": "sid", "Value": "\#(random)", "Domain": "example.com"}"#,
      ],
      ignores: ["Cookie ← ai_session=\(random)", "sid ← \(random)"]),
    Rule(
      "token.access", "Access token", .medium, is: .token, .token,
      .name(
        NameTest(
          """
          accesstoken authtoken authenticationtoken authorizationtoken bearertoken bearer idtoken identitytoken
          sessiontoken sessionkey usertoken logintoken apitoken oauthtoken securitytoken jwt authkey jsessionid
          phpsessid sessioncookie authcookie
          """, unless: "encrypted csrf xsrf", value: .opaque)),
      matches: [
        "accessToken ← \(random)", #"{"authCookie": "\#(random)=="}"#,
        "auth_token ← 0f4ce000-1111-4222-8333-0123456789ab", "accessTokenForService ← \(random)",
        "access_token_by_host ← \(random)", "accessTokenService ← \(random)",
        "authToken:api.example.id ← \(random)",
      ],
      ignores: [
        "accessTokenIdForService ← \(random)", "accessTokenService ← com.example.bank.keychain",
        "access_token_url ← https://example.com/oauth/token", "accessToken ← undefined",
      ]),
    Rule(
      "key.secret", "Secret key", .medium, is: .serviceKey, traits: .mayBeKey, .serverKey,
      .name(
        NameTest(
          "secret secretkey secretaccesskey accesskey serverkey adminkey apikey geheim segredo secreto секрет 密钥",
          unless: "encrypted", value: .token)),
      matches: ["client_secret ← \(random)", "secret_api_key ← \(random)"],
      ignores: ["secret ← Shh, it is a surprise"]),
    Rule(
      "token.generic", "Token", .medium, is: .token, .token,
      .name(
        NameTest(
          """
          token tokens tkn accesstok authtok refreshtok sessiontok auth credential credentials creds jeton токен
          令牌 トークン 토큰
          """, unless: "encrypted public " + nonCredentialWords,
          value: .token)),
      matches: [
        "token ← \(random)", #"{"loginPage": {"token": "\#(random)", "pushProvider": "fcm"}}"#,
        "token ← 0f4ce000-1111-4222-8333-0123456789ab",
      ],
      ignores: [
        "emptyToken ← __empty_slot_token_4c24_98dc", "nextPageToken ← \(random)", "token_type ← Bearer",
        "tracker_token ← unattr", "Culture=neutral, PublicKeyToken=b03f5f7f11d50a3a",
        "token ← 5777028982313736828", "author ← \(random)",
        "upload_token ← 0f4ce000-1111-4222-8333-0123456789ab", #"{"apns": {"token": "\#(random)"}}"#,
        #"{"token": "\#(random)", "mp_lib": "swift"}"#, #"{"pagination": {"token": "\#(random)"}}"#,
        "fromToken ← 0x" + String(repeating: "0fa4e", count: 8),
        "token ← ExponentPushToken[FAKE0f4k3T0k3nFAKE9zq7]",
      ]),
    Rule(
      .sessionID, "Session id", .medium, is: .token, .token,
      .name(
        NameTest(
          "sessionid session", unless: "playback search \(trackers) \(nonCredentialWords)",
          value: .mixedCase)),
      matches: ["session_id ← \(random)"],
      ignores: ["ai_session ← \(random)", "sessionIdKey ← 0F4CE000-1111-4222-8333-0123456789AB"]),
    Rule(
      .signInCookie, "Sign-in cookie", .medium, is: .sessionCookie, .token, .surroundings,
      matches: [
        "Cookie ← c_user=100000000000001; xs=12%3A\(random)%3A2%3A1700000000", "Cookie ← li_at=\(random)",
        "Set-Cookie ← zq=\(random); Expires=Wed, 09 Jun 2027 10:18:14 GMT; Secure; HttpOnly",
      ],
      ignores: ["Cookie ← xs=\(random)", "Set-Cookie ← xs=deleted; domain=.facebook.com"]
    ),
    Rule(
      .possibleCookie, "Cookie that may keep a user signed in", .low, is: .sessionCookie,
      traits: .needsReview,
      Advice(
        why:
          "The cookie is random, long-lived and protected like a sign-in cookie, but its name does not show its purpose.",
        fix:
          "Keep sign-in cookies in the Keychain or in memory, and revoke them on logout."
      ),
      .surroundings,
      matches: [
        "Set-Cookie ← zq=\(random); Max-Age=2592000; Secure",
        "Set-Cookie ← zq=0fa4e1b79c3d52680fa4e1b79c3d5268; Expires=Wed, 09 Jun 2027 10:18:14 GMT; HttpOnly",
        #"{"name": "zq", "value": "\#(random)", "domain": "example.com", "secure": true, "expires": 1812536294}"#,
      ],
      ignores: [
        "Set-Cookie ← zq=\(random); Secure", "Set-Cookie ← zq=\(random); Max-Age=1800; Secure",
        "Set-Cookie ← zq=\(random); Max-Age=2592000",
        "Set-Cookie ← theme=dark-with-large-letters; Max-Age=2592000; Secure",
      ]),
  ]
}
