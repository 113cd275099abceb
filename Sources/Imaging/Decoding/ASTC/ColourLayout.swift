/// Where and how an ASTC block stores its endpoint colours, in the bits that its weights do not use.
struct ColourLayout {
  let partitions: Int
  /// The colour endpoint mode of each partition, which says how its two colours are encoded.
  private(set) var modes: SIMD4<Int>
  /// The colour channel that uses the second plane of weights, or nil if the block has one plane.
  private(set) var secondPlaneChannel: Int?
  /// The position of the first bit of the endpoint values.
  let start: Int
  private(set) var valueCount: Int = 0
  let quantization: Quantization

  /// Returns nil if ASTC forbids the block's combination of modes, or if its endpoint values do not fit.
  init?(_ block: BlockBits, _ grid: WeightGrid) {
    partitions = block.field(at: 11, count: 2) + 1
    guard partitions < 4 || grid.planes == 1 else { return nil }
    start = partitions == 1 ? 17 : 29
    modes = SIMD4(repeating: block.field(at: start - 4, count: 4))
    var end = 128 - grid.bitCount

    // A non-zero selector means that each partition has its own mode, in three bits. One bit is added to
    // `selector - 1` to give the mode's class (its upper two bits), and the other two are its lower bits.
    let selector = partitions == 1 ? 0 : block.field(at: 23, count: 2)
    if selector != 0 {
      let overflow = 3 * partitions - 4
      end -= overflow
      let choices = block.field(at: 25, count: 4) | block.field(at: end, count: overflow) << 4
      for partition in 0..<partitions {
        let modeClass = selector - 1 + choices.bits(partition)
        modes[partition] = modeClass << 2 | choices.bits(partitions + 2 * partition, 2)
      }
    }
    if grid.planes == 2 {
      end -= 2
      secondPlaneChannel = block.field(at: end, count: 2)
    }

    for partition in 0..<partitions { valueCount += Endpoints.valueCount(ofMode: modes[partition]) }
    let count = valueCount
    let room = end - start
    let finest = Quantization.colours.first { $0.sequence.bitCount(of: count) <= room }
    guard count <= 18, let finest else { return nil }
    quantization = finest
  }
}
