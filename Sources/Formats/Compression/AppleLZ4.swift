import ResidueModel

/// Reads what `NSData.compressed(using: .lz4)` writes: LZ4 blocks between Apple's own markers.
/// Format: Apple's documentation of `COMPRESSION_LZ4`
package enum AppleLZ4 {
  package static func isStream(_ head: Bytes) -> Bool { head.hasPrefix("bv41") || head.hasPrefix("bv4-") }

  package static func expand(_ input: Bytes, limit: Int = Limits.expandedBytes) -> Expansion {
    var reader = ByteReader(input)
    var output: [UInt8] = []
    var ending = Expansion.Ending.damaged
    do {
      while case let marker = try reader.take(4, for: "marker"), marker != "bv4$" {
        guard isStream(marker) else { throw FormatError.invalid("marker", offset: reader.offset) }
        let size = Int(try reader.littleEndian(UInt32.self, for: "size"))
        guard size <= limit - output.count else {
          return Expansion(bytes: Bytes(output), consumed: reader.offset, ending: .pastLimit)
        }
        if marker == "bv4-" {
          output += try reader.take(size, for: "block")
        } else {
          let block = try reader.take(reader.littleEndian(UInt32.self, for: "size"), for: "block")
          try append(block: block, upTo: output.count + size, to: &output)
        }
      }
      ending = .complete
    } catch {}
    return Expansion(bytes: Bytes(output), consumed: reader.offset, ending: ending)
  }

  /// A match may reach back into earlier blocks.
  private static func append(block: Bytes, upTo end: Int, to output: inout [UInt8]) throws(FormatError) {
    var reader = ByteReader(block)
    func length(_ nibble: UInt8) throws(FormatError) -> Int {
      var (total, last) = (Int(nibble), nibble == 15 ? UInt8.max : 0)
      while last == .max {
        last = try reader.byte(for: "length")
        total += Int(last)
      }
      return total
    }
    while !reader.isAtEnd {
      let token = try reader.byte(for: "token")
      let literals = try length(token >> 4)
      output += try reader.take(literals, for: "literals")
      guard !reader.isAtEnd else { return }
      let distance = Int(try reader.littleEndian(UInt16.self, for: "distance"))
      let count = try length(token & 15) + 4
      guard distance > 0, distance <= output.count, count <= end - output.count else {
        throw .invalid("match", offset: reader.offset)
      }
      for _ in 0..<count { output.append(output[output.count - distance]) }
    }
  }
}
