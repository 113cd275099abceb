extension Bytes {
  /// Returns a fast, non-cryptographic hash for use on hot paths. Unlike `Hasher`, it gives the same result
  /// in every process. The classifier's weights are keyed by this hash, so changing it requires retraining.
  @inlinable
  package func quickHash(seed: Int = 0) -> UInt64 {
    withBuffer { buffer in
      let words = UnsafeRawBufferPointer(buffer)
      var hash = UInt64(truncatingIfNeeded: seed) &* 0xE703_7ED1_A0B4_28DB ^ UInt64(truncatingIfNeeded: count)
      @inline(__always)
      func mix(_ first: UInt64, _ second: UInt64) {
        let product = (first ^ 0xA076_1D64_78BD_642F).multipliedFullWidth(
          by: second ^ (hash &+ 1) &* 0x9E37_79B9_7F4A_7C15)
        hash = product.high ^ product.low
      }
      @inline(__always)
      func word(at offset: Int) -> UInt64 { words.loadUnaligned(fromByteOffset: offset, as: UInt64.self) }
      guard count >= 8 else {
        mix(words.reduce(0) { $0 << 8 | UInt64($1) }, 0)
        return hash
      }
      var offset = 0
      while offset &+ 16 < count {
        mix(word(at: offset), word(at: offset &+ 8))
        offset &+= 16
      }
      // The last two 8-byte words may overlap bytes that were already mixed in.
      mix(word(at: Swift.max(count &- 16, 0)), word(at: count &- 8))
      return hash
    }
  }
}
