import ResidueModel

/// A latitude and longitude that are precise enough to locate a house. `48.85837, 2.29448` qualifies, and
/// `48.85, 2.29` does not.
struct Coordinates {
  /// Three decimals of a degree are about a hundred metres.
  private static let fewestDecimals: Int = 3
  /// Text that, shortly before a pair of numbers, suggests that they are coordinates.
  private static let hints: [Bytes] = ["lat", "loc", "geo", "coord", "gps", "map", "pos", "ll=", "center="]

  let latitude: Double
  let longitude: Double
  /// Whether only the numbers suggest a position, with no recognised name such as `lat` to confirm it.
  private(set) var isGuess: Bool = false

  var guessed: Coordinates {
    var point = self
    point.isGuess = true
    return point
  }

  var text: Bytes { Bytes(utf8: "\(latitude), \(longitude)") }

  init?(latitude: Double?, longitude: Double?) {
    guard var latitude, var longitude else { return nil }
    // Some apps store coordinates as integers in units of 1e-7 degrees.
    if abs(latitude) > 1e6, latitude == latitude.rounded() {
      latitude /= 1e7
      longitude /= 1e7
    }
    func isPrecise(_ degrees: Double) -> Bool { abs(degrees * 100 - (degrees * 100).rounded()) > 1e-3 }
    guard abs(latitude) <= 90, abs(longitude) <= 180, max(abs(latitude), abs(longitude)) > 1, latitude != 0,
      longitude != 0, isPrecise(latitude) || isPrecise(longitude)
    else { return nil }
    self.latitude = latitude
    self.longitude = longitude
  }

  /// Guesses a position from two adjacent numbers, in either order. Both must have at least four decimals.
  init?(guessing first: Double?, _ second: Double?) {
    func isFine(_ number: Double?) -> Bool {
      number.map { abs($0 * 1000 - ($0 * 1000).rounded()) > 1e-3 } == true
    }
    guard isFine(first), isFine(second),
      let point = Coordinates(latitude: first, longitude: second)
        ?? Coordinates(latitude: second, longitude: first)
    else { return nil }
    self = point.guessed
  }

  /// Reads a position from a list such as `[2.29448, 48.85837]`, in either order and with an optional
  /// altitude, or from a text with two numbers. For a list of such lists, or a polyline, reads the first
  /// position.
  init?(_ stored: Value) {
    let value = stored.items?.first.flatMap { $0.items == nil ? nil : $0 } ?? stored
    let point: Coordinates?
    if let text = value.bytes {
      let mayBePair = (9...64).contains(text.count) && text.slice(upTo: 12).contains(where: \.isDigit)
      point = mayBePair ? Self.pairs(in: text, needingHint: false).first?.point : Self.start(ofPolyline: text)
    } else if let items = value.items, (2...3).contains(items.count), items[0].int == nil {
      point =
        Coordinates(latitude: items[0].number, longitude: items[1].number)
        ?? Coordinates(latitude: items[1].number, longitude: items[0].number)
    } else {
      return nil
    }
    guard let point else { return nil }
    self = point
  }

  /// Returns the first position of a polyline in Google's Encoded Polyline Algorithm format, with five
  /// decimals.
  ///
  /// Each number is a run of characters at or above `_` in ASCII, ended by one below it. The first two
  /// numbers are a position and the rest must be small offsets, which an ordinary identifier would not have.
  private static func start(ofPolyline text: Bytes) -> Coordinates? {
    guard text.count >= 24, text[0] >= 95, text[1] >= 95, text[2] >= 95 else { return nil }
    var numbers: [Int] = []
    var bits = 0
    var shift = 0
    for byte in text.prefix(128) {
      guard (63...126).contains(byte), shift < (numbers.count < 2 ? 30 : 15) else { return nil }
      bits |= Int((byte - 63) & 31) << shift
      shift += 5
      guard byte < 95 else { continue }
      numbers.append(bits & 1 == 1 ? ~(bits >> 1) : bits >> 1)
      bits = 0
      shift = 0
    }
    return numbers.count < 8
      ? nil : Coordinates(latitude: Double(numbers[0]) / 1e5, longitude: Double(numbers[1]) / 1e5)
  }

  /// Finds coordinates in running text. Vector drawings are full of similar numbers, so by default a pair
  /// counts only with a hint nearby, as in `geo:48.85837,2.29448`.
  static func pairs(in text: Bytes, needingHint: Bool = true) -> [(
    point: Coordinates, range: Range<Int>
  )] {
    var found: [(Coordinates, Range<Int>)] = []
    var next = 0
    var previous: Range<Int>?
    while let dot = text.find(byte: UInt8(ascii: "."), from: next) {
      next = dot + 1
      guard let number = decimal(around: dot, in: text) else { continue }
      next = number.upperBound
      defer { previous = number }
      guard let first = previous, first.upperBound <= number.lowerBound,
        number.lowerBound - first.upperBound <= 24,
        areJoined(first, number, in: text, needingHint: needingHint),
        let point = Coordinates(
          latitude: Double(text.slice(first).string), longitude: Double(text.slice(number).string))
      else { continue }
      found.append((point, first.lowerBound..<number.upperBound))
    }
    return found
  }

  private static func decimal(around dot: Int, in text: Bytes) -> Range<Int>? {
    guard dot > 0, text[dot - 1].isDigit, dot + fewestDecimals < text.count,
      text[dot + fewestDecimals].isDigit
    else {
      return nil
    }
    let whole = text[..<dot].reversed().prefix(4).prefix(while: \.isDigit).count
    let decimals = text[(dot + 1)...].prefix(20).prefix(while: \.isDigit).count
    guard whole <= 3, (fewestDecimals..<20).contains(decimals) else { return nil }
    return dot - whole - (text.has("-", at: dot - whole - 1) ? 1 : 0)..<dot + 1 + decimals
  }

  private static func areJoined(_ first: Range<Int>, _ second: Range<Int>, in text: Bytes, needingHint: Bool)
    -> Bool
  {
    let between = Bytes(text[first.upperBound..<second.lowerBound].map(\.lowered))
    if between.find("lon") != nil || between.find("lng") != nil { return true }
    guard between == "%2c" || (1...3).contains(between.count) && between.allSatisfy(",;_|~: +".utf8.contains)
    else {
      return false
    }
    // `CLLocation`'s description has `> +/-` after the coordinates.
    let before = Bytes(text[..<first.lowerBound].suffix(40).map(\.lowered))
    return !needingHint || text.has("> +/-", at: second.upperBound)
      || hints.contains { hint in
        before.find(hint).map { $0 == 0 || !before[$0 - 1].isLetter || hint == "loc" } == true
      }
  }
}
