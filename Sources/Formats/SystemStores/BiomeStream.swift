import ResidueModel

/// Reads the SEGB files (versions 1 and 2) in which Biome, an iOS service, records the user's activity.
/// Format: https://github.com/cclgroupltd/ccl-segb
package struct BiomeStream {
  package struct Event {
    package let data: Bytes
    package let isDeleted: Bool
  }

  private typealias Slot = (end: Int, state: UInt32)

  package static let magic: Bytes = "SEGB"
  /// The offset of the signature in version 1, which has it at the end of the header.
  package static let oldMagicOffset: Int = 52
  private static let part: StaticString = "Biome record"
  private static let written: UInt32 = 1
  private static let deleted: UInt32 = 3
  /// The most slots of the trailer that are tried when looking for the end of one record.
  private static let maxStaleSlots: Int = 16

  private let bytes: Bytes
  private var damage: FormatError?

  /// Visits every event that can be found, then throws if any was damaged.
  package static func forEachEvent(in bytes: Bytes, _ visit: (Event) throws -> Void) throws {
    var stream = BiomeStream(bytes: bytes)
    try bytes.hasPrefix(magic) ? stream.readVersion2(visit) : stream.readVersion1(visit)
    if let damage = stream.damage { throw damage }
  }

  private mutating func readVersion1(_ visit: (Event) throws -> Void) throws {
    guard bytes.has(Self.magic, at: Self.oldMagicOffset) else {
      throw FormatError.invalid("Biome signature", offset: 0)
    }
    var start = 56
    while try start < uint32(at: 0) {
      let data = try bytes.slice(at: start + 32, count: uint32(at: start), for: Self.part)
      try emit(data, state: uint32(at: start + 4), checksum: uint32(at: start + 24), at: start, to: visit)
      start = (start + 32 + data.count + 7) & ~7
    }
  }

  /// Reads the records of version 2. A trailer has a slot for each record, which gives its end and
  /// its state. Stale slots may point into the middle of a record, so the record's checksum decides
  /// which slot is its own.
  private mutating func readVersion2(_ visit: (Event) throws -> Void) throws {
    var slots = try trailer()[...]
    var start = 32
    while true {
      slots = slots.drop { $0.end < start + 8 }
      guard let first = slots.first else { return }
      let checksum = try uint32(at: start)
      let rest = bytes.slice(from: start + 8)
      let own =
        slots.prefix(checksum == 0 ? 0 : Self.maxStaleSlots).first {
          CRC32.of(rest.slice(upTo: $0.end - start - 8)) == checksum
        } ?? first
      let data = try rest.slice(at: 0, count: own.end - start - 8, for: Self.part)
      try emit(data, state: own.state, checksum: checksum, at: start, to: visit)
      start = (own.end + 3) & ~3
    }
  }

  /// Returns the trailer's slots, sorted by record end. Of two slots with the same end, the deleted one is
  /// first.
  private mutating func trailer() throws(FormatError) -> [Slot] {
    var slots: [Slot] = []
    for offset in stride(from: bytes.count - Int(try uint32(at: 4)) * 16, to: bytes.count, by: 16) {
      let slot = (end: Int(try uint32(at: offset)) + 32, state: try uint32(at: offset + 4))
      switch slot.state {
      case Self.written, Self.deleted: slots.append(slot)
      // States 0 and 4 mark slots that were never filled.
      case 0, 4: continue
      default: damage = .invalid("Biome trailer", offset: offset)
      }
    }
    return slots.sorted { ($0.end, $1.state) < ($1.end, $0.state) }
  }

  private mutating func emit(
    _ data: Bytes, state: UInt32, checksum: UInt32, at offset: Int, to visit: (Event) throws -> Void
  ) throws {
    if state == Self.written, CRC32.of(data) != checksum {
      damage = damage ?? .invalid(Self.part, offset: offset)
    }
    if state == Self.written || !data.isAllZero {
      try visit(Event(data: data, isDeleted: state != Self.written))
    }
  }

  private func uint32(at offset: Int) throws(FormatError) -> UInt32 {
    try bytes.littleEndian(UInt32.self, at: offset, for: Self.part)
  }
}
