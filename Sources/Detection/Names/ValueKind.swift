import ResidueFormats
import ResidueModel

/// What a value must look like for its name to be believed.
package enum ValueKind: Sendable, Equatable {
  /// Anything a person might choose, but no placeholder, label or code.
  case password
  /// Random text. A UUID passes only under a name that is nothing but the term.
  case token
  /// Random text or a UUID.
  case opaque
  /// Random text in both cases, which no analytics counter or UUID is.
  case mixedCase
  /// An HTTP scheme and its credentials, or a token on its own.
  case credentials
  /// Random text, or bytes of a key's size.
  case key
  case digits(ClosedRange<Int>)
  case card
  /// A passport's or a tax number.
  case document
  /// Any text at all, for a team's own rules.
  case anything

  /// The secret within `value`, if it looks the part.
  func extract(from value: Bytes, strict: Bool, bare: Bool = false) -> Bytes? {
    let value = value.trimmed
    let isUUID = PlaceTemplate.isUUID(value)
    switch self {
    case .password: return Self.isPassword(value, strict: strict) ? value : nil
    case .token, .opaque, .credentials:
      let (token, hadScheme) = Self.withoutScheme(value)
      if self == .credentials, hadScheme, token.count >= 8, !Wording.isPlaceholder(token), !strict {
        return token
      }
      if isUUID { return !strict && (self != .token || bare) && Set(value).count > 3 ? value : nil }
      guard self == .token || strict else { return Self.isOpaque(token) ? token : nil }
      // A wallet app's tokens are coins, known by their contract's address.
      guard bare || token.count != 42 || !token.hasPrefix("0x") else { return nil }
      return Self.isRandom(token, shortest: strict ? 24 : 16) ? token : nil
    case .mixedCase:
      let isMixed = value.contains(where: \.isUpper) && value.contains(where: \.isLower)
      return isMixed && !strict && !isUUID && Self.isRandom(value, shortest: 24) ? value : nil
    case .key:
      // What is not the key is usually the name under which the Keychain has it.
      let isAlias =
        value.contains(0x2E) || value.contains(0x5F)
        || !value.contains(0x2D) && !value.contains(where: \.isDigit)
      return !strict
        && (Self.isRandom(value, shortest: 16) || Self.isUnbroken(value, shortest: 16) && !isAlias && !isUUID)
        ? value : nil
    case .digits(let lengths):
      let isNumber = value.count <= 32 && value.allSatisfy { $0.isDigit || " -()+".utf8.contains($0) }
      let isDate = value.count == 10 && value[4].is("-") && value[7].is("-")
      return isNumber && !isDate && !strict && !value.hasPrefix("-")
        && lengths.contains(value.count(where: \.isDigit))
        ? value : nil
    case .card:
      return ValueKind.digits(13...19).extract(from: value, strict: strict)
        .flatMap { Checksums.passesLuhn(Checksums.digits(of: $0)) && Set($0).count > 1 ? $0 : nil }
    case .document:
      let fits =
        (6...24).contains(value.count) && value.allSatisfy { $0.isAlphanumeric || " -./".utf8.contains($0) }
      return fits && !strict && value.count(where: \.isDigit) >= 5 && Set(value).count > 2 ? value : nil
    case .anything: return value.isEmpty ? nil : value
    }
  }

  /// Whether binary data under this kind of name is the secret itself.
  func accepts(binary: Bytes) -> Bool {
    (self == .key || self == .opaque) && [16, 24, 32, 48, 64].contains(binary.count)
      && Set(binary).count * 2 > binary.count
  }

  private static func withoutScheme(_ value: Bytes) -> (token: Bytes, hadScheme: Bool) {
    guard let space = value.slice(upTo: 24).find(byte: 0x20) else { return (value, false) }
    let (scheme, rest) = (value.slice(upTo: space).string.lowercased(), value.slice(from: space + 1).trimmed)
    let known = ["bearer", "basic", "token", "digest", "oauth", "jwt", "apikey", "aws4-hmac-sha256", "hawk"]
    return known.contains(scheme) || isRandom(rest, shortest: 20) ? (rest, true) : (value, false)
  }

  private static func isLocation(_ value: Bytes) -> Bool {
    value.slice(upTo: 20).find("://") != nil || value.hasPrefix("arn:")
      || (value.hasPrefix("/") && value.find(byte: 0x2F, from: 1) != nil
        && value.allSatisfy { !$0.is("+") && !$0.is("=") } && !hasRandomWord(value))
  }

  private static func isPassword(_ value: Bytes, strict: Bool) -> Bool {
    guard (4...256).contains(value.count), !Wording.isPlaceholder(value), !isLocation(value),
      !value.contains(0x0A)
    else { return false }
    let hasDigit = value.contains(where: \.isDigit)
    let spaces = value.count { $0 == 0x20 }
    if strict {
      let hasSymbol = value.contains { "!@#$%^&*?+".utf8.contains($0) }
      let isMixed = value.contains(where: \.isUpper) && value.contains(where: \.isLower)
      return spaces == 0 && (6...64).contains(value.count) && value.contains(where: \.isLetter)
        && !PlaceTemplate.isUUID(value) && (hasSymbol || (hasDigit && isMixed))
    }
    return !Wording.isInterfaceText(value)
  }

  private static func isUnbroken(_ value: Bytes, shortest: Int) -> Bool {
    let isDate = (11...35).contains(value.count) && value[4].is("-") && value[7].is("-") && value[10].is("T")
    return (shortest...16384).contains(value.count)
      && value.allSatisfy { $0 > 0x20 && $0 < 0x7F && !$0.is("\"") }
      && !isDate && !isLocation(value) && Entropy.bits(of: value) >= 2.7 && !Wording.isPlaceholder(value)
  }

  private static func isRandom(_ value: Bytes, shortest: Int) -> Bool {
    isUnbroken(value, shortest: shortest) && hasRandomWord(value)
  }

  /// Under a name that leaves no doubt, anything will do that is not an identifier or a time.
  private static func isOpaque(_ value: Bytes) -> Bool {
    guard isUnbroken(value, shortest: 12) else { return false }
    let digits = value.count(where: \.isDigit)
    return hasRandomWord(value) || (value.count >= 16 && digits >= 2 && value.contains(where: \.isLetter))
      || (value.count >= 24
        && (value.allSatisfy(\.isLower) || value.allSatisfy(\.isUpper) || digits == value.count))
  }

  /// Identifiers, dates and versions are words and numbers between separators. Random text mixes them.
  private static func hasRandomWord(_ value: Bytes) -> Bool {
    var (switches, lowerPairs, letters) = (0, 0, 0)
    for (left, right) in zip(value, value.dropFirst()) where left.isAlphanumeric && right.isAlphanumeric {
      letters += 1
      if left.isDigit != right.isDigit {
        switches += 2
      } else if left.isLower && right.isUpper {
        switches += 1
      }
      if left.isLower && right.isLower { lowerPairs += 1 }
    }
    let isCamelCase = lowerPairs * 100 > letters * 45 && value.count(where: \.isDigit) < 3
    return switches >= 5 && !isCamelCase
  }
}
