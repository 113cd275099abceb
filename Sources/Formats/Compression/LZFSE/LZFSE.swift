import ResidueModel

/// Apple's LZFSE: a series of stored, LZVN or entropy-coded blocks that share one window.
/// Format: https://github.com/lzfse/lzfse
package enum LZFSE {
  /// Decompresses the single stream at the start of `input`, keeping the output that precedes any damage.
  package static func expand(_ input: Bytes, limit: Int = Limits.expandedBytes) -> Expansion {
    MatchWindow(limit: limit).expand(input, by: expandBlock)
  }

  /// Decompresses the next block into `window`. Returns false at the end of the stream.
  private static func expandBlock(
    _ reader: inout ByteReader, into window: MatchWindow
  ) throws(FormatError) -> Bool {
    try reader.expect("bvx", for: "LZFSE block")
    let kind = try reader.byte(for: "LZFSE block")
    if kind.is("$") { return false }
    let size = Int(try reader.littleEndian(UInt32.self, for: "LZFSE block"))
    let end = window.count + size
    switch kind {
    case "-":
      try window.append(reader.take(min(size, reader.remaining), for: "stored block"))
    case "n":
      let packedSize = Int(try reader.littleEndian(UInt32.self, for: "LZVN block"))
      try LZVN.expand(reader.take(min(packedSize, reader.remaining), for: "LZVN block"), into: window)
    case "1": try EntropyBlock(plainHeader: &reader).expand(&reader, into: window)
    case "2": try EntropyBlock(packedHeader: &reader).expand(&reader, into: window)
    default: throw .invalid("LZFSE block", offset: reader.offset)
    }
    guard window.count == end else { throw .invalid("LZFSE block size", offset: reader.offset) }
    return true
  }
}
