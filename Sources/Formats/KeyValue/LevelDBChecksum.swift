import ResidueModel

/// A running CRC-32C. ``stored`` gives it in the masked form that LevelDB writes to disk.
package struct LevelDBChecksum {
  private static let table: [UInt32] = (0..<256).map { byte in
    (0..<8).reduce(byte) { crc, _ in crc >> 1 ^ (crc & 1) * 0x82F6_3B78 }
  }

  private var state: UInt32 = .max

  package init(of bytes: Bytes) {
    let table = Self.table
    state = bytes.withBuffer { $0.reduce(.max) { table[Int(UInt8(truncatingIfNeeded: $0) ^ $1)] ^ $0 >> 8 } }
  }

  mutating func add(_ byte: UInt8) {
    state = Self.table[Int(UInt8(truncatingIfNeeded: state) ^ byte)] ^ state >> 8
  }

  package var stored: UInt32 { (~state >> 15 | ~state << 17) &+ 0xA282_EAD8 }
}
