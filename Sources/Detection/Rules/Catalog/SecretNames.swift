import ResidueModel

extension Rule {
  static let randomExample: String = "FAKE0f4k3T0k3nFAKE9zq7Xw2B"
  private static let random: String = randomExample

  /// Tokens that open nothing: cursors, counters and markers.
  private static let markers: String = """
    page next prev previous cursor continuation pagination paging sync change delta history resume seek dedupe
    dedup idempotency idempotence request correlation trace tracking tracker click event ad ads attribution
    impression csrf xsrf antiforgery cancel cancellation observer captcha recaptcha config variant experiment
    design color colour theme contract consent version cache feed rank ranking ubiquity receipt waf
    """

  /// Whose sessions are visits, not logins.
  private static let trackers: String = """
    ai ga hj hp uet amp amplitude analytics csrf xsrf tracking optimizely visitor anon guest ab stripe waf kndctr rl
    sbjs verification
    """

  /// Names that sound secret and are not. They come before the general rules to keep these values low.
  static let harmlessNames: [Rule] = [
    Rule(
      "identifier.push-token", "Push token", .info, .identifier,
      .name(
        NameTest(
          """
          pushtoken devicetoken apnstoken apnsdevicetoken apntoken fcmtoken gcmtoken voiptoken notificationtoken
          notificationstoken registrationtoken messagingtoken pushkittoken firebasetoken
          """, unless: "auth trusted trust", value: .opaque)),
      matches: ["adj_push_token ← \(random)", "ZDEVICETOKEN ← \(random)"], ignores: ["pushToken ← none"]),
    Rule(
      "identifier.installation", "Analytics or installation id", .info, .identifier,
      .name(
        NameTest(
          "installationsauth installationauth appinstanceidtoken idfa advertisingid advertisingidentifier",
          value: .opaque)),
      matches: ["x-goog-firebase-installations-auth ← \(random)"], ignores: ["idfa ← 0"]),
    Rule(
      "key.client", "Client API key", .low, .clientKey,
      .name(
        NameTest(
          "apikey appkey sdkkey clientkey writekey publishablekey consumerkey apptoken clienttoken projecttoken",
          unless: "secret private admin master user server", value: .token)),
      matches: ["X-Api-Key ← \(random)"], ignores: ["apiKey ← YOUR_API_KEY", "secret_api_key ← \(random)"]),
  ]

  static let secretNames: [Rule] = [
    Rule(
      "password.hash", "Password hash", .medium, .password,
      .name(
        NameTest(
          "passwordhash hashedpassword passwdhash pwdhash passhash pinhash hashedpin passcodehash passworddigest",
          value: .token)),
      matches: ["pinHash ← \(random)"], ignores: ["passwordHash ← sha256"]),
    Rule(
      "password.pin", "PIN", .high, .pin,
      .name(
        NameTest(
          "pin pincode pinnumber mpin passcode lockcode unlockcode codepin geheimzahl пин пинкод 暗証番号",
          unless:
            "map drop location board chat message post gpio postal zip address shipping billing delivery",
          value: .digits(4...12))),
      matches: ["kUserPIN ← 482913", "ZUSERPIN ← 0042", "ZSECURITYPIN ← 4820"],
      ignores: [
        "pinnedTab ← 1024", "shipping ← 4820", "pinTimeout ← 1800", "map_pin ← 1024", "pin ← 2026-05-08",
        #"{"address": {"pincode": "411001"}}"#,
      ]),
    Rule(
      "password.plain", "Password", .high, .password,
      .name(
        NameTest(
          """
          password passwords passwd passphrase passcode pwd pass pw pswd passwort kennwort wachtwoord motdepasse mdp
          contraseña contrasena senha palavrapasse parola parolă hasło lozinka haslo heslo jelszó lösenord losenord
          adgangskode passord salasana şifre sifre katasandi matkhau mậtkhẩu пароль κωδικός 密码 密碼 パスワード 비밀번호
          كلمةالمرور סיסמה पासवर्ड รหัสผ่าน
          """,
          unless: """
            forgot forgotten show hide enter invalid wrong incorrect missing encrypted hashed has is needs use uses
            require
            """, ifShortUnless: "boarding season battle render wallet apple kit day gate low high",
          value: .password)),
      matches: [
        "password ← Fake-Horse7", "senhaUsuario ← Fake-Horse7", "пароль ← fakehorse",
        "ZUSERPASSWORD ← Fake-Horse7",
        "mot_de_passe ← fake horse battery staple", "登录密码 ← Fake-Horse7", "login password=Fake-Horse7 ok",
        "DB_PASSWORD=FakeSunshine", "password=!Fake.word(4)2", "password   => 'Fake-Horse7'",
        "密码：Fake-Horse7", "sent <password>Fake-Horse7</password>", "passwordValue ← MyPassword",
        "password ← I love my 2 dogs", "walletPassword ← Fake-Horse7", "ZPASSWORDTEXT ← Fake-Horse7",
        "Server=x;Password=FakeSunshine;", "sent <a:password>Fake-Horse7</a:password>",
        "sent <key>password</key> <string>Fake-Horse7</string>",
        #"<br><input type="password" name="password" value="Fake-Horse7">"#, "db.password=FakeSunshine",
        "password ← ^Fake7Horse$",
        "user,password\nme,Fake-Horse7\n", #"[["password", "Fake-Horse7"]]"#,
      ],
      ignores: [
        "needs_password ← false", "password_placeholder ← Enter your password", "password ← ********",
        "password ← Passwort", "ic_show_password@2x.png ← 0a1b2c3d", "{password:e.password}", "password=%@",
        "password ← This field is required.", "compass ← north-west",
        "password ← must be at least 8 characters", "password ← required|min:8", "password ← Password*",
        "resetPassword ← auth/reset", #"["password", "username"]"#,
        "PasswordAllowedCharacters ← abcXYZ019!", "password: basic[1]", "walletPass ← Fake-Horse7",
        "ApplePasscodeKeyboards ← en_GB@sw=QWERTY",
        "a=1,n.password=null==t?void 0:t.password", "var a; Input.Password=InputPassword;",
        "URLWithScheme:user:password:host:port:path:query:fragment:", #"password ← ^(?=.*[A-Z]).{8,}$"#,
        #"{"errors": {"password": ["too_short"]}}"#,
      ]),
    Rule(
      "password.recovery", "Recovery secret", .high, .password,
      .name(
        NameTest(
          """
          mnemonic seedphrase recoveryphrase secretphrase recoverycode recoverycodes backupcode backupcodes
          recoverykey securityanswer secretanswer totpsecret otpsecret totpseed
          """, value: .password)),
      matches: [
        "seed_phrase ← fake fake horse battery staple",
        "mnemonic: " + String(repeating: "fake horse ", count: 6),
      ], ignores: ["seedPhraseTitle ← Back it up"]),
    Rule(
      "password.one-time", "One-time code", .low, .pin,
      .name(NameTest("otp otpcode smscode verificationcode mfacode 验证码", value: .digits(4...10))),
      matches: ["sms_code ← 482913"], ignores: ["otpLength ← 6"]),
    Rule(
      "key.cipher", "Encryption key", .high, .cipherKey,
      .name(
        NameTest(
          """
          encryptionkey encryptkey enckey decryptionkey cryptokey cryptkey cipherkey aeskey aes256key symmetrickey
          masterkey databasekey dbkey realmkey sqlcipherkey privatekey privkey signingkey hmackey
          """, unless: "public pub encrypted wrapped", value: .key)),
      matches: ["dbEncryptionKey ← \(random)"],
      ignores: ["encryptionKeyId ← \(random)", "publicSigningKey ← \(random)", "privateKey ← keychain"]),
    Rule(
      "token.authorization", "Authorization header", .medium, .token,
      .name(
        NameTest("authorization authorisation", unless: "location push camera photo", value: .credentials)),
      matches: ["Authorization ← Basic bWU6ZmFrZS1ob3JzZQ==", "Authorization ← \(random)"],
      ignores: ["Authorization ← Bearer", "Authorization ← Bearer null", "authorization ← notDetermined"]),
    Rule(
      "token.refresh", "Refresh token", .high, .token,
      .name(NameTest("refreshtoken", unless: "encrypted", value: .opaque)),
      matches: ["refresh_token ← \(random)", "tokens ← {\"refresh\": \"\(random)\"}"],
      ignores: ["refreshTokenExpiry ← 2026-05-08T17:19:55Z"]),
    Rule(
      "token.session-cookie", "Session cookie", .medium, .token,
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
      "token.access", "Access token", .medium, .token,
      .name(
        NameTest(
          """
          accesstoken authtoken authenticationtoken authorizationtoken bearertoken bearer idtoken identitytoken
          sessiontoken sessionkey usertoken logintoken apitoken oauthtoken securitytoken jwt authkey jsessionid
          phpsessid sessioncookie authcookie
          """, unless: "encrypted csrf xsrf", value: .opaque)),
      matches: [
        "accessToken ← \(random)", #"{"authCookie": "\#(random)=="}"#,
        "auth_token ← 0f4ce000-1111-4222-8333-0123456789ab",
      ],
      ignores: ["access_token_url ← https://example.com/oauth/token", "accessToken ← undefined"]),
    Rule(
      "key.secret", "Secret key", .medium, .serverKey,
      .name(
        NameTest(
          "secret secretkey secretaccesskey accesskey serverkey adminkey apikey geheim segredo secreto секрет 密钥",
          unless: "encrypted", value: .token)),
      matches: ["client_secret ← \(random)", "secret_api_key ← \(random)"],
      ignores: ["secret ← Shh, it is a surprise"]),
    Rule(
      "token.generic", "Token", .medium, .token,
      .name(
        NameTest(
          "token tokens auth credential credentials jeton токен 令牌 トークン 토큰", unless: "encrypted " + markers,
          value: .token)),
      matches: [
        "token ← \(random)", #"{"loginPage": {"token": "\#(random)", "pushProvider": "fcm"}}"#,
        "token ← 0f4ce000-1111-4222-8333-0123456789ab",
      ],
      ignores: [
        "emptyToken ← __empty_slot_token_4c24_98dc", "nextPageToken ← \(random)", "token_type ← Bearer",
        "tracker_token ← unattr", "author ← \(random)",
        "upload_token ← 0f4ce000-1111-4222-8333-0123456789ab", #"{"apns": {"token": "\#(random)"}}"#,
        #"{"token": "\#(random)", "mp_lib": "swift"}"#, #"{"pagination": {"token": "\#(random)"}}"#,
        "fromToken ← 0x" + String(repeating: "0fa4e", count: 8),
        "token ← ExponentPushToken[FAKE0f4k3T0k3nFAKE9zq7]",
      ]),
    Rule(
      "token.session-id", "Session id", .medium, .token,
      .name(
        NameTest(
          "sessionid session", unless: "playback search \(trackers) \(markers)",
          value: .mixedCase)),
      matches: ["session_id ← \(random)"],
      ignores: ["ai_session ← \(random)", "sessionIdKey ← 0F4CE000-1111-4222-8333-0123456789AB"]),
  ]
}
