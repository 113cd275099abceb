import ResidueModel

/// Reads the SEGB files in which Biome keeps its events.
/// Format: https://github.com/cclgroupltd/ccl-segb
package enum BiomeStream {
  package struct Event {
    package let data: Bytes
    package let isDeleted: Bool
  }

  package static let magic: Bytes = "SEGB"
  /// Version 1 has the signature at the end of its header.
  package static let oldMagicOffset: Int = 52
  private static let part: StaticString = "Biome record"
  private static let (written, deleted): (UInt32, UInt32) = (1, 3)

  /// Visits every event that can be found, then throws if any was damaged.
  package static func forEachEvent(in bytes: Bytes, _ visit: (Event) throws -> Void) throws {
    var damage: FormatError?
    func offer(_ data: Bytes, state: UInt32, checksum: UInt32, at offset: Int) throws {
      if state == written, CRC32.of(data) != checksum { damage = damage ?? .invalid(part, offset: offset) }
      if state == written || !data.isAllZero { try visit(Event(data: data, isDeleted: state != written)) }
    }
    if bytes.hasPrefix(magic) {
      var start = 32
      for (end, state) in try trailer(of: bytes) where end >= start + 8 {
        let checksum = try bytes.littleEndian(UInt32.self, at: start, for: part)
        try offer(
          bytes.slice(at: start + 8, count: end - start - 8, for: part), state: state, checksum: checksum,
          at: start)
        start = (end + 3) & ~3
      }
    } else {
      guard bytes.has(magic, at: oldMagicOffset) else {
        throw FormatError.invalid("Biome signature", offset: 0)
      }
      let end = Int(try bytes.littleEndian(UInt32.self, at: 0, for: part))
      var start = 56
      while start < end {
        let size = try bytes.littleEndian(UInt32.self, at: start, for: part)
        let data = try bytes.slice(at: start + 32, count: size, for: part)
        try offer(
          data, state: bytes.littleEndian(UInt32.self, at: start + 4, for: part),
          checksum: bytes.littleEndian(UInt32.self, at: start + 24, for: part), at: start)
        start = (start + 32 + data.count + 7) & ~7
      }
    }
    if let damage { throw damage }
  }

  /// Version 2 lists where each record ends at the end of the file.
  private static func trailer(of bytes: Bytes) throws(FormatError) -> [(end: Int, state: UInt32)] {
    let count = Int(try bytes.littleEndian(UInt32.self, at: 4, for: part))
    var entries: [(end: Int, state: UInt32)] = []
    for offset in stride(from: bytes.count - count * 16, to: bytes.count, by: 16) {
      let end = Int(try bytes.littleEndian(UInt32.self, at: offset, for: "Biome trailer")) + 32
      let state = try bytes.littleEndian(UInt32.self, at: offset + 4, for: "Biome trailer")
      // State 4 marks a slot that was never filled.
      guard [written, deleted, 4].contains(state) else { throw .invalid("Biome trailer", offset: offset) }
      if state != 4 { entries.append((end, state)) }
    }
    return entries.sorted { $0 < $1 }
  }
}
