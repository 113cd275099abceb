/// What the first 11 bits of an ASTC block say: the grid of its weights, which may be coarser than its texels.
final class WeightGrid {
  /// A stored weight's part in a texel's own, in sixteenths.
  private struct Share {
    let texel: Int
    let weight: Int
    let sixteenths: Int
  }

  /// Two where one channel has weights of its own. They alternate with the others.
  let planes: Int
  let count: Int
  let quantization: Quantization
  let bitCount: Int
  private let texelCount: Int
  private var shares: [Share] = []

  /// Nil for a mode that is reserved, or that does not fit the block.
  init?(mode: Int, block: ASTCDecoder.BlockSize) {
    guard let (width, height) = Self.size(in: mode), width <= block.width, height <= block.height else {
      return nil
    }
    let isCompact = mode.bits(0, 2) != 0
    let range = mode.bits(isCompact ? 0 : 2, 2) << 1 | mode.bits(4)
    // One layout needs the two flags' bits for its height.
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
      let (right, down) = (x & 15, y & 15)
      let both = (right * down + 8) >> 4
      let nearest = (y >> 4) * width + (x >> 4)
      let corners = [
        (0, 16 - right - down + both), (1, right - both), (width, down - both), (width + 1, both),
      ]
      for (offset, sixteenths) in corners where sixteenths > 0 {
        shares.append(Share(texel: texel, weight: nearest + offset, sixteenths: sixteenths))
      }
    }
  }

  /// Puts each texel's weight in one plane in place of the content of `output`.
  func interpolate(_ stored: [Int], plane: Int, into output: inout [Int]) {
    output.removeAll(keepingCapacity: true)
    output.append(contentsOf: repeatElement(8, count: texelCount))
    for share in shares { output[share.texel] += stored[share.weight * planes + plane] * share.sixteenths }
    for texel in 0..<texelCount { output[texel] >>= 4 }
  }

  /// In sixteenths of a step of the grid.
  private static func position(of texel: Int, among texels: Int, onGridOf weights: Int) -> Int {
    let step = (1024 + texels / 2) / (texels - 1)
    return (step * texel * (weights - 1) + 32) >> 6
  }

  private static func size(in mode: Int) -> (width: Int, height: Int)? {
    let (a, b) = (mode.bits(5, 2), mode.bits(7, 2))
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
