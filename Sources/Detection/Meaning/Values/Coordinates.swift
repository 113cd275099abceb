import ResidueModel

/// A point that is given precisely enough to find a house.
struct Coordinates {
  /// About a hundred metres.
  private static let fewestDecimals: Int = 3
  private static let cues: [Bytes] = ["lat", "loc", "geo", "coord", "gps", "map", "pos", "ll=", "center="]

  let latitude: Double
  let longitude: Double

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

  /// Two numbers in a list, in either order, or in one text. Of a list of such lists, the first.
  init?(_ stored: Value) {
    let value = stored.items?.first.flatMap { $0.items == nil ? nil : $0 } ?? stored
    if let text = value.bytes, text.count <= 64, let pair = Self.pairs(in: text, needingCue: false).first {
      self = pair.point
    } else if let items = value.items, (2...3).contains(items.count),
      let point = Coordinates(latitude: items[0].number, longitude: items[1].number)
        ?? Coordinates(latitude: items[1].number, longitude: items[0].number)
    {
      self = point
    } else {
      return nil
    }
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
