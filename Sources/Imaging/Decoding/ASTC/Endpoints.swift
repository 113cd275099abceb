/// The two colours of one partition of an ASTC block. Each texel in the partition is a blend of them.
struct Endpoints {
  /// Red, green, blue and alpha.
  typealias Colour = SIMD4<Int32>

  private let first: Colour
  private let second: Colour

  /// ASTC's error colour, used for a partition that cannot be decoded.
  static let magenta: Endpoints = .init(Colour(255, 0, 255, 255), Colour(255, 0, 255, 255))

  static func valueCount(ofMode mode: Int) -> Int { (mode / 4 + 1) * 2 }

  private init(_ first: Colour, _ second: Colour) {
    self.first = first.clamped(lowerBound: .zero, upperBound: Colour(repeating: 255))
    self.second = second.clamped(lowerBound: .zero, upperBound: Colour(repeating: 255))
  }

  /// Decodes a pair of endpoints from `values`, beginning at index `start`. Returns nil for a mode with high
  /// dynamic range.
  init?(mode: Int, values: [Int], start: Int) {
    var even = Colour(repeating: 255)
    var odd = Colour(repeating: 255)
    for pair in 0..<Self.valueCount(ofMode: mode) / 2 {
      even[pair] = Int32(values[start + 2 * pair])
      odd[pair] = Int32(values[start + 2 * pair + 1])
    }
    switch mode {
    case 0, 4: self.init(Self.grey(even), Self.grey(odd))
    case 1:
      let level = (even.x >> 2) | (odd.x & 0xC0)
      let lighter = level + (odd.x & 0x3F)
      self.init(Colour(level, level, level, 255), Colour(lighter, lighter, lighter, 255))
    case 5:
      let (base, offset) = Self.baseAndOffset(even, odd)
      self.init(Self.grey(base), Self.grey(base &+ offset))
    case 6, 10:
      // The first three values are an RGB colour, and the fourth scales it to give the other endpoint. Mode
      // 10 adds two alpha values.
      let colour = Colour(even.x, odd.x, even.y, odd.z)
      var scaled = (colour &* odd.y) &>> 8
      scaled.w = even.z
      self.init(scaled, colour)
    case 8, 12: self.init(even, odd, areContracted: Self.brightness(odd) < Self.brightness(even))
    case 9, 13:
      var (base, offset) = Self.baseAndOffset(even, odd)
      if mode == 9 { offset.w = 0 }
      self.init(base, base &+ offset, areContracted: Self.brightness(offset) < 0)
    default: return nil
    }
  }

  /// Interpolates between the two colours, with a weight from 0 to 64 for each channel. ASTC computes the
  /// result in 16 bits, of which the upper 8 are kept.
  func blend(_ weights: Colour) -> SIMD4<UInt8> {
    let sum = first &* (64 &- weights) &+ second &* weights
    return SIMD4(truncatingIfNeeded: (sum &* 257 &+ 32) &>> 14)
  }

  /// Creates endpoints, undoing ASTC's "blue contraction" if `areContracted`. An encoder swaps the endpoints
  /// to signal that it stored red and green relative to blue, for more precision.
  private init(_ first: Colour, _ second: Colour, areContracted: Bool) {
    func expanded(_ colour: Colour) -> Colour {
      Colour((colour.x + colour.z) >> 1, (colour.y + colour.z) >> 1, colour.z, colour.w)
    }
    if areContracted { self.init(expanded(second), expanded(first)) } else { self.init(first, second) }
  }

  private static func grey(_ levelAndAlpha: Colour) -> Colour {
    Colour(levelAndAlpha.x, levelAndAlpha.x, levelAndAlpha.x, levelAndAlpha.y)
  }

  private static func brightness(_ colour: Colour) -> Int32 { colour.x + colour.y + colour.z }

  /// Splits stored pairs into a base colour and a signed 6-bit offset. The top bit of each odd value belongs
  /// to the base.
  private static func baseAndOffset(_ even: Colour, _ odd: Colour) -> (base: Colour, offset: Colour) {
    let base: Colour = (even &>> 1) | (odd & 0x80)
    return (base, (odd &<< 25) &>> 26)
  }
}
