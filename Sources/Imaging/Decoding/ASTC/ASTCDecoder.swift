import ResidueModel

/// Decodes ASTC textures, the compressed format in which iOS stores snapshots. Only 2D textures with low
/// dynamic range are supported.
///
/// Each 16-byte block describes a rectangle of texels (pixels). It holds pairs of endpoint colours, and
/// weights that place each texel between the two colours of its pair.
package struct ASTCDecoder {
  package struct BlockSize: Sendable {
    package let width: Int
    package let height: Int

    /// All block sizes, in the order of their OpenGL format numbers.
    package static let all: [BlockSize] = [
      (4, 4), (5, 4), (5, 5), (6, 5), (6, 6), (8, 5), (8, 6), (8, 8), (10, 5), (10, 6), (10, 8), (10, 10),
      (12, 10), (12, 12),
    ].map(BlockSize.init)
  }

  package static let blockBytes: Int = 16

  private let size: BlockSize
  /// A cache of weight grids, indexed by the 11-bit block mode. The outer nil means "not computed yet", and
  /// the inner nil means that the mode is invalid.
  private var grids: [WeightGrid??] = Array(repeating: .none, count: 2048)
  /// The RGBA texels of the block that was decoded last, row by row.
  private var texels: [SIMD4<UInt8>]
  // The four arrays below are scratch buffers, reused for each block to avoid allocations.
  private var endpoints: [Endpoints] = []
  private var values: [Int] = []
  private var weights: [Int] = []
  private var secondWeights: [Int] = []

  private init(_ size: BlockSize) {
    self.size = size
    texels = Array(repeating: .zero, count: size.width * size.height)
  }

  /// Decodes `blocks`, which are in row order, into `width` by `height` RGBA pixels. Returns the number of
  /// invalid or missing blocks.
  package static func decode(
    _ blocks: Bytes, of size: BlockSize, width: Int, height: Int, into pixels: UnsafeMutablePointer<UInt8>
  ) -> Int {
    var decoder = ASTCDecoder(size)
    var reader = ByteReader(blocks)
    var previous: BlockBits?
    var isValid = true
    var invalid = 0
    for top in stride(from: 0, to: height, by: size.height) {
      for left in stride(from: 0, to: width, by: size.width) {
        // A missing block is read as zeroes, which ASTC defines as invalid.
        let block = BlockBits(
          low: (try? reader.littleEndian(UInt64.self, for: "ASTC block")) ?? 0,
          high: (try? reader.littleEndian(UInt64.self, for: "ASTC block")) ?? 0)
        // Most of a screen is runs of identical blocks, so the previous block's texels are reused.
        if block != previous { isValid = decoder.decode(block) }
        previous = block
        if !isValid { invalid += 1 }
        decoder.copyTexels(
          columns: min(size.width, width - left), rows: min(size.height, height - top),
          to: pixels + (top * width + left) * 4, rowBytes: width * 4)
      }
    }
    return invalid
  }

  private func copyTexels(columns: Int, rows: Int, to corner: UnsafeMutableRawPointer, rowBytes: Int) {
    texels.withUnsafeBytes { texels in
      repeating(rows) { row in
        (corner + row * rowBytes).copyMemory(
          from: texels.baseAddress! + row * size.width * 4, byteCount: columns * 4)
      }
    }
  }

  /// Decodes one block into ``texels``, and returns whether the block is valid.
  private mutating func decode(_ block: BlockBits) -> Bool {
    if block.field(at: 0, count: 9) == 0x1FC {
      let colour = Self.voidExtentColour(of: block)
      fill(with: colour)
      return colour != nil
    }
    guard let grid = grid(ofMode: block.field(at: 0, count: 11)), let layout = ColourLayout(block, grid)
    else {
      fill(with: nil)
      return false
    }
    let isValid = readEndpoints(of: block, layout)
    grid.quantization.sequence.read(
      grid.count, from: block.reversed, at: 0, lookupTable: grid.quantization.lookupTable, into: &values)
    grid.interpolate(values, plane: 0, into: &weights)
    if grid.planes == 2 { grid.interpolate(values, plane: 1, into: &secondWeights) }

    let partitioning = Partitioning(
      seed: block.field(at: 13, count: 10), count: layout.partitions, texelCount: texels.count)
    for y in 0..<size.height {
      for x in 0..<size.width {
        let texel = y * size.width + x
        var mix = Endpoints.Colour(repeating: Int32(weights[texel]))
        if let channel = layout.secondPlaneChannel { mix[channel] = Int32(secondWeights[texel]) }
        texels[texel] = endpoints[partitioning.partition(x: x, y: y)].blend(mix)
      }
    }
    return isValid
  }

  private mutating func readEndpoints(of block: BlockBits, _ layout: ColourLayout) -> Bool {
    layout.quantization.sequence.read(
      layout.valueCount, from: block, at: layout.start, lookupTable: layout.quantization.lookupTable,
      into: &values)
    endpoints.removeAll(keepingCapacity: true)
    var start = 0
    var isValid = true
    for partition in 0..<layout.partitions {
      let pair = Endpoints(mode: layout.modes[partition], values: values, start: start)
      endpoints.append(pair ?? .magenta)
      if pair == nil { isValid = false }
      start += Endpoints.valueCount(ofMode: layout.modes[partition])
    }
    return isValid
  }

  private mutating func grid(ofMode mode: Int) -> WeightGrid? {
    if let known = grids[mode] { return known }
    let grid = WeightGrid(mode: mode, block: size)
    grids[mode] = .some(grid)
    return grid
  }

  /// Fills the block with one colour. Nil marks an invalid block, which ASTC shows in magenta.
  private mutating func fill(with colour: SIMD4<UInt8>?) {
    let colour = colour ?? SIMD4(255, 0, 255, 255)
    texels.withUnsafeMutableBufferPointer { $0.update(repeating: colour) }
  }

  /// Returns the colour of a "void-extent" block, which is ASTC's encoding for a single colour. Returns nil
  /// if the block has high dynamic range or an invalid extent.
  private static func voidExtentColour(of block: BlockBits) -> SIMD4<UInt8>? {
    func isRange(at position: Int) -> Bool {
      block.field(at: position, count: 13) < block.field(at: position + 13, count: 13)
    }
    func channel(_ number: Int) -> UInt8 { UInt8(truncatingIfNeeded: block.high >> (16 * number + 8)) }
    let isLowRange = block.field(at: 9, count: 3) == 0b110
    let hasNoExtent = block.low >> 12 == UInt64.max >> 12
    guard isLowRange, hasNoExtent || (isRange(at: 12) && isRange(at: 38)) else { return nil }
    return SIMD4(channel(0), channel(1), channel(2), channel(3))
  }
}
