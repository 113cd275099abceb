import ResidueModel

/// What a value must look like for its name to be believed.
package enum ValueKind: Sendable, Equatable {
  /// Anything a person might choose, but no placeholder, label or code.
  case password
  /// `user:password`. With `needsProof`, the second part has to look like a password by itself.
  case login(needsProof: Bool)
  /// A short code with letters in it.
  case letteredPIN
  /// Random text. A UUID passes only under a name that is nothing but the term.
  case token
  /// Random text, a UUID, or a long code with numbers in it.
  case opaque
  /// Anything long that a server could have issued.
  case issued
  /// Random text in both cases, which no analytics counter or UUID is.
  case mixedCase
  /// An HTTP scheme and its credentials, or a token on its own.
  case credentials
  /// Random text, or bytes of a key's size.
  case key
  case digits(ClosedRange<Int>)
  case card
  /// An MD5 or a SHA in hex.
  case digest
  /// Several words.
  case phrase
  /// A passport's or a tax number.
  case document
  /// Any text at all, for a team's own rules.
  case anything

  private static let schemes: Set<String> = Lexicon.set(
    "bearer basic token digest oauth jwt apikey aws4-hmac-sha256 hawk")
  /// These stand before a colon to say where a secret is kept, or what a value is.
  private static let qualifiers: Set<String> = Lexicon.set(
    "keychain env file vault secret urn type mailto tel data oauth oauth2 sha1 sha256 sha512 md5 read write")

  var isNumber: Bool { if case .digits = self { true } else { self == .letteredPIN } }

  /// The secret within `value`, if it looks the part. `strict` is for a name that other words blur, and `bare`
  /// for one that is nothing but the term.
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

  /// Whether binary data under this kind of name is the secret itself.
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
    case .issued: return Self.isUnbroken(value, shortest: 16)
    case .mixedCase:
      let isMixed = value.contains(where: \.isUpper) && value.contains(where: \.isLower)
      return isMixed && !value.holds("&") && !PlaceTemplate.isUUID(value)
        && Self.isRandom(value, shortest: 24)
    case .key:
      // What is not the key is usually the name under which the Keychain has it.
      let isAlias =
        value.holds(".") || value.holds("_") || !value.holds("-") && !value.contains(where: \.isDigit)
      return Self.isUnbroken(value, shortest: 16)
        && (Randomness.looksRandom(value) || !isAlias && !PlaceTemplate.isUUID(value))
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
      // A German passport's number is mostly capitals.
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
    if PlaceTemplate.isUUID(value) {
      return !strict && (self != .token || bare) && Set(value).count > 3 ? value : nil
    }
    guard self == .token || strict else { return Self.isOpaque(token) ? token : nil }
    // A random 64-bit number is a nonce or an id.
    let isNumber = (18...20).contains(token.count) && token.allSatisfy(\.isDigit)
    // A wallet app's tokens are coins, known by their contract's address.
    let isContract = token.count == 42 && token.hasPrefix("0x")
    return !isContract && !isNumber && Self.isRandom(token, shortest: strict ? 24 : 16)
      ? token : nil
  }

  private static func withoutScheme(_ value: Bytes) -> (token: Bytes, hadScheme: Bool) {
    guard let space = value.slice(upTo: 24).find(" ") else { return (value, false) }
    let (scheme, rest) = (value.slice(upTo: space).string.lowercased(), value.slice(from: space + 1).trimmed)
    return schemes.contains(scheme) || isRandom(rest, shortest: 20) ? (rest, true) : (value, false)
  }

  private static func password(inLogin value: Bytes, needsProof: Bool) -> Bytes? {
    guard let colon = value.slice(upTo: 128).find(":"), colon > 0 else { return nil }
    let (user, password) = (value.slice(upTo: colon), value.slice(from: colon + 1))
    let isUser =
      user.contains(where: \.isLetter) && user.allSatisfy { $0.isAlphanumeric || "._-+@\\".utf8.contains($0) }
    guard isUser, !qualifiers.contains(user.string.lowercased()), !password.hasPrefix("//"),
      !password.holds(" ")
    else { return nil }
    // Only a person has an e-mail address, and only a password follows one.
    let isProven = !needsProof || user.holds("@")
    return (isProven || !password.holds(":")) && isPassword(password, strict: !isProven) ? password : nil
  }

  private static func isPassword(_ value: Bytes, strict: Bool) -> Bool {
    guard (4...256).contains(value.count), !Wording.isPlaceholder(value), !isLocation(value),
      !value.holds("\n")
    else { return false }
    guard strict else { return !Wording.isInterfaceText(value) }
    let isWord = (6...64).contains(value.count) && !value.holds(" ") && value.contains(where: \.isLetter)
    let hasSymbol = value.contains { "!@#$%^&*?+".utf8.contains($0) }
    let isMixed = value.contains(where: \.isUpper) && value.contains(where: \.isLower)
    return isWord && !PlaceTemplate.isUUID(value)
      && (hasSymbol || isMixed && (value.contains(where: \.isDigit) || isRandom(value, shortest: 12)))
  }

  private static func isLocation(_ value: Bytes) -> Bool {
    if value.slice(upTo: 20).find("://") != nil { return true }
    if (["arn:", "/var/", "/private/", "/Users/"] as [Bytes]).contains(where: value.hasPrefix) {
      return true
    }
    // Base64 can start with a slash too.
    let isPath =
      value.hasPrefix("/") && value.find("/", from: 1) != nil && !value.holds("+") && !value.holds("=")
    return isPath && !Randomness.looksRandom(value)
  }

  private static func isUnbroken(_ value: Bytes, shortest: Int) -> Bool {
    let isDate = (11...35).contains(value.count) && value[4].is("-") && value[7].is("-") && value[10].is("T")
    return (shortest...16384).contains(value.count)
      && value.allSatisfy { $0 > 0x20 && $0 < 0x7F && !$0.is("\"") }
      && !(isDate && value[0].isDigit) && Randomness.isVaried(value) && !isLocation(value)
      && !Wording.isPlaceholder(value)
  }

  static func isRandom(_ value: Bytes, shortest: Int) -> Bool {
    isUnbroken(value, shortest: shortest) && Randomness.looksRandom(value)
  }

  /// Under a name that leaves no doubt, a test server's `access-token-000123` is a token too.
  private static func isOpaque(_ value: Bytes) -> Bool {
    guard isUnbroken(value, shortest: 12) else { return false }
    let isNumbered =
      value.count >= 16 && value.count(where: \.isDigit) >= 2 && value.contains(where: \.isLetter)
    let isLongAndPlain = value.count >= 24 && (value.allSatisfy(\.isLower) || value.allSatisfy(\.isUpper))
    return isNumbered || isLongAndPlain || Randomness.looksRandom(value)
  }
}
