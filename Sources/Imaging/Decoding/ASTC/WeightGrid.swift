/// The layout of an ASTC block's weights, as given by the block mode in its first 11 bits. The grid may be
/// coarser than the block's texels, whose weights are then interpolated.
final class WeightGrid {
  /// How much one stored weight contributes to the weight of one texel, in sixteenths.
  private struct Contribution {
    let texel: Int
    let weight: Int
    let sixteenths: Int
  }

  /// The number of weight planes: 2 if one colour channel has its own weights, and otherwise 1. The weights
  /// of two planes are interleaved.
  let planes: Int
  let count: Int
  let quantization: Quantization
  let bitCount: Int
  private let texelCount: Int
  private var contributions: [Contribution] = []

  /// Returns nil if `mode` is reserved, or if its grid does not fit the block.
  init?(mode: Int, block: ASTCDecoder.BlockSize) {
    guard let (width, height) = Self.size(in: mode), width <= block.width, height <= block.height else {
      return nil
    }
    let isCompact = mode.bits(0, 2) != 0
    let range = mode.bits(isCompact ? 0 : 2, 2) << 1 | mode.bits(4)
    // Bits 9 and 10 are normally flags for high precision and a second plane. One kind of block mode uses
    // them for the grid's height instead.
    let hasFlags = isCompact || mode.bits(7, 2) != 2
    planes = hasFlags ? mode.bits(10) + 1 : 1
    quantization = Quantization.weights[range - 2 + (hasFlags ? 6 * mode.bits(9) : 0)]
    count = width * height * planes
    bitCount = quantization.sequence.bitCount(of: count)
    texelCount = block.width * block.height
    guard count <= 64, (24...96).contains(bitCount) else { return nil }

    for texel in 0..<texelCount {
      let x = Self.position(of: texel % block.width, among: block.width, onGridOf: width)
      let y = Self.position(of: texel / block.width, among: block.height, onGridOf: height)
      let right = x & 15
      let down = y & 15
      let both = (right * down + 8) >> 4
      let nearest = (y >> 4) * width + (x >> 4)
      let corners = [
        (0, 16 - right - down + both), (1, right - both), (width, down - both), (width + 1, both),
      ]
      for (offset, sixteenths) in corners where sixteenths > 0 {
        contributions.append(Contribution(texel: texel, weight: nearest + offset, sixteenths: sixteenths))
      }
    }
  }

  /// Replaces the content of `output` with each texel's weight in `plane`, interpolated from the stored
  /// weights.
  func interpolate(_ stored: [Int], plane: Int, into output: inout [Int]) {
    output.removeAll(keepingCapacity: true)
    output.append(contentsOf: repeatElement(8, count: texelCount))
    for contribution in contributions {
      output[contribution.texel] += stored[contribution.weight * planes + plane] * contribution.sixteenths
    }
    for texel in 0..<texelCount { output[texel] >>= 4 }
  }

  /// Returns a texel's position along one axis of the weight grid, in sixteenths of a grid step.
  private static func position(of texel: Int, among texels: Int, onGridOf weights: Int) -> Int {
    let step = (1024 + texels / 2) / (texels - 1)
    return (step * texel * (weights - 1) + 32) >> 6
  }

  private static func size(in mode: Int) -> (width: Int, height: Int)? {
    let a = mode.bits(5, 2)
    let b = mode.bits(7, 2)
    if mode.bits(0, 2) != 0 {
      switch mode.bits(2, 2) {
      case 0: return (b + 4, a + 2)
      case 1: return (b + 8, a + 2)
      case 2: return (a + 2, b + 8)
      default: return b >= 2 ? (b, a + 2) : (a + 2, b + 6)
      }
    }
    guard mode.bits(2, 2) != 0 else { return nil }
    switch b {
    case 0: return (12, a + 2)
    case 1: return (a + 2, 12)
    case 2: return (a + 6, mode.bits(9, 2) + 6)
    default: return a == 0 ? (6, 10) : a == 1 ? (10, 6) : nil
    }
  }
}
