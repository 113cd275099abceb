import ResidueModel

/// Decompresses Snappy's raw format, in which LevelDB stores its blocks.
/// Format: https://github.com/google/snappy, `format_description.txt`
package enum Snappy {
  /// Returns the decompressed bytes. Throws unless their count is exactly the size that the input states.
  package static func expand(_ input: Bytes, limit: Int = Limits.expandedBytes) throws(FormatError) -> Bytes {
    var reader = ByteReader(input)
    let size = try reader.varint(for: "Snappy size")
    guard size <= limit else { throw .limit("expanded bytes") }
    let output = MatchWindow(limit: Int(size))
    func number(bytes count: Int) throws(FormatError) -> Int {
      try reader.take(count, for: "Snappy element").littleEndianNumber
    }
    while !reader.isAtEnd {
      let tag = Int(try reader.byte(for: "Snappy element"))
      let kind = tag & 3
      let length = tag >> 2
      switch kind {
      case 0:
        let count = length < 60 ? length : try number(bytes: length - 59)
        try output.append(reader.take(count + 1, for: "Snappy literal"))
      case 1: try output.copy((length & 7) + 4, from: (length >> 3) << 8 | number(bytes: 1))
      default: try output.copy(length + 1, from: number(bytes: kind == 2 ? 2 : 4))
      }
    }
    guard output.count == size else { throw .truncated("Snappy data", offset: input.count) }
    return output.bytes
  }
}
