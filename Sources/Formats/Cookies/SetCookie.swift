import ResidueEssentials
import ResidueModel

extension CookieTerms {
  private static let months: [String] = "jan feb mar apr may jun jul aug sep oct nov dec".split(
    separator: " "
  ).map(String.init)

  /// From what follows a cookie in a Set-Cookie header, up to the next cookie.
  package convenience init(attributes: some Sequence<(name: Bytes, value: Bytes)>) {
    var (expires, flags): (String?, [String]) = (nil, [])
    reading: for (name, value) in attributes {
      let text = value.slice(upTo: 64).string.lowercased()
      switch (name.slice(upTo: 16).string.lowercased(), text) {
      case ("expires", _): expires = Self.time(text)
      case ("", "secure"): flags.append("Secure")
      case ("", "httponly"): flags.append("HttpOnly")
      case ("samesite", "lax"), ("samesite", "strict"), ("samesite", "none"):
        flags.append("SameSite=\(text.prefix(1).uppercased())\(text.dropFirst())")
      case ("", _), ("path", _), ("domain", _), ("max-age", _), ("priority", _), ("version", _): continue
      default: break reading
      }
    }
    self.init(expires: expires, flags: flags)
  }

  /// `wed, 09 jun 2027 10:18:14 gmt`, or with dashes and a short year.
  private static func time(_ text: String) -> String? {
    let words = text.split { " ,-".contains($0) }.drop { $0.first?.isLetter == true }.map(String.init)
    guard words.count >= 4, let month = months.firstIndex(of: words[1]) else { return nil }
    func padded(_ number: String) -> String { number.count == 1 ? "0" + number : number }
    let year = words[2].count == 2 ? "20" + words[2] : words[2]
    let stamp = "\(year)-\(padded(String(month + 1)))-\(padded(words[0]))T\(words[3])Z"
    return (try? Date(stamp, strategy: .iso8601)).flatMap { Timestamp.iso8601(Int($0.timeIntervalSince1970)) }
  }
}
