import ResidueEssentials
import ResidueFormats
import ResidueModel

/// Checksums and structural checks that distinguish a real number or token from other text in the same
/// format.
enum Checksums {
  static func digits(of text: Bytes) -> [Int] { text.filter(\.isDigit).map { Int($0 - 48) } }

  static func passesLuhn(_ digits: [Int]) -> Bool {
    digits.reversed().enumerated().reduce(0) { sum, entry in
      sum + (entry.offset % 2 == 0 ? entry.element : entry.element * 2 - (entry.element > 4 ? 9 : 0))
    } % 10 == 0
  }

  /// Returns the issuer of a card number, such as "Visa", or nil unless its length, prefix and check digit
  /// are all valid.
  static func cardIssuer(_ text: Bytes) -> String? {
    let digits = digits(of: text)
    guard digits.count >= 13, passesLuhn(digits), !digits.dropFirst(4).dropLast().allSatisfy({ $0 == 0 })
    else { return nil }
    return switch (digits.prefix(4).reduce(0) { $0 * 10 + $1 }, digits.count) {
    case (4000...4999, 13), (4000...4999, 16), (4000...4999, 19): "Visa"
    case (5100...5599, 16), (2221...2720, 16): "Mastercard"
    case (3400...3499, 15), (3700...3799, 15): "American Express"
    case (6011, 16), (6440...6599, 16): "Discover"
    case (3528...3589, 16): "JCB"
    case (3000...3059, 14), (3600...3699, 14), (3800...3899, 14): "Diners Club"
    case (6200...6299, 16...19): "UnionPay"
    case (2200...2204, 16): "Mir"
    case (5018, 16...19), (5020, 16...19), (6304, 16...19), (6759...6763, 16...19): "Maestro"
    default: nil
    }
  }

  /// The countries that use IBANs, by the length of their IBANs.
  private static let ibanCountries: [Int: String] = [
    15: "NO", 16: "BE", 18: "DK FI FO GL NL", 19: "MK SI", 20: "AT BA EE KZ LT LU XK", 21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ", 24: "AD CZ ES MD PK RO SA SE SK TN VG",
    25: "PT", 26: "IS TR", 27: "FR GR IT MC MR SM", 28: "AL AZ BY CY DO GT HU LB PL SV",
    29: "BR EG PS QA UA", 30: "JO KW MU", 31: "MT SC", 32: "LC", 33: "RU",
  ]

  private static let ibanLengths: [Bytes: Int] = ibanCountries.reduce(into: [:]) { lengths, entry in
    for country in Lexicon.list(entry.value) { lengths[country] = entry.key }
  }

  /// Returns the IBAN length for the upper-case country code that starts `text`, or nil for an unknown
  /// country.
  static func ibanLength(startingAs text: Bytes) -> Int? { ibanLengths[text.slice(upTo: 2)] }

  static func isIBAN(_ text: Bytes) -> Bool {
    guard text.count(where: \.isAlphanumeric) == ibanLength(startingAs: text) else { return false }
    let compact = text.filter(\.isAlphanumeric)
    var remainder = 0
    for index in compact.indices {
      let byte: UInt8 = compact[(index + 4) % compact.count]
      let scale: Int = byte.isDigit ? 10 : 100
      let value: UInt8 = byte.isDigit ? byte - 48 : byte.lowered - 87
      remainder = remainder * scale + Int(value)
      remainder %= 97
    }
    return remainder == 1
  }

  static func isBrazilianCPF(_ text: Bytes) -> Bool {
    let digits = digits(of: text)
    guard digits.count == 11, Set(digits).count > 1 else { return false }
    return [9, 10].allSatisfy { (length: Int) -> Bool in
      let sum: Int = zip(digits, (2...length + 1).reversed()).map(*).reduce(0, +)
      return sum * 10 % 11 % 10 == digits[length]
    }
  }

  static func isChineseResidentID(_ text: Bytes) -> Bool {
    text.reduce(0) { ($0 * 2 + ($1.isDigit ? Int($1 - 48) : 10)) % 11 } == 1
  }

  static func isSpanishDNI(_ text: Bytes) -> Bool {
    let letters: Bytes = "TRWAGMYFPDXBNJZSQVHLCKE"
    return letters[digits(of: text).reduce(0) { $0 * 10 + $1 } % 23] == text.last
  }

  /// Returns whether a line of a machine-readable zone has valid check digits for its birth and expiry dates
  /// (ICAO 9303). The dates start at offset 0 on an identity card, and at 13 on a passport.
  static func isTravelDocument(_ line: Bytes) -> Bool {
    [0, 13].contains { start in
      [start, start + 8].allSatisfy { offset in
        let date = digits(of: line.slice(from: offset).slice(upTo: 7))
        return date.count == 7 && zip(date, [7, 3, 1, 7, 3, 1]).map(*).reduce(0, +) % 10 == date[6]
      }
    }
  }

  private static func jwtPart(_ index: Int, of token: Bytes) -> Value {
    JSONDocument.parse(Base64.decode(token.parts(separatedBy: ".")[index])).value
  }

  static func claims(of token: Bytes) -> Value { token.holds(".") ? jwtPart(1, of: token) : .null }

  static func isJWT(_ token: Bytes) -> Bool { jwtPart(0, of: token)["alg"] != nil }

  /// Returns whether a JWT's `role` claim is `role`. This claim distinguishes the kinds of Supabase key.
  static func hasRole(_ role: Bytes, _ token: Bytes) -> Bool { jwtPart(1, of: token)["role"]?.bytes == role }

  /// Describes a JWT's expiry, as "valid until 2030-01-31" or "no expiry". It never says "expired", so that a
  /// report does not depend on the day of the scan.
  static func describeJWTExpiry(_ token: Bytes) -> String? {
    let claims = jwtPart(1, of: token)
    guard claims["exp"]?.number != nil else { return claims.members == nil ? nil : "no expiry" }
    return expiry(ofJWT: token).map { "valid until \($0.prefix(10))" }
  }

  /// Returns a JWT's expiry in ISO 8601, or nil if `token` is not a JWT or has no valid expiry.
  static func expiry(ofJWT token: Bytes) -> String? {
    guard token.hasPrefix("eyJ"), let seconds = claims(of: token)["exp"]?.number, (0...1e14).contains(seconds)
    else {
      return nil
    }
    return Timestamp.iso8601(Int(seconds > 1e11 ? seconds / 1000 : seconds))
  }
}
