import ResidueModel

/// Decompresses the output of `NSData.compressed(using: .lz4)`: LZ4 blocks between Apple's own markers.
/// Format: Apple's documentation of `COMPRESSION_LZ4`
enum AppleLZ4 {
  /// Decompresses the next block into `window`. Returns false at the end of the stream.
  static func expandBlock(_ reader: inout ByteReader, into window: MatchWindow) throws(FormatError) -> Bool {
    let marker = try reader.take(4, for: "marker")
    if marker == "bv4$" { return false }
    guard marker == "bv41" || marker == "bv4-" else { throw .invalid("marker", offset: reader.offset) }
    let size = Int(try reader.littleEndian(UInt32.self, for: "size"))
    guard size <= window.limit - window.count else { throw .limit("expanded bytes") }
    if marker == "bv4-" {
      try window.append(reader.take(size, for: "block"))
    } else {
      let block = try reader.take(reader.littleEndian(UInt32.self, for: "size"), for: "block")
      try append(block: block, upTo: window.count + size, to: window)
    }
    return true
  }

  /// Decodes one raw LZ4 block. Its matches may refer back to the output of earlier blocks.
  private static func append(block: Bytes, upTo end: Int, to window: MatchWindow) throws(FormatError) {
    var reader = ByteReader(block)
    func length(_ nibble: UInt8) throws(FormatError) -> Int {
      var total = Int(nibble)
      var last = nibble == 15 ? UInt8.max : 0
      while last == .max {
        last = try reader.byte(for: "length")
        total += Int(last)
      }
      return total
    }
    while !reader.isAtEnd {
      let token = try reader.byte(for: "token")
      let literals = try length(token >> 4)
      try window.append(reader.take(literals, for: "literals"))
      guard !reader.isAtEnd else { return }
      let distance = Int(try reader.littleEndian(UInt16.self, for: "distance"))
      let count = try length(token & 15) + 4
      guard count <= end - window.count else { throw .invalid("match", offset: reader.offset) }
      try window.copy(count, from: distance)
    }
  }
}
