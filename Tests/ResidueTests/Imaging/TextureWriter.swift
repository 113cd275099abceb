import ResidueModel

/// Writes a texture in which each ASTC block is one colour that tells its place.
struct TextureWriter {
  let width: Int
  let height: Int

  static func colour(x: Int, y: Int) -> [UInt8] { [UInt8(x * 5), UInt8(y * 5), 90] }

  private func block(x: Int, y: Int) -> [UInt8] {
    let colour: [UInt8] = Self.colour(x: x, y: y) + [255]
    return [0xFC, 0xFD, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF] + colour.flatMap { [$0, $0] }
  }

  var rowMajorBlocks: [UInt8] {
    (0..<(height + 3) / 4).flatMap { y in (0..<(width + 3) / 4).flatMap { block(x: $0, y: y) } }
  }

  var tiledBlocks: [UInt8] {
    let unused = [UInt8](repeating: 0, count: 16)
    func quadrants(x: Int, y: Int, side: Int) -> [UInt8] {
      if side == 1 { return x * 4 < width && y * 4 < height ? block(x: x, y: y) : unused }
      return (0..<4).flatMap { quadrants(x: x + $0 % 2 * side / 2, y: y + $0 / 2 * side / 2, side: side / 2) }
    }
    return stride(from: 0, to: height, by: 128).flatMap { y in
      stride(from: 0, to: width, by: 128).flatMap { quadrants(x: $0 / 4, y: y / 4, side: 32) }
    } + unused
  }

  func ktx(_ blocks: [UInt8], compressed: Bool) -> Bytes {
    let keys = compressed ? sized(Array("Compression_APPLE\0APPL\0\0".utf8)) : []
    let header = words([0x0403_0201, 0, 0, 0, 0x93B0, 0x1908, width, height, 0, 0, 1, 1])
    let signature: [UInt8] = [0xAB] + Array("KTX 11".utf8) + [0xBB, 13, 10, 26, 10]
    let image = compressed ? Array("LZFS".utf8) + sized(lzfse(blocks)) : blocks
    return Bytes([signature, header, sized(keys), sized(image)].joined())
  }

  func aapl(_ blocks: [UInt8], tiled: Bool = false) -> Bytes {
    func chunk(_ tag: String, _ body: [UInt8]) -> [UInt8] { words([body.count]) + tag.utf8 + body }
    let header = words([0, 0, 0, 0, 0x93B0, 0x1908, width, height, 1, 1, 1, 1, tiled ? 1 : 0])
    let image = tiled ? chunk("astc", sized(blocks)) : chunk("LZFS", sized(lzfse(blocks)))
    return Bytes([Array("AAPL\r\n\u{1A}\n".utf8), chunk("HEAD", header), image, chunk("END ", [])].joined())
  }

  private func words(_ numbers: [Int]) -> [UInt8] {
    numbers.flatMap { withUnsafeBytes(of: UInt32($0).littleEndian, Array.init) }
  }

  private func sized(_ body: [UInt8]) -> [UInt8] { words([body.count]) + body }

  private func lzfse(_ body: [UInt8]) -> [UInt8] { Array("bvx-".utf8) + sized(body) + "bvx$".utf8 }
}
