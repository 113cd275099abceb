import ResidueFormats
import ResidueModel

/// Where a texture's ASTC blocks lie. A wrong guess would decode without error, often to a flat colour,
/// so the number of blocks must fit a known layout.
struct BlockGrid {
  private static let blockBytes: Int = ASTCDecoder.blockBytes
  private static let tileSide: Int = 32
  /// A block of one transparent colour, which stands in for those that are missing.
  private static let emptyBlock: Bytes = .init(
    [0xFC, 0xFD] + [UInt8](repeating: 0xFF, count: 6) + [UInt8](repeating: 0, count: 8))

  let block: ASTCDecoder.BlockSize
  private let across: Int
  private let down: Int

  init(format: UInt32, size: PixelSize) throws(FormatError) {
    guard (0x93B0...0x93BD).contains(format) || (0x93D0...0x93DD).contains(format) else {
      throw .because("unknown texture format", Int(format))
    }
    block = ASTCDecoder.BlockSize.all[Int(format & 15)]
    across = (size.width - 1) / block.width + 1
    down = (size.height - 1) / block.height + 1
  }

  private var tilesAcross: Int { (across - 1) / Self.tileSide + 1 }
  private var plainBytes: Int { across * down * Self.blockBytes }
  private var tiledBytes: Int {
    tilesAcross * ((down - 1) / Self.tileSide + 1) * Self.tileSide * Self.tileSide * Self.blockBytes
  }

  func rowMajorBlocks(of texture: Texture) throws(FormatError) -> (blocks: Bytes, isWhole: Bool) {
    var (stored, isWhole) = (texture.payload, !texture.isCutOff)
    if texture.isCompressed {
      let expansion = LZFSE.expand(stored, limit: tiledBytes + 2 * Self.blockBytes)
      (stored, isWhole) = (expansion.bytes, expansion.ending != .damaged)
    }
    let fitsTiles = stored.count == tiledBytes + Self.blockBytes || stored.count == tiledBytes
    if texture.isTiled && fitsTiles { return (gather(stored, position: tiledPosition), isWhole) }
    if stored.count == plainBytes { return (stored, isWhole) }
    guard !isWhole else { throw .because("the texture fits no known layout; blocks:", stored.count / 16) }
    return (gather(stored) { texture.isTiled ? tiledPosition(x: $0, y: $1) : $1 * across + $0 }, false)
  }

  /// Tiles are in row order, and the blocks within one are in Morton order with x in the even bits.
  private func tiledPosition(x: Int, y: Int) -> Int {
    var within = 0
    repeating(5) { bit in within |= (x >> bit & 1 | (y >> bit & 1) << 1) << (2 * bit) }
    return (y / Self.tileSide * tilesAcross + x / Self.tileSide) * Self.tileSide * Self.tileSide + within
  }

  private func gather(_ stored: Bytes, position: (_ x: Int, _ y: Int) -> Int) -> Bytes {
    Bytes(capacity: plainBytes) { output in
      repeating(across * down) { index in
        let found = stored.slice(from: position(index % across, index / across) * Self.blockBytes)
        (found.count >= Self.blockBytes ? found : Self.emptyBlock).withBuffer {
          (output.baseAddress! + index * Self.blockBytes).update(
            from: $0.baseAddress!, count: Self.blockBytes)
        }
      }
      return plainBytes
    }
  }
}
