/// Finds e-mail addresses, phone numbers and other long numbers in a key, a path or an id, so that they can
/// be masked even if no rule reported them.
package enum PersonalText {
  private static let fileExtensions: Set<Bytes> = Set(
    Bytes("json plist db sqlite sqlite3 realm txt log dat xml png jpg jpeg pdf js css html").parts(
      separatedBy: " "))

  /// Returns `text` with addresses and numbers masked: `inbox/jo@example.org` becomes `inbox/‹redacted›`.
  package static func masked(in text: String) -> String {
    let bytes = Bytes(utf8: text)
    return LocationTemplate.masking(ranges(in: bytes), in: bytes) ?? text
  }

  package static func ranges(in text: Bytes) -> [Range<Int>] { addresses(in: text) + numbers(in: text) }

  private static func addresses(in text: Bytes) -> [Range<Int>] {
    func isLetter(_ byte: UInt8) -> Bool { byte.isLetter || byte >= 0x80 }
    var found: [Range<Int>] = []
    var next = 0
    while let at = text.find("@", from: next) {
      next = at + 1
      // Firebase forbids dots in keys, so apps replace the dots of an address with commas.
      let name = text[..<at].reversed().prefix(128).prefix {
        isLetter($0) || "0123456789.,+-_'".utf8.contains($0)
      }
      let domain = text[next...].prefix(255).prefix { isLetter($0) || "0123456789.,-".utf8.contains($0) }
      var labels = domain.split { $0.is(".") || $0.is(",") }
      // The domain may be followed by a file extension or a suffix, as in `example.org-2`.
      while let last = labels.last?.prefix(while: isLetter),
        last.count < 2 || fileExtensions.contains(Bytes(last))
      {
        labels.removeLast()
      }
      // File and package names such as `icon@2x.png` and `lodash@4.min.js` are not addresses.
      guard !name.isEmpty, labels.count >= 2, labels[0].count > 2 || labels[0].first?.isLetter == true,
        let end = labels.last?.prefix(while: isLetter).endIndex
      else { continue }
      found.append(at - name.count..<end)
    }
    return found
  }

  private static func numbers(in text: Bytes) -> [Range<Int>] {
    var found: [Range<Int>] = []
    var next = 0
    while let start = text[next...].firstIndex(where: \.isDigit) {
      let digits = text.slice(start..<(text[start...].firstIndex { !$0.isDigit } ?? text.count))
      next = start + digits.count
      if let end = endOfFormattedNumber(at: start, in: text) {
        found.append(start..<end)
        next = end
      } else if digits.count >= 10, !isTime(digits), !isWithinID(start..<next, in: text) {
        found.append(start..<next)
      }
    }
    return found
  }

  /// Returns the end of the formatted number at `start`, or nil if there is none. The number must follow a
  /// plus sign, or be grouped like a US phone number (3-3-4) or Social Security number (3-2-4).
  private static func endOfFormattedNumber(at start: Int, in text: Bytes) -> Int? {
    let run = text[start...].prefix(24).prefix { $0.isDigit || " -.()".utf8.contains($0) }
    guard let last = run.lastIndex(where: \.isDigit) else { return nil }
    let before = text.slice(upTo: start)
    let isInternational = before.hasSuffix("+") && before.dropLast().last?.isAlphanumeric != true
    let groups = run.split { !$0.isDigit }.map(\.count)
    let isGrouped = (groups == [3, 3, 4] || groups == [3, 2, 4]) && before.last?.isAlphanumeric != true
    return isGrouped || (isInternational && groups.reduce(0, +) >= 8) ? last + 1 : nil
  }

  /// Returns whether `digits` is a Unix time, in seconds down to nanoseconds, or a date and time such as
  /// `202605081719`. Apps often name files this way.
  private static func isTime(_ digits: Bytes) -> Bool {
    let isSince1970 = [10, 13, 16, 19].contains(digits.count) && digits[0].is("1") && digits[1] >= 0x32
    let isDate =
      [12, 14, 17].contains(digits.count) && digits.hasPrefix("20") && digits[2] <= 0x33 && digits[4] <= 0x31
    return isSince1970 || isDate
  }

  /// Returns whether the digits in `range` are part of a hash or a UUID, where long runs of digits occur by
  /// chance.
  private static func isWithinID(_ range: Range<Int>, in text: Bytes) -> Bool {
    let before = text[..<range.lowerBound].reversed().prefix(64).prefix(while: \.isAlphanumeric)
    let after = text[range.upperBound...].prefix(64).prefix(while: \.isAlphanumeric)
    let around = Array(before) + Array(after)
    let isInUUID =
      range.lowerBound - before.count >= 24
      && LocationTemplate.isUUID(text.slice(from: range.lowerBound - before.count - 24).slice(upTo: 36))
    return isInUUID || around.contains(where: \.isDigit)
      || (!around.isEmpty && around.allSatisfy(\.isHexDigit))
  }
}
