/// Sixteen bytes that are tested at once with SIMD instructions.
///
/// Always compare a block with another vector. The compiler turns an operator with a scalar operand into a
/// loop.
typealias ByteBlock = SIMD16<UInt8>

extension ByteBlock {
  typealias Mask = SIMDMask<SIMD16<Int8>>

  @inline(__always)
  init(in buffer: UnsafeBufferPointer<UInt8>, at offset: Int) {
    self = UnsafeRawBufferPointer(buffer).loadUnaligned(fromByteOffset: offset, as: ByteBlock.self)
  }

  @inline(__always)
  func equals(_ character: Unicode.Scalar) -> Mask { self .== ByteBlock(repeating: UInt8(ascii: character)) }

  @inline(__always)
  func isInRange(from first: Unicode.Scalar, to last: Unicode.Scalar) -> Mask {
    self &- ByteBlock(repeating: UInt8(first.value)) .<= ByteBlock(repeating: UInt8(last.value - first.value))
  }

  @inline(__always) var digits: Mask { isInRange(from: "0", to: "9") }
  @inline(__always) var alphanumerics: Mask {
    isInRange(from: "a", to: "z") .| isInRange(from: "A", to: "Z") .| digits
  }
}

extension ByteBlock.Mask {
  /// The mask as an integer with one bit for each byte. The lowest bit belongs to the first byte.
  @inline(__always)
  var bits: UInt16 {
    let (low, high) = unsafeBitCast(self, to: (UInt64, UInt64).self)
    func gathered(_ half: UInt64) -> UInt16 {
      UInt16(truncatingIfNeeded: ((half & 0x8040_2010_0804_0201) &* 0x0101_0101_0101_0101) >> 56)
    }
    return gathered(low) | gathered(high) << 8
  }
}
