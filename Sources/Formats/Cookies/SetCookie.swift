import ResidueEssentials
import ResidueModel

extension CookieAttributes {
  private static let months: [String] = "jan feb mar apr may jun jul aug sep oct nov dec".split(
    separator: " "
  ).map(String.init)

  /// Reads the attributes that follow a cookie in a Set-Cookie header, such as `Max-Age=60; Secure`. An
  /// unknown `name=value` is taken as the next cookie, and ends the list.
  ///
  /// `date` returns the response's Date header, which is needed to turn `Expires` into a lifetime.
  package convenience init(
    attributes: some Sequence<(name: Bytes, value: Bytes)>, date: () -> Bytes? = { nil }
  ) {
    var expires: Int?
    var maxAge: Int?
    var flags: [String] = []
    var domain: String?
    reading: for (name, value) in attributes {
      let text = value.slice(upTo: 64).string.lowercased()
      switch (name.slice(upTo: 16).string.lowercased(), text) {
      case ("expires", _): expires = Self.parseHTTPDate(text)
      case ("max-age", _): maxAge = Int(text)
      case ("domain", _): domain = text
      case ("", "secure"): flags.append("Secure")
      case ("", "httponly"): flags.append("HttpOnly")
      case ("samesite", "lax"), ("samesite", "strict"), ("samesite", "none"):
        flags.append("SameSite=\(text.prefix(1).uppercased())\(text.dropFirst())")
      case ("", _), ("path", _), ("priority", _), ("version", _): continue
      default: break reading
      }
    }
    let lifetime =
      maxAge
      ?? expires.flatMap { end in
        date().flatMap { Self.parseHTTPDate($0.slice(upTo: 64).string.lowercased()) }.map { end - $0 }
      }
    self.init(expires: expires.flatMap(Timestamp.iso8601), lifetime: lifetime, flags: flags, domain: domain)
  }

  /// Reads the attributes of a cookie that is stored as a dictionary or a database row, as `HTTPCookie` and
  /// web views write it.
  package convenience init(properties: [Value.Member]) {
    var expires: String?
    var maxAge: Int?
    var flags: [String] = []
    for property in properties {
      var isSet: Bool {
        if case .bool(let flag) = property.value { return flag }
        return property.value.int == 1 || ["true", "yes", "1"].contains(property.value.string?.lowercased())
      }
      switch Lexicon.split(property.key).joined() {
      case "secure", "issecure": if isSet { flags.append("Secure") }
      case "httponly", "ishttponly": if isSet { flags.append("HttpOnly") }
      case "maxage": maxAge = property.value.int ?? property.value.string.flatMap { Int($0) }
      case "expires", "expiry", "expiresdate", "expirationdate", "expiration":
        expires = Self.unixTime(property.value).flatMap(Timestamp.iso8601)
      // Chromium stores the expiry as microseconds since 1601.
      case "expiresutc":
        expires = property.value.int.flatMap {
          Self.unixTime(.integer(Int64($0 / 1_000_000 - 11_644_473_600)))
        }
        .flatMap(Timestamp.iso8601)
      default: continue
      }
    }
    self.init(expires: expires, lifetime: maxAge, flags: flags)
  }

  /// Converts a stored time to seconds since 1970. Accepts a date, an HTTP or ISO 8601 date string, or a
  /// number of seconds or milliseconds since 1970.
  package static func unixTime(_ value: Value) -> Int? {
    func seconds(_ number: Double) -> Int? {
      (1..<1e14).contains(number) ? Int(number < 1e11 ? number : number / 1000) : nil
    }
    switch value {
    case .date(let since2001): return seconds(since2001 + Double(Timestamp.startOf2001))
    case .integer(let number): return seconds(Double(number))
    case .real(let number): return seconds(number)
    default:
      guard let text = value.bytes?.slice(upTo: 64).string else { return nil }
      return parseHTTPDate(text.lowercased())
        ?? (try? Date(text.prefix(19) + "Z", strategy: .iso8601)).map { Int($0.timeIntervalSince1970) }
    }
  }

  /// Parses a lowercased HTTP date, such as `wed, 09 jun 2027 10:18:14 gmt` or `wed, 09-jun-27 10:18:14 gmt`.
  private static func parseHTTPDate(_ text: String) -> Int? {
    let words = text.split { " ,-".contains($0) }.drop { $0.first?.isLetter == true }.map(String.init)
    guard words.count >= 4, let month = months.firstIndex(of: words[1]) else { return nil }
    func padded(_ number: String) -> String { number.count == 1 ? "0" + number : number }
    let year = words[2].count == 2 ? "20" + words[2] : words[2]
    let stamp = "\(year)-\(padded(String(month + 1)))-\(padded(words[0]))T\(words[3])Z"
    return (try? Date(stamp, strategy: .iso8601)).map { Int($0.timeIntervalSince1970) }
  }
}
