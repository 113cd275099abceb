import ResidueModel

/// The format that a value must have for a name rule to match it.
///
/// Under the name `password`, the kind `.password` accepts `Fake-Horse7` and rejects `Enter your password`.
package enum ValueKind: Sendable, Equatable {
  /// Any text that a person might choose, except a placeholder, interface text, a URL or a path.
  case password
  /// A `user:password` pair. With `needsProof`, the second part must look like a password by itself.
  case login(needsProof: Bool)
  /// A PIN of 4 to 12 characters that includes letters, such as `a7k29x`.
  case letteredPIN
  /// Random text. A UUID counts only if the name is exactly the rule's term, such as `token`.
  case token
  /// Random text, a UUID, or a long numbered code such as `access-token-000123`.
  case opaque
  /// Any text of 16 characters or more, without spaces, that a server could have issued.
  case issued
  /// Random text with upper and lower case, which excludes analytics counters and UUIDs.
  case mixedCase
  /// An HTTP authorization scheme with its credentials, such as `Bearer …`, or a token on its own.
  case credentials
  /// Random text, or bytes of a key's size.
  case key
  case digits(ClosedRange<Int>)
  case card
  /// An MD5 or SHA hash in hex.
  case digest
  /// A passphrase of three words or more, or of at least 24 characters.
  case phrase
  /// The number of an identity document, such as a passport, or a tax number.
  case document
  /// A short text with one of these words in it.
  case term(among: Set<String>)
  /// Any text that is not empty. Used by custom rules from the configuration.
  case anything

  private static let schemes: Set<String> = Lexicon.set(
    "bearer basic token digest oauth jwt apikey aws4-hmac-sha256 hawk")
  /// Prefixes that say where a secret is kept or what a value is, as in `keychain:main`. They are not user
  /// names.
  private static let qualifiers: Set<String> = Lexicon.set(
    "keychain env file vault secret urn type mailto tel data oauth oauth2 sha1 sha256 sha512 md5 read write")

  var isNumber: Bool { if case .digits = self { true } else { self == .letteredPIN } }

  /// Returns the secret within `value`, such as the token after `Bearer`, or nil if the value is not of this
  /// kind.
  ///
  /// - Parameters:
  ///   - strict: Whether the name is ambiguous, so that the value must be more convincing.
  ///   - bare: Whether the name is exactly the rule's term, with no other words.
  func extract(from value: Bytes, strict: Bool, bare: Bool = false) -> Bytes? {
    let value = value.trimmed
    switch self {
    case .token, .opaque, .credentials: return token(in: value, strict: strict, bare: bare)
    case .login(let needsProof): return strict ? nil : Self.password(inLogin: value, needsProof: needsProof)
    case .password: return Self.isPassword(value, strict: strict) ? value : nil
    case .phrase:
      return value.count(where: \.isSpace) >= 2 || value.count >= 24
        ? ValueKind.password.extract(from: value, strict: strict) : nil
    case .anything: return value.isEmpty ? nil : value
    default: return !strict && fits(value) ? value : nil
    }
  }

  /// Returns whether binary data is a secret of this kind, which requires a key's size and varied bytes.
  func accepts(binary: Bytes) -> Bool {
    (self == .key || self == .opaque) && [16, 24, 32, 48, 64].contains(binary.count)
      && Set(binary).count * 2 > binary.count
  }

  private func fits(_ value: Bytes) -> Bool {
    switch self {
    case .letteredPIN:
      guard (4...12).contains(value.count), value.allSatisfy(\.isAlphanumeric),
        value.contains(where: \.isLetter),
        !Wording.isPlaceholder(value)
      else { return false }
      let word = value.keeping(\.isLetter).string.lowercased()
      let isLabel = ["pin", "digit", "digits", "sha", "aes", "icon", "step", "v"].contains(word)
      return value.contains(where: \.isDigit) ? !isLabel : value.count >= 6 && Randomness.looksRandom(value)
    case .term(let terms): return value.count <= 40 && Lexicon.split(value).contains(where: terms.contains)
    case .issued: return Self.isUnbroken(value, shortest: 16)
    case .mixedCase:
      let isMixed = value.contains(where: \.isUpper) && value.contains(where: \.isLower)
      return isMixed && !value.holds("&") && !LocationTemplate.isUUID(value)
        && Self.isRandom(value, shortest: 24)
    case .key:
      // A value such as `com.example.db_key` is the name under which the Keychain holds the key, and not the
      // key itself.
      let isAlias =
        value.holds(".") || value.holds("_") || !value.holds("-") && !value.contains(where: \.isDigit)
      return Self.isUnbroken(value, shortest: 16)
        && (Randomness.looksRandom(value) || !isAlias && !LocationTemplate.isUUID(value))
    case .digits(let lengths):
      let isNumber = value.count <= 32 && value.allSatisfy { $0.isDigit || " -()+".utf8.contains($0) }
      let isDate = value.count == 10 && value[4].is("-") && value[7].is("-")
      return isNumber && !isDate && !value.hasPrefix("-") && lengths.contains(value.count(where: \.isDigit))
    case .card:
      return ValueKind.digits(13...19).fits(value) && Checksums.passesLuhn(Checksums.digits(of: value))
        && Set(value).count > 1
    case .digest:
      return [32, 40, 64, 128].contains(value.count) && value.allSatisfy(\.isHexDigit)
        && Randomness.isVaried(value)
    case .document:
      let digits = value.count(where: \.isDigit)
      // A German passport number is mostly capital letters, so it needs fewer digits.
      let isSerial =
        (8...10).contains(value.count) && digits >= 2 && value.allSatisfy { $0.isUpper || $0.isDigit }
      let groups = value.slice(upTo: 25).split { "-./".utf8.contains($0) }.map(\.count)
      return (6...24).contains(value.count) && value.count(where: \.isAlphanumeric) <= 20
        && value.allSatisfy { $0.isAlphanumeric || " -./".utf8.contains($0) }
        && (digits >= 5 || isSerial) && Set(value).count > 2 && groups != [4, 2, 2] && groups != [2, 2, 4]
    case .password, .login, .token, .opaque, .credentials, .anything, .phrase: return false
    }
  }

  private func token(in value: Bytes, strict: Bool, bare: Bool) -> Bytes? {
    let (token, hadScheme) = Self.withoutScheme(value)
    if self == .credentials, hadScheme, !strict, token.count >= 8, !Wording.isPlaceholder(token) {
      return token
    }
    if LocationTemplate.isUUID(value) {
      return !strict && (self != .token || bare) && Set(value).count > 3 ? value : nil
    }
    guard self == .token || strict else { return Self.isOpaque(token) ? token : nil }
    // A random 64-bit number is a nonce or an id, and not a token.
    let isNumber = (18...20).contains(token.count) && token.allSatisfy(\.isDigit)
    // In a wallet app, a "token" is a coin, and its value is the public address of a contract.
    let isContract = token.count == 42 && token.hasPrefix("0x")
    return !isContract && !isNumber && Self.isRandom(token, shortest: strict ? 24 : 16)
      ? token : nil
  }

  private static func withoutScheme(_ value: Bytes) -> (token: Bytes, hadScheme: Bool) {
    guard let space = value.slice(upTo: 24).find(" ") else { return (value, false) }
    let scheme = value.slice(upTo: space).string.lowercased()
    let rest = value.slice(from: space + 1).trimmed
    return schemes.contains(scheme) || isRandom(rest, shortest: 20) ? (rest, true) : (value, false)
  }

  private static func password(inLogin value: Bytes, needsProof: Bool) -> Bytes? {
    guard let colon = value.slice(upTo: 128).find(":"), colon > 0 else { return nil }
    let user = value.slice(upTo: colon)
    let password = value.slice(from: colon + 1)
    let isUser =
      user.contains(where: \.isLetter) && user.allSatisfy { $0.isAlphanumeric || "._-+@\\".utf8.contains($0) }
    guard isUser, !qualifiers.contains(user.string.lowercased()), !password.hasPrefix("//"),
      !password.holds(" ")
    else { return nil }
    // After an e-mail address and a colon, even a plain word counts as a password: `jo@example.org:sunshine`.
    let isProven = !needsProof || user.holds("@")
    return (isProven || !password.holds(":")) && isPassword(password, strict: !isProven) ? password : nil
  }

  private static func isPassword(_ value: Bytes, strict: Bool) -> Bool {
    guard (4...256).contains(value.count), !Wording.isPlaceholder(value), !isURLOrPath(value),
      !value.holds("\n")
    else { return false }
    guard strict else { return !Wording.isInterfaceText(value) }
    let isWord = (6...64).contains(value.count) && !value.holds(" ") && value.contains(where: \.isLetter)
    let hasSymbol = value.contains { "!@#$%^&*?+".utf8.contains($0) }
    let isMixed = value.contains(where: \.isUpper) && value.contains(where: \.isLower)
    return isWord && !LocationTemplate.isUUID(value)
      && (hasSymbol || isMixed && (value.contains(where: \.isDigit) || isRandom(value, shortest: 12)))
  }

  private static func isURLOrPath(_ value: Bytes) -> Bool {
    if value.slice(upTo: 20).find("://") != nil { return true }
    if (["arn:", "/var/", "/private/", "/Users/"] as [Bytes]).contains(where: value.hasPrefix) {
      return true
    }
    // Base64 can also start with a slash, so a path must have no `+` or `=` and must not look random.
    let isPath =
      value.hasPrefix("/") && value.find("/", from: 1) != nil && !value.holds("+") && !value.holds("=")
    return isPath && !Randomness.looksRandom(value)
  }

  /// Returns whether `value` is one run of varied ASCII that is not a date, a URL, a path or a placeholder.
  private static func isUnbroken(_ value: Bytes, shortest: Int) -> Bool {
    let isDate = (11...35).contains(value.count) && value[4].is("-") && value[7].is("-") && value[10].is("T")
    return (shortest...16384).contains(value.count)
      && value.allSatisfy { $0 > 0x20 && $0 < 0x7F && !$0.is("\"") }
      && !(isDate && value[0].isDigit) && Randomness.isVaried(value) && !isURLOrPath(value)
      && !Wording.isPlaceholder(value)
  }

  static func isRandom(_ value: Bytes, shortest: Int) -> Bool {
    isUnbroken(value, shortest: shortest) && Randomness.looksRandom(value)
  }

  /// Returns whether `value` can be a token under an unambiguous name. It need not be random, since a test
  /// server may issue `access-token-000123`.
  private static func isOpaque(_ value: Bytes) -> Bool {
    guard isUnbroken(value, shortest: 12) else { return false }
    let isNumbered =
      value.count >= 16 && value.count(where: \.isDigit) >= 2 && value.contains(where: \.isLetter)
    let isLongAndPlain = value.count >= 24 && (value.allSatisfy(\.isLower) || value.allSatisfy(\.isUpper))
    return isNumbered || isLongAndPlain || Randomness.looksRandom(value)
  }
}
