import ResidueModel

/// Distinguishes text from binary data, and reads large text files in blocks of whole lines.
package enum PlainText {
  package static let blockSize: Int = 1 << 20
  /// When a very long line is split, the blocks overlap by this many bytes, so that a value on the boundary
  /// is whole in one of them.
  private static let overlap: Int = 4096

  /// Returns whether the bytes are text in UTF-8 or a single-byte encoding. ANSI colour codes, a few stray
  /// control characters and the trailing zeros of a preallocated file are allowed.
  package static func isText(_ bytes: Bytes) -> Bool {
    func isBinary(_ byte: UInt8) -> Bool { byte < 0x20 && !byte.isSpace && byte != 0x1B }
    guard let last = bytes.lastIndex(where: { $0 != 0 }) else { return false }
    let text = bytes.slice(0..<last + 1)
    return !text.slice(upTo: 64).contains(where: isBinary) && text.count(where: isBinary) * 100 <= text.count
  }

  /// Visits the text in blocks of about `blockSize` bytes that end at a line break.
  ///
  /// - Parameter visit: Receives a block, the number of its first line, and how many lines end in it.
  package static func forEachBlock(
    in source: any ByteSource, blockSize: Int = blockSize,
    _ visit: (_ text: Bytes, _ firstLine: Int, _ lineCount: Int) throws -> Void
  ) throws {
    var offset = 0
    var line = 1
    while offset < source.size {
      var block = try source.read(at: offset, upTo: blockSize)
      if block.find(byte: UInt8(ascii: "\n")) == nil, offset + block.count < source.size {
        block = try source.read(at: offset, upTo: blockSize * 16)
      }
      guard !block.isEmpty else { throw FormatError.truncated("text", offset: offset) }
      var lineCount = 0
      var end = 0
      while let newline = block.find(byte: UInt8(ascii: "\n"), from: end) {
        lineCount += 1
        end = newline + 1
      }
      if offset + block.count >= source.size {
        return try visit(block, line, lineCount + (block.slice(from: end).isAllZero ? 0 : 1))
      }
      try visit(end > 0 ? block.slice(0..<end) : block, line, lineCount)
      offset += end > 0 ? end : block.count - min(overlap, block.count / 2)
      line += lineCount
    }
  }
}

extension Bytes {
  package var isUTF8: Bool { allSatisfy { $0 < 0x80 } || Bytes(utf8: string) == self }

  /// Whether the bytes are valid UTF-8 with no control characters, as a readable key or a password is.
  package var isPrintableUTF8: Bool { allSatisfy { $0 >= 0x20 } && isUTF8 }
}
