import ResidueFormats
import ResidueModel

/// Interprets the values in which apps store a point in time.
///
/// `ZDATE = 799953595`, `sent_at = 1778260795000` and `"2026-05-08T19:19:55+02:00"` all give
/// 2026-05-08T17:19:55Z.
enum StoredTime {
  private static let names: Tag = """
    ~date ~time ~stamp ~creat ~updat ~modif ~expir ~access ts at on exp iat nbf last seen sent received read delivered
    start started end ended since until when epoch added saved visited
    """
  /// A key that ends in one of these words, such as `updateInterval`, holds no time, however large its
  /// number.
  private static let otherNumbers: Tag = "id ids timeout duration interval count size"
  /// The years 1990 to 2099, in seconds since 1970. A date outside them usually means "never" or "always".
  private static let plausible: Range<Int> = 631_152_000..<4_102_444_800

  /// Returns whether a number under this key or column may be a time.
  static func isName(_ name: String) -> Bool {
    let words = Lexicon.split(name)
    return words.has(names) && !words.ends(with: otherNumbers)
  }

  /// Returns a value's time in seconds since 1970, or nil if it is not a time. A date or ISO 8601 text needs
  /// no hint, but a number counts only if `isNamed` says that its key suggests a time.
  static func seconds(of value: Value, isNamed: @autoclosure () -> Bool) -> Int? {
    var seconds: Int?
    if case .date(let since2001) = value {
      seconds = since2001 != 0 && abs(since2001) < 1e11 ? Int(since2001) + Timestamp.startOf2001 : nil
    } else if case .text(let text) = value, let written = self.seconds(startingText: text) {
      seconds = text.count <= 40 ? written : nil
    } else if let number = value.number, number >= 2e8, isNamed() {
      seconds = self.seconds(ofNumber: number)
    }
    return seconds.flatMap { plausible.contains($0) ? $0 : nil }
  }

  /// Converts a timestamp to seconds since 1970, inferring its unit (seconds to nanoseconds) and epoch from
  /// its size. A time under 10⁹ seconds is taken to count from 2001, which fits Apple's timestamps until
  /// 2032.
  static func seconds(ofNumber number: Double) -> Int? {
    let seconds = [1, 1e3, 1e6, 1e9].lazy.map { number / $0 }.first { (2e8..<2.2e9).contains($0) }
    return seconds.map { Int($0) + ($0 < 1e9 ? Timestamp.startOf2001 : 0) }
  }

  /// Parses a time such as `2026-05-08 17:19:55.120 +0200` at the start of a text, and returns seconds since
  /// 1970. A time without a zone is taken as UTC.
  static func seconds(startingText whole: Bytes) -> Int? {
    let text = whole.slice(from: whole.first?.is("[") == true ? 1 : 0)
    guard text.count >= 19, text[4].is("-") || text[4].is("/"), text[7] == text[4], text[13].is(":") else {
      return nil
    }
    func number(at start: Int, digits: Int = 2, in range: ClosedRange<Int>) -> Int? {
      let part = text.slice(from: start).slice(upTo: digits)
      guard part.count == digits, part.allSatisfy({ $0.isDigit }) else { return nil }
      let number = part.reduce(0) { $0 * 10 + Int($1 - 48) }
      return range.contains(number) ? number : nil
    }
    guard let year = number(at: 0, digits: 4, in: 1990...2099), let month = number(at: 5, in: 1...12),
      let day = number(at: 8, in: 1...31), let hour = number(at: 11, in: 0...23),
      let minute = number(at: 14, in: 0...59), let second = number(at: 17, in: 0...60)
    else { return nil }
    let local =
      Timestamp.daysSince1970(year: year, month: month, day: day) * 86400 + hour * 3600 + minute * 60 + second
    var sign = 19
    while sign < text.count, text[sign].isDigit || text[sign].is(".") || text[sign].is(",") { sign += 1 }
    if text.has(" ", at: sign) { sign += 1 }
    guard text.has("+", at: sign) || text.has("-", at: sign), let hours = number(at: sign + 1, in: 0...14),
      let minutes = number(at: sign + (text.has(":", at: sign + 3) ? 4 : 3), in: 0...59)
    else { return local }
    return local - (hours * 3600 + minutes * 60) * (text[sign].is("+") ? 1 : -1)
  }

  /// Returns when a cached request was made. A recovered request has lost the cache's own timestamp, so its
  /// response's `Date` header is used.
  static func seconds(ofRequest record: Record) -> Int? {
    let header = record["response headers"]?.members?.first { $0.key.lowered == "date" }
    return record["time"]?.bytes.flatMap(seconds(startingText:))
      ?? header.flatMap { CookieAttributes.unixTime($0.value) }
  }
}
