import ResidueModel

/// Tells text from binary data, and reads it in blocks of whole lines.
package enum PlainText {
  package static let blockSize: Int = 1 << 20
  /// How much of a line that has to be cut is repeated, so that no value is lost in the cut.
  private static let overlap: Int = 4096

  /// Whether bytes are text in UTF-8 or a one-byte encoding. Colour codes, a few stray control characters
  /// and the zeros that end a preallocated file are allowed.
  package static func isText(_ bytes: Bytes) -> Bool {
    func isBinary(_ byte: UInt8) -> Bool { byte < 0x20 && !byte.isSpace && byte != 0x1B }
    guard let last = bytes.lastIndex(where: { $0 != 0 }) else { return false }
    let text = bytes.slice(0..<last + 1)
    return !text.slice(upTo: 64).contains(where: isBinary) && text.count(where: isBinary) * 100 <= text.count
  }

  /// Visits blocks of about `blockSize` that end where a line does, with the number of their first line.
  ///
  /// - Parameter visit: Also receives how many lines end in the block.
  package static func forEachBlock(
    in source: any ByteSource, blockSize: Int = blockSize,
    _ visit: (_ text: Bytes, _ firstLine: Int, _ lineCount: Int) throws -> Void
  ) throws {
    var (offset, line) = (0, 1)
    while offset < source.size {
      var block = try source.read(at: offset, upTo: blockSize)
      if block.find(byte: UInt8(ascii: "\n")) == nil, offset + block.count < source.size {
        block = try source.read(at: offset, upTo: blockSize * 16)
      }
      guard !block.isEmpty else { throw FormatError.truncated("text", offset: offset) }
      var (lineCount, end) = (0, 0)
      while let newline = block.find(byte: UInt8(ascii: "\n"), from: end) {
        (lineCount, end) = (lineCount + 1, newline + 1)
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

  /// Whether the bytes are UTF-8 with no control character, as a key that someone typed is.
  package var isTextKey: Bool { allSatisfy { $0 >= 0x20 } && isUTF8 }
}
