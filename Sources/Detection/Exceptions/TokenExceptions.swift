import ResidueFormats
import ResidueModel

extension RuleException {
  private static let digest: String = .init(repeating: "fa4e01b7", count: 4)

  private static let fileExtensions: String = """
    png jpg jpeg gif webp svg heic ico ttf otf woff woff2 js mjs ts css html json xml plist strings map wasm bundle
    framework dylib car nib zip gz pdf mp3 mp4 m4a mov m3u8 webm ipa pkg dmg bin
    """

  private static let accessLists: Tag = """
    acl acls accesslist accesscontrol allowlist whitelist denylist blacklist blocklist permissions privileges roles
    """

  static let captchas: Tag = "~captcha turnstile arkose arkoselabs geetest"

  /// Exceptions for random text that gives no access to an account.
  static let ofTokens: [RuleException] = [
    RuleException(
      "The value is ciphertext in a known format",
      rules: [.genericToken, .accessToken, .refreshToken, .secretKey, .password, .cipherKey],
      when: .value { $0.count >= 44 && !Decryptors.recognizedBySignature(Base64.decode($0)).isEmpty }
        && !Condition.name(has: "header cookie") && !Condition { $0.isInHTTP },
      becomes: .falseAlarm, example: "auth ← U2FsdGVkX1/6RAH3q8Xw3LmZ0pR7vT2yB5nKAQIDBAU=",
      butNot: "authHeader ← U2FsdGVkX1/6RAH3q8Xw3LmZ0pR7vT2yB5nKAQIDBAU="),
    RuleException(
      "The value is a pagination cursor", rules: [.genericToken],
      when: .name(is: "token") && .parent(endsWith: "pagination paging cursor"), becomes: .falseAlarm,
      example: #"{"pagination": {"token": "\#(random)"}}"#,
      butNot: #"{"user": {"token": "\#(random)"}}"#),
    RuleException(
      "The value is a captcha response, which is valid for only one request",
      rules: [.jwt, .genericToken, .accessToken, .sessionID],
      when: .name(has: captchas) || .textBefore(endsWith: "P0_ P1_")
        || .name(is: "token response answer key session sessionid passtoken")
          && (.parent(has: captchas) || Condition(isInCaptcha)),
      becomes: .falseAlarm, example: #"{"captcha_key": "P1_\#(Rule.fakeJWT("{}"))"}"#,
      butNot: #"{"captcha": {"accessToken": "\#(Rule.fakeJWT("{}"))"}}"#),
    RuleException(
      "The value is the key of a database row", rules: [.genericToken, .sessionID],
      when: .name(endsWith: "pk fk")
        || .name(has: "primarykey rowkey foreignkey partitionkey sortkey") && .name(endsWith: "~key"),
      becomes: .falseAlarm, example: "auth_row_key ← \(random)", butNot: "tokenEscrowKey ← \(random)"),
    RuleException(
      "The value is a user handle or a hashtag, as found in a search index", rules: [.genericToken],
      when: .value(startsWith: "@ #")
        && .value { $0.count <= 32 && $0.dropFirst().allSatisfy { $0.isAlphanumeric || $0.is("_") } },
      becomes: .falseAlarm, example: "token ← @FAKE0f4k3T0k3nZq7", butNot: "token ← FAKE0f4k3@T0k3nZq7"),
    RuleException(
      "The value is the checksum of a file or a package",
      rules: [.genericToken, .accessToken, .refreshToken, .secretKey, .cipherKey, .password, .authorization],
      when: .value(isDigest)
        && (.name(hasFileExtension: fileExtensions) || .name(isPackage) || .path("*.lock *-lock.json")
          || .parent(has: "checksum checksums hashes digests integrity")),
      becomes: .falseAlarm, example: #"{"assets/tokens/font-400.ttf": "\#(digest)"}"#,
      butNot: #"{"https://example.com/auth/token": "\#(digest)"}"#),
    RuleException(
      "The value is in a table of checksums", rules: [.genericToken, .secretKey],
      when: !.name(is: "token secret") && !.name(endsWith: "token secret key")
        && .neighbours(atLeast: 4) { $0.bytes.map(isDigest) == true },
      becomes: .falseAlarm,
      example: #"{"FirebaseAuth": "\#(digest)", "A": "\#(digest)", "B": "\#(digest)", "C": "\#(digest)"}"#,
      butNot: #"{"app_secret": "\#(digest)", "A": "\#(digest)", "B": "\#(digest)", "C": "\#(digest)"}"#),
    RuleException(
      "The value is an entry in an access control list",
      rules: [.genericToken, .secretKey, .authorization, .password],
      when: .name(has: accessLists) && !.name(endsWith: "token secret key password")
        || .ancestor(has: accessLists) && .value { !looksLikeSecret($0) } || .value(isPermission),
      becomes: .falseAlarm, example: #"{"acl": {"password": ["owner", "staff"]}}"#,
      butNot: #"{"acl": {"password": "Fake-Horse7"}}"#),
    RuleException(
      "The value is part of the signature of a signed URL",
      rules: [.genericToken, .accessToken, .secretKey, .awsKey, .temporaryAWSKey],
      when: .url(hasParameter: "x-amz-signature x-goog-signature signature sig")
        && .url(hasParameter: "x-amz-expires x-goog-expires expires se policy")
        && .name(
          is:
            "token securitytoken xamzsecuritytoken xamzcredential xgoogcredential awsaccesskeyid ossaccesskeyid"
        ),
      becomes: .signedAddress,
      example:
        "https://files.example.com/a?X-Amz-Security-Token=\(random)&X-Amz-Expires=60&X-Amz-Signature=fa4e",
      butNot: "https://files.example.com/a?access_token=\(random)&X-Amz-Expires=60&X-Amz-Signature=fa4e"),
    RuleException(
      "The token gives access only to the file in its URL", rules: [.genericToken, .secretKey],
      when: .name(is: "token accesskey auth")
        && (.url(hasParameter: "alt=media")
          || .url(hasHostWord: "cdn dl download downloads")
            && (.url(hasParameter: "expires expiry exp e") || .value(holdsExpiry))
          || .url(hasFileExtension: fileExtensions)
            && (.url(hasParameter: "expires expiry exp e") || .value(holdsExpiry)
              || .url(hasHostWord: "cdn media img images static assets files storage download downloads"))),
      becomes: .signedAddress, example: "https://cdn.example.com/a.jpg?token=\(random)",
      butNot: "https://api.example.com/statement.pdf?token=\(random)"),
    RuleException(
      "The token's claims name a single file and no user", rules: [.jwt],
      when: .value { token in
        let claims = Checksums.claims(of: token)
        return claims["sub"] == nil && (claims["url"] ?? claims["path"]) != nil
      } && .url(hasFileExtension: fileExtensions),
      becomes: .signedAddress,
      example: "https://example.com/a.png?token=\(Rule.fakeJWT(#"{"url":"a.png"}"#))",
      butNot: "https://example.com/a.png?token=\(Rule.fakeJWT(#"{"sub":"42"}"#))"),
  ]

  /// Returns whether the context names a captcha: an enclosing key, the URL's path, or a `type` or `provider`
  /// field. A GeeTest response is recognised by its `lot_number` field.
  @Sendable private static func isInCaptcha(_ surroundings: Surroundings) -> Bool {
    surroundings.keys.dropLast().contains { Lexicon.split($0).first.map(captchas.contains) == true }
      || surroundings.urlParts.map { Lexicon.split($0.path).has(captchas) } == true
      || surroundings.neighbours.contains { member in
        let key = Lexicon.split(member.key).joined()
        return key == "lotnumber"
          || ["type", "kind", "provider", "vendor"].contains(key)
            && Lexicon.split(member.value.asName ?? "").has(captchas)
      }
  }

  /// Returns whether `value` is an MD5, SHA-1, SHA-256 or SHA-512 digest in hex, or has a prefix such as
  /// `sha256-`.
  @Sendable private static func isDigest(_ value: Bytes) -> Bool {
    [32, 40, 64, 128].contains(value.count) && value.allSatisfy(\.isHexDigit)
      || (["sha1-", "sha256-", "sha384-", "sha512-", "sha256:", "md5:"] as [Bytes]).contains(
        where: value.hasPrefix)
  }

  /// Returns whether `name` is an npm package: `@scope/name`, `name@1.2.3` or a path in `node_modules`.
  @Sendable private static func isPackage(_ name: Bytes) -> Bool {
    let isVersioned = name.lastIndex(of: "@").map { name.slice(from: $0 + 1) }.map { version in
      version.holds(".") && version.allSatisfy { $0.isDigit || $0.is(".") }
    }
    return isVersioned == true
      || name.hasPrefix("@") && name.holds("/") && !name.holds(":") && !name.holds(".")
        && !["token", "secret", "key", "password"].contains(Lexicon.split(name).last ?? "")
      || name.find("node_modules/") != nil
  }

  private static let permissions: Set<String> = Lexicon.set(
    "read write readonly readwrite only create update delete execute allow allowed deny denied granted rw rwx xr"
  )

  @Sendable private static func isPermission(_ value: Bytes) -> Bool {
    let words = Lexicon.split(value)
    return !words.isEmpty && words.allSatisfy(permissions.contains)
      && value.allSatisfy { $0.isLetter || " ,|-_".utf8.contains($0) }
  }

  /// Returns whether a token contains an expiry time as CDNs write it: `1700000000_…` or `exp=1700000000~…`.
  @Sendable private static func holdsExpiry(_ value: Bytes) -> Bool {
    let startsWithTime = value.hasPrefix("1") && value.prefix(while: \.isDigit).count == 10
    return startsWithTime && value.count > 10 && !value[10].isLetter || value.find("exp=1") != nil
  }

  /// Returns whether `value` looks like a password or a token by itself, whatever name it is stored under.
  static func looksLikeSecret(_ value: Bytes) -> Bool {
    ValueKind.password.extract(from: value, strict: true) != nil || ValueKind.isRandom(value, shortest: 16)
  }
}
