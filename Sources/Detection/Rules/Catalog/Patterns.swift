import ResidueEssentials
import ResidueFormats
import ResidueModel

extension Rule {
  private static let jwtPattern: String = #"eyJ[\w-]{8,}+(*SKIP)\.[\w-]*+\.[\w-]*+(?:\.[\w-]++\.[\w-]++)?"#
  /// Lookarounds that keep a number from matching inside a longer word, a decimal, a path or an id with
  /// dashes.
  private static let boundary: (before: String, after: String) = (
    #"(?<![\w./+%#-])"#, #"(?![\w/%]|[.-][0-9A-Za-z])"#
  )

  static func fakeJWT(_ claims: String) -> String {
    [#"{"alg":"HS256"}"#, claims, "not a signature"]
      .map { Data($0.utf8).base64EncodedString().filter { $0 != "=" } }.joined(separator: ".")
  }

  private static func number(
    _ layouts: [String], _ pattern: String, isValid: (@Sendable (Bytes) -> Bool)? = nil,
    detail: (@Sendable (Bytes) -> String?)? = nil
  ) -> Test {
    .pattern(
      ValuePattern(
        trigger: .layouts(layouts), "\(boundary.before)(?:\(pattern))\(boundary.after)", yieldsToName: true,
        isValid: isValid,
        detail: detail))
  }

  static let patterns: [Rule] = [
    Rule(
      "key.supabase-service-role", "Supabase service role key", .critical, is: .serviceKey, .serverKey,
      .pattern(ValuePattern(trigger: "eyJ", jwtPattern, isValid: { Checksums.hasRole("service_role", $0) })),
      matches: [fakeJWT(#"{"role":"service_role"}"#)], ignores: [fakeJWT(#"{"role":"anon"}"#)]),
    Rule(
      "key.supabase-anon", "Supabase anonymous key", .info, is: .serviceKey, .clientKey,
      .pattern(ValuePattern(trigger: "eyJ", jwtPattern, isValid: { Checksums.hasRole("anon", $0) })),
      matches: [fakeJWT(#"{"role":"anon"}"#)], ignores: [fakeJWT(#"{"role":"authenticated"}"#)]),
    Rule(
      "token.jwt", "JSON Web Token", .medium, is: .token, .token,
      .pattern(
        ValuePattern(
          trigger: "eyJ", jwtPattern, isValid: Checksums.isJWT, detail: Checksums.describeJWTExpiry)),
      matches: [fakeJWT(#"{"sub":"42","exp":4000000000}"#)], ignores: ["eyJvcyI6ImlPUyJ9.cached.json"]),
    Rule(
      "key.private", "Private key", .high, is: .privateKey, .cipherKey,
      .pattern(
        ValuePattern(
          trigger: "PRIVATE KEY",
          #"-----BEGIN (?:RSA |EC |DSA |OPENSSH |PGP )?PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr])*+"#
            + #"(?:(?:Version|Comment): .*\s+)*+((?:[A-Za-z0-9+/=]++(?:\s|\\[nr/])*+){1,200})"#,
          clean: { Bytes(Escapes.backslashDecoded($0).filter { !$0.isSpace }) }, isValid: { $0.count >= 48 })),
      matches: [
        "-----BEGIN EC PRIVATE" + " KEY-----\n" + String(repeating: "FAKE", count: 30),
        #"{"kty": "EC", "d": "FAKE0f4k3T0k3nFAKE9z"}"#,
      ], ignores: ["-----BEGIN PRIVATE" + " KEY-----\n%@\n-----END PRIVATE KEY-----"]),
    Rule(
      "key.sentry-dsn", "Sentry DSN", .info, is: .serviceKey, .clientKey,
      .pattern(
        ValuePattern(trigger: "sentry.io", #"://([a-f0-9]{32}(?::[a-f0-9]{32})?)@[\w.]{0,60}sentry\.io"#)),
      matches: ["https://\(String(repeating: "fa4e", count: 8))@o1.ingest.sentry.io/1"],
      ignores: ["https://sentry.io/welcome"]),
    Rule(
      "password.url", "Password in a URL", .high, is: .password, .password,
      .pattern(
        ValuePattern(
          trigger: "@",
          // JSON may escape the slashes. Without a scheme, a port is required, as in `me:secret@host:8080`,
          // because `to:jane@example.org` is just an e-mail address.
          #"(?|[a-z]:\\?/\\?/[^\s:/?#@"'<>]{0,128}+:([^\s/?@"'<>]{3,256}+)@[\w\[]"#
            + #"|(?<![\w.:/-])(?!sips?:)[\w.-]{1,64}+:([^\s/?:@"'<>]{3,256}+)@[\w.-]{1,253}+:\d{2,5}+(?![\w:.]))"#,
          isValid: { ValueKind.password.extract(from: $0, strict: false) != nil })),
      matches: [
        "postgres://me:fake-4-secret@db.example.com/x", #"to postgres:\/\/me:fake-4-secret@db.example.com"#,
        "https://me:Fake#4-secret@example.com", "me:fake-4-secret@proxy.example.com:8080",
      ],
      ignores: [
        "https://example.com:8443/a@2x.png", "https://user:password@host/", "ftp://%@:%@@%@",
        "mailto:jane.fake47@example.org", "sip:jane47@example.org:5060",
      ]),
    Rule(
      "password.command", "Password in a curl command", .high, is: .password, .password,
      .pattern(
        ValuePattern(
          trigger: "curl",
          #"\bcurl\s(?s:.{0,4000}?)(?<=\s)(?:-[uU] ?|--(?:proxy-)?user[ =])"#
            + #"(?|'[^\s:']++:([^'\n]++)'|"[^\s:"]++:([^"\n]++)"|[^\s:'"]++:([^\s"\\]++))"#,
          isValid: { !$0.hasPrefix("$") && ValueKind.password.extract(from: $0, strict: false) != nil })),
      matches: [
        "$ curl -v \\\n\t-u jane:Fake-Horse7 \\\n\thttps://example.com", "curl --user 'jane:fake horse 7' x",
      ],
      ignores: [
        "curl -u user:password https://example.com", "curl -u $USER:$SECRET x", "docker run -u 1000:1000 x",
      ]
    ),
    Rule(
      "password.totp", "One-time password seed", .high, is: .authenticatorSeed, .password,
      .pattern(
        ValuePattern(
          trigger: .words(["otpauth://", "otpauth-migration:"]),
          #"(?|otpauth://[^\s"'?]{0,256}+\?(?:[^\s"'&]{0,256}+&){0,8}?secret=([A-Za-z2-7]{16,}+)"#
            // An authenticator app's export is a protobuf list of seeds, whose base64 starts with `C`.
            + #"|otpauth-migration:\\?/\\?/offline\?data=(C[\w%+/=-]{19,}+))"#,
          clean: { Escapes.percentDecoded($0, plusIsSpace: false) })),
      matches: [
        "otpauth://totp/Bank:jane?issuer=Bank&secret=FAKEFAKEFAKEFAKE",
        "otpauth-migration://offline?data=ChAKCkZBS0VGQUtFRkESAmpv",
      ],
      ignores: ["otpauth://totp/%@?secret=%@", "otpauth-migration://offline?data=%@"]),
    Rule(
      "token.bearer", "Bearer token", .medium, is: .token, .token,
      .pattern(
        ValuePattern(
          trigger: "earer ", #"\b[Bb]earer ([\w.~+/-]{16,}+=*)"#,
          isValid: { ValueKind.opaque.extract(from: $0, strict: false) != nil })),
      matches: ["sent Bearer FAKE0f4k3T0k3nFAKE9z to the API"],
      ignores: ["Bearer authentication_is_required", "Bearer YOUR_ACCESS_TOKEN"]),
    Rule(
      "financial.card", "Payment card number", .high, is: .card, .financial,
      number(
        ["9999999999999", "9999_9999", "9\u{A0}9"],
        #"[2-6]\d{14,15}|6\d{3}(?:[ -]\d{4}){3}[ -]\d{2,3}|(?<!\d{4} )[2-6]\d{3}(?:(?:(?:[ -]|\xC2\xA0)\d{4}){3}|[ -]\d{6}[ -]\d{4,5})(?! \d{4} \d{4})"#
          // Many ids have 17 or more digits, so a number that long must follow a word such as "card".
          + #"|(?i:card|carte|karte|tarjeta|cart..o)\b[^\n\d]{1,24}+\K[46]\d{16,18}"#,
        isValid: { Checksums.cardIssuer($0) != nil }, detail: Checksums.cardIssuer),
      matches: [
        "paid with 4111 1111 1111 1111", "my card is 6200000000000123455", "378282246310005",
        "5555-5555-5555-4444",
        "4111\u{A0}1111\u{A0}1111\u{A0}1111",
      ],
      ignores: [
        "4111111111111112", "0.4111111111111111", "orderId ← 4111111111111111", "1683566395200017",
        "id,count\n4111111111111111,1\n",
      ]),
    Rule(
      "financial.iban", "Bank account number (IBAN)", .medium, is: .bankAccount, .bankAccount,
      .pattern(
        ValuePattern(
          trigger: .layouts(["AA99XXXXXXXXXX"]),
          #"(?<![\w+/-])[A-Z]{2}\d\d(?:[A-Z0-9]{11,29}|(?: [A-Z0-9]{4}){2,7}(?: [A-Z]?\d[A-Z0-9]{0,2})?)(?![\w+/-])"#,
          isValid: Checksums.isIBAN)),
      matches: ["DE89370400440532013000", "to GB82 WEST 1234 5698 7654 32."],
      ignores: ["DE89370400440532013001"]),
    Rule(
      "identity.document", "Machine-readable zone of a passport or identity card", .medium,
      is: .identityNumber, .identity,
      .pattern(
        ValuePattern(
          trigger: "<<<", #"(?<![A-Z0-9<])(?:[A-Z0-9<]{9}\d[A-Z<]{3})?\d{7}[MFX<]\d{7}[A-Z0-9<]{7,16}"#,
          isValid: Checksums.isTravelDocument)),
      matches: ["L898902C36UTO7408122F1204159ZE184226B<<<<<10", "7408122F1204159UTO<<<<<<<<<<<6"],
      ignores: ["7408123F1204159UTO<<<<<<<<<<<6"]),
    Rule(
      "password.labelled-code", "One-time code", .low, is: .oneTimeCode, .oneTimeCode,
      .pattern(
        ValuePattern(
          trigger: .words([
            "ion code", "ion Code", "ity code is", "in code", "time code", "time pass", "digo de ",
            "ode de v", "ngscode",
          ]),
          #"(?i)(?:(?:verification|confirmation|authentication|log-?in|sign-in|one-time) (?:code|passcode|password)|security code is"#
            + #"|digo de (?:verifica|acces|acess)\S*+|code de v\S+fication|(?:best\S+tigungs|verifizierungs)code)(?: is| es| est| ist| lautet)?[: ]{1,3}(\d{4,8})(?![\w.,-]\d|\w)"#
        )),
      matches: ["Your verification code is 482913.", "Tu código de verificación es 482913"],
      ignores: ["The verification code has 6 digits"]),
    Rule(
      "password.labelled-recovery", "Recovery secret", .high, is: .recoverySecret, .password,
      .pattern(
        ValuePattern(
          trigger: .words([
            "ecovery key", "ecovery Key", "ecovery code", "ecovery Code", "ackup code", "ackup Code",
          ]),
          #"(?i)(?:recovery (?:key|code)|backup code)s?(?: is| are)?[:\s]{1,8}+((?=[a-z -]{0,15}\d)[a-z0-9]{4,8}(?:[- ](?-i:[A-Z0-9]{4,8})|-[a-z0-9]{4,8}){1,11})(?![\w-])"#,
          isValid: { $0.count(where: \.isDigit) >= 2 && Set($0).count > 5 && $0.find("1234") == nil })),
      matches: ["Recovery key:\nFA4E-7Q2K-9ZX3-0PL5"],
      ignores: ["Your recovery key is 28 characters long", "Recovery key: XXXX-XXXX-1234"]),
    Rule(
      "identity.us-ssn", "US Social Security number", .medium, is: .identityNumber, .identity,
      number(["999-99-9999"], #"(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}"#),
      matches: ["219-09-9999"], ignores: ["000-12-3456", "1-219-09-9999", "orderNumber ← 219-09-9999"]),
    Rule(
      "identity.uk-nino", "UK National Insurance number", .medium, is: .identityNumber, .identity,
      number(["99 99 A"], #"[A-CEGHJ-PR-TW-Z]{2} \d\d \d\d \d\d [A-D]"#),
      matches: ["AB 12 34 56 C"], ignores: ["QQ 12 34 56 C"]),
    Rule(
      "identity.br-cpf", "Brazilian CPF", .medium, is: .identityNumber, .identity,
      number([".999-99"], #"\d{3}\.\d{3}\.\d{3}-\d\d"#, isValid: Checksums.isBrazilianCPF),
      matches: ["123.456.789-09"], ignores: ["123.456.789-10", "111.111.111-11"]),
    Rule(
      "identity.cn-resident", "Chinese resident id", .medium, is: .identityNumber, .identity,
      number(
        ["9999999999999"],
        #"(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5])\d{4}(?:19[3-9]|20[0-2])\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dX]"#,
        isValid: Checksums.isChineseResidentID),
      matches: ["11010519491231002X"], ignores: ["110105194912310021"]),
    Rule(
      "identity.es-dni", "Spanish DNI", .medium, is: .identityNumber, .identity,
      number(["99999999-A"], #"\d{8}-[A-Z]"#, isValid: Checksums.isSpanishDNI),
      matches: ["12345678-Z"], ignores: ["12345678-A"]),
    Rule(
      "identifier.fcm-token", "Push token", .info, is: .deviceID, .identifier,
      .pattern(ValuePattern(trigger: ":APA91b", #"(?<![\w-])[\w-]{11,22}:APA91b[\w-]{100,}"#)),
      matches: ["FAKE0fake10:APA91b" + String(repeating: "FAKE", count: 30)], ignores: ["id:APA91b"]),
    Rule(
      "identifier.expo-token", "Push token", .info, is: .deviceID, .identifier,
      .pattern(ValuePattern(trigger: "PushToken[", #"Expo(?:nent)?PushToken\[[\w-]{16,64}\]"#)),
      matches: ["ExponentPushToken[FAKE0f4k3T0k3nFAKE9zq7]"], ignores: ["ExponentPushToken[%@]"]),
    Rule(
      "contact.email", "E-mail address", .low, is: .email, .contact,
      .pattern(
        ValuePattern(
          trigger: "@",
          // Skip credentials in URLs: `secret@example.org` in `https://jo:secret@example.org` is not an
          // e-mail address.
          #":\\?/\\?/[^\s:/?#@"'<>]{0,128}+:[^\s/?@"'<>]{1,256}+@(*SKIP)(*F)|"#
            + #"(?<!sip|sips):[^\s/?:@"'<>]{3,256}+@[\w.-]{1,253}+:\d{2,5}+(?![\w:.])(*SKIP)(*F)|"#
            + #"(?<![\w.+%/\\-])(?!(?i:no-?reply|support|help|info|contact|privacy|sales|admin|feedback|git)@)"#
            + #"[A-Za-z0-9][\w.+-]{1,63}+@(?!\dx\b)(?:[A-Za-z0-9-]{1,63}+\.){1,5}"#
            + #"(?!(?:png|jpe?g|gif|webp|svg|ktx|js|css|json|plist)\b)[a-z]{2,18}+(?![\w@-])"#)),
      matches: ["mail jane.fake@example.org now"],
      ignores: [
        "icon@2x.png", "support@example.org", "lib@1.2.3", "https://jo:Fake47@music.example.org",
        "jo:Fake47@proxy.example.org:8080",
      ]),
    Rule(
      "contact.phone", "Phone number", .low, is: .phone, .contact,
      .pattern(
        ValuePattern(
          trigger: .layouts(["+9########", "(999) "]),
          #"(?<![\w+/.:=-])(?:\+[1-9]\d{0,2}(?:[ -]?\(?\d{1,4}\)?){2,5}|\([2-9]\d\d\) [2-9]\d\d-\d{4})(?![\w/+]|[.:-]\d)"#,
          isValid: { (10...15).contains($0.count(where: \.isDigit)) })),
      matches: ["+12025550123", "call (202) 555-0123", "+44 20 7946 0000"],
      ignores: ["17:19:55 +0200", "1+12025550123", "+1683566395.25"]),
  ]
}
