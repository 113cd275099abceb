import ResidueModel

extension Rule {
  private static let random: String = randomExample
  private static let pins: String =
    "pin pincode pinnumber pinno pinnum pincd mpin lockcode unlockcode codepin"
  private static let pinnable: String =
    "map drop location board chat message post gpio postal zip address shipping billing delivery"

  static let passwordNames: [Rule] = [
    Rule(
      "password.hash", "Password hash", .medium, is: .passwordHash, .password,
      .names([
        NameTest(
          "passwordhash hashedpassword passwdhash pwdhash passhash pinhash hashedpin passcodehash passworddigest",
          value: .token),
        NameTest(pins, unless: "\(pinnable) ssl tls cert certificate public key spki", value: .digest),
      ]),
      matches: [
        #"{"password": {"salt": "0fa4e1b7", "hash": "\#(random)"}}"#, "pinHash ← \(random)",
        "userPin ← " + String(repeating: "0fa4e1b7", count: 8),
      ],
      ignores: ["passwordHash ← sha256", #"{"file": {"salt": "0fa4e1b7", "hash": "\#(random)"}}"#]),
    Rule(
      "password.pin", "PIN", .high, is: .pin, .pin,
      .names([
        NameTest("\(pins) passcode geheimzahl пин пинкод 暗証番号", unless: pinnable, value: .digits(4...12)),
        // For PINs with letters, `passcode` is left out, because `password.plain` reports such a value as a
        // password.
        NameTest(
          pins, unless: "\(pinnable) ssl tls cert certificate icon image color colour", value: .letteredPIN),
      ]),
      matches: [
        "kUserPIN ← 482913", "ZUSERPIN ← 0042", "ZSECURITYPIN ← 4820", "pinNo: 4816", "PIN ← 71gh4kQ",
      ],
      ignores: [
        "pinnedTab ← 1024", "pin ← enabled", "pin ← notSet", "pin ← 6digits", "shipping ← 4820",
        "pinTimeout ← 1800", "pinByDate ← 20260508", "errorForPin ← 4012", "map_pin ← 1024",
        "pin ← 2026-05-08",
        #"{"address": {"pincode": "411001"}}"#,
      ]),
    Rule(
      "password.plain", "Password", .high, is: .password, .password,
      .name(
        NameTest(
          """
          password passwords passwd passphrase passcode pwd pass pw pswd psw pswrd pwrd pword passw passwrd psk presharedkey passwort kennwort wachtwoord motdepasse mdp
          contraseña contrasena senha palavrapasse parola parolă hasło lozinka haslo heslo jelszó lösenord losenord
          adgangskode passord salasana şifre sifre katasandi matkhau mậtkhẩu пароль κωδικός 密码 密碼 パスワード 비밀번호
          كلمةالمرور סיסמה पासवर्ड รหัสผ่าน
          """,
          unless: """
            forgot forgotten show hide enter invalid wrong incorrect missing encrypted hashed has is needs use uses
            require writers readers admins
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
        "password ← ^Fake7Horse$", "passwordForDomain ← fakehorse",
        #"{"password_max@example.at": "fakehorse"}"#,
        #"{"password:https://example.org/view": "fakehorse"}"#,
        "user,password\nme,Fake-Horse7\n", #"[["password", "Fake-Horse7"]]"#,
      ],
      ignores: [
        "needs_password ← false", "password_placeholder ← Enter your password", "password ← ********",
        "passwordHintForDomain ← Fake-Horse7", "passwordForDomainLabel ← Kennung", "password ← Passwort",
        "ic_show_password@2x.png ← 0a1b2c3d", "{password:e.password}", "password=%@",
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
      .loginPassword, "Password with its user name", .high, is: .password, .password,
      .names([
        NameTest(
          "credential credentials creds userpass userpwd basicauth httpauth proxyauth",
          value: .login(needsProof: false)),
        NameTest("auth login account userinfo", value: .login(needsProof: true)),
      ]),
      matches: [
        "credentials ← jane:sunshine", "auth ← jane:Fake-Horse7", "login ← jane.fake@example.org:sunshine",
        "AUTH PLAIN AGpvAEZha2UtSG9yc2U3", #"A1 LOGIN jane "sunshine""#,
        "https://example.com/a?u=jane&p=Fake-Horse7",
      ],
      ignores: [
        "auth ← user:profile", "credentials ← keychain:default", "login ← https://example.com/In2",
        "LOGIN button tapped", "https://example.com/a?u=jane&p=1024",
      ]
    ),
    Rule(
      "password.recovery", "Recovery secret", .high, is: .recoverySecret, .password,
      .names([
        NameTest(
          """
          seedphrase recoveryphrase secretphrase recoverycode recoverycodes backupcode backupcodes recoverykey
          securityanswer secretanswer totpsecret otpsecret totpseed
          """, value: .password),
        NameTest("mnemonic", value: .phrase),
      ]),
      matches: [
        "seed_phrase ← fake fake horse battery staple",
        "mnemonic: " + String(repeating: "fake horse ", count: 6),
      ], ignores: ["seedPhraseTitle ← Back it up", "mnemonic ← AAPL"]),
    Rule(
      "password.one-time", "One-time code", .low, is: .oneTimeCode, .oneTimeCode,
      .name(NameTest("otp otpcode smscode verificationcode mfacode 验证码", value: .digits(4...10))),
      matches: ["sms_code ← 482913", #"{"to": "a", "mobile": 2025550123, "code": "482913"}"#],
      ignores: ["otpLength ← 6", #"{"code": 482913}"#]),
    Rule(
      .possibleCode, "Number that may be a sign-in code", .low, is: .oneTimeCode, traits: .needsReview,
      .oneTimeCode,
      .name(NameTest("logincode signincode twofactorcode onetimecode totp totpcode", value: .digits(6...6))),
      matches: [
        #"{"username": "jane", "code": "482913"}"#, "https://example.com/login/verify?code=482913&lang=en",
        "twoFactorCode ← 482913",
      ],
      ignores: [
        #"{"code": "482913"}"#, #"{"login": {"code": 400101, "message": "Try again"}}"#,
        "https://example.com/coupon/verify?code=482913&lang=en",
      ]),
    Rule(
      "key.cipher", "Encryption key", .high, is: .encryptionKey, .cipherKey,
      .name(
        NameTest(
          """
          encryptionkey encryptkey enckey decryptionkey cryptokey cryptkey cipherkey aeskey aes256key symmetrickey
          masterkey databasekey dbkey realmkey sqlcipherkey privatekey privkey signingkey hmackey
          """, unless: "public pub encrypted wrapped", value: .key)),
      matches: ["dbEncryptionKey ← \(random)"],
      ignores: ["encryptionKeyId ← \(random)", "publicSigningKey ← \(random)", "privateKey ← keychain"]),
  ]
}
