import ResidueFormats
import ResidueModel

/// The arrangement of a texture's ASTC blocks: row by row, or in Apple's tiles of 32 by 32 blocks.
///
/// Blocks in the wrong order would decode without an error, often to a flat colour. The number of blocks must
/// therefore match one of these layouts exactly, unless the file is known to be damaged.
struct BlockGrid {
  private static let blockBytes: Int = ASTCDecoder.blockBytes
  private static let tileSide: Int = 32
  /// A transparent block, which replaces the blocks that are missing from a cut-off texture.
  private static let emptyBlock: Bytes = .init(
    [0xFC, 0xFD] + [UInt8](repeating: 0xFF, count: 6) + [UInt8](repeating: 0, count: 8))

  let block: ASTCDecoder.BlockSize
  private let across: Int
  private let down: Int

  init(format: UInt32, size: PixelSize) throws(FormatError) {
    // These are OpenGL's numbers for the 14 ASTC block sizes, in linear colour and in sRGB.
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

  /// Returns the texture's blocks, decompressed and in row order. `isWhole` is false if the texture is
  /// damaged or cut off.
  func rowMajorBlocks(of texture: Texture) throws(FormatError) -> (blocks: Bytes, isWhole: Bool) {
    var stored = texture.payload
    var isWhole = !texture.isCutOff
    if texture.isCompressed {
      let expansion = LZFSE.expand(stored, limit: tiledBytes + 2 * Self.blockBytes)
      stored = expansion.bytes
      isWhole = expansion.ending != .damaged
    }
    let fitsTiles = stored.count == tiledBytes + Self.blockBytes || stored.count == tiledBytes
    if texture.isTiled && fitsTiles { return (gather(stored, position: tiledPosition), isWhole) }
    if stored.count == plainBytes { return (stored, isWhole) }
    guard !isWhole else {
      throw .because("the texture's layout is not known; number of blocks:", stored.count / 16)
    }
    return (gather(stored) { texture.isTiled ? tiledPosition(x: $0, y: $1) : $1 * across + $0 }, false)
  }

  /// Returns the index of a block in a tiled texture. Tiles are in row order, and the blocks within a tile
  /// are in Morton order, with x in the even bits.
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
