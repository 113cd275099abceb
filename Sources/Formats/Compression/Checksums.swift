internal import CZlib
import ResidueModel

package enum CRC32 {
  package static func of(_ bytes: Bytes, continuing previous: UInt32 = 0) -> UInt32 {
    bytes.withBuffer { UInt32(crc32_z(UInt(previous), $0.baseAddress, $0.count)) }
  }
}

package enum Adler32 {
  package static func of(_ bytes: Bytes) -> UInt32 {
    bytes.withBuffer { UInt32(adler32_z(1, $0.baseAddress, $0.count)) }
  }
}
