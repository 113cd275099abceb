import ResidueModel

/// A point that is given precisely enough to find a house.
struct Coordinates {
  /// About a hundred metres.
  private static let fewestDecimals: Int = 3
  private static let cues: [Bytes] = ["lat", "loc", "geo", "coord", "gps", "map", "pos", "ll=", "center="]

  let latitude: Double
  let longitude: Double
  /// Set if only the numbers suggest a position, and no name that the lexicon knows.
  private(set) var isGuess: Bool = false

  var guessed: Coordinates {
    var point = self
    point.isGuess = true
    return point
  }

  var text: Bytes { Bytes(utf8: "\(latitude), \(longitude)") }

  init?(latitude: Double?, longitude: Double?) {
    guard var latitude, var longitude else { return nil }
    // Whole ten-millionths of a degree.
    if abs(latitude) > 1e6, latitude == latitude.rounded() {
      (latitude, longitude) = (latitude / 1e7, longitude / 1e7)
    }
    func isPrecise(_ degrees: Double) -> Bool { abs(degrees * 100 - (degrees * 100).rounded()) > 1e-3 }
    guard abs(latitude) <= 90, abs(longitude) <= 180, max(abs(latitude), abs(longitude)) > 1, latitude != 0,
      longitude != 0, isPrecise(latitude) || isPrecise(longitude)
    else { return nil }
    self.latitude = latitude
    self.longitude = longitude
  }

  /// Two neighbouring numbers, in either order. A guess needs four decimals in both.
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

  /// Two numbers in a list, in either order, or in one text. Of a list of such lists or a polyline, the first.
  init?(_ stored: Value) {
    let value = stored.items?.first.flatMap { $0.items == nil ? nil : $0 } ?? stored
    let point: Coordinates?
    if let text = value.bytes {
      let mayBePair = (9...64).contains(text.count) && text.slice(upTo: 12).contains(where: \.isDigit)
      point = mayBePair ? Self.pairs(in: text, needingCue: false).first?.point : Self.start(ofPolyline: text)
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

  /// Format: Google's Encoded Polyline Algorithm, with five decimals
  ///
  /// Each number is a run of characters from `_` up that ends in one below. The first two are a position, and the rest
  /// are small steps from it. That pattern tells a polyline from an identifier.
  private static func start(ofPolyline text: Bytes) -> Coordinates? {
    guard text.count >= 24, text[0] >= 95, text[1] >= 95, text[2] >= 95 else { return nil }
    var (numbers, bits, shift): ([Int], Int, Int) = ([], 0, 0)
    for byte in text.prefix(128) {
      guard (63...126).contains(byte), shift < (numbers.count < 2 ? 30 : 15) else { return nil }
      bits |= Int((byte - 63) & 31) << shift
      shift += 5
      guard byte < 95 else { continue }
      numbers.append(bits & 1 == 1 ? ~(bits >> 1) : bits >> 1)
      (bits, shift) = (0, 0)
    }
    return numbers.count < 8
      ? nil : Coordinates(latitude: Double(numbers[0]) / 1e5, longitude: Double(numbers[1]) / 1e5)
  }

  /// The pairs in running text. Drawings are full of such numbers, so a word nearby has to say what they are.
  static func pairs(in text: Bytes, needingCue: Bool = true) -> [(point: Coordinates, range: Range<Int>)] {
    var found: [(Coordinates, Range<Int>)] = []
    var (next, previous): (Int, Range<Int>?) = (0, nil)
    while let dot = text.find(byte: UInt8(ascii: "."), from: next) {
      next = dot + 1
      guard let number = decimal(around: dot, in: text) else { continue }
      next = number.upperBound
      defer { previous = number }
      guard let first = previous, first.upperBound <= number.lowerBound,
        number.lowerBound - first.upperBound <= 24,
        areJoined(first, number, in: text, needingCue: needingCue),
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

  private static func areJoined(_ first: Range<Int>, _ second: Range<Int>, in text: Bytes, needingCue: Bool)
    -> Bool
  {
    let between = Bytes(text[first.upperBound..<second.lowerBound].map(\.lowered))
    if between.find("lon") != nil || between.find("lng") != nil { return true }
    guard between == "%2c" || (1...3).contains(between.count) && between.allSatisfy(",;_|~: +".utf8.contains)
    else {
      return false
    }
    // The second is how CLLocation describes itself.
    let before = Bytes(text[..<first.lowerBound].suffix(40).map(\.lowered))
    return !needingCue || text.has("> +/-", at: second.upperBound)
      || cues.contains { cue in
        before.find(cue).map { $0 == 0 || !before[$0 - 1].isLetter || cue == "loc" } == true
      }
  }
}
