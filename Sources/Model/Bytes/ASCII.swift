extension UInt8 {
  @inlinable package var isDigit: Bool { self &- 48 < 10 }
  @inlinable package var isUpper: Bool { self &- 65 < 26 }
  @inlinable package var isLower: Bool { self &- 97 < 26 }
  @inlinable package var isLetter: Bool { (self | 32) &- 97 < 26 }
  @inlinable package var isAlphanumeric: Bool { isLetter || isDigit }
  @inlinable package var isSpace: Bool { self == 32 || self &- 9 < 5 }
  @inlinable package var isHexDigit: Bool { isDigit || (self | 32) &- 97 < 6 }
  @inlinable package var isBase64: Bool { isAlphanumeric || self.is("+") || self.is("/") || self.is("=") }
  @inlinable package var lowered: UInt8 { isUpper ? self | 32 : self }

  @inlinable package var hexValue: UInt8? { isDigit ? self &- 48 : isHexDigit ? (self | 32) &- 87 : nil }

  /// Returns whether the byte is the given ASCII character, as in `byte.is("{")`.
  @inlinable @inline(__always)
  package func `is`(_ character: Unicode.Scalar) -> Bool { UInt32(self) == character.value }

  /// Allows character literals such as `case "{"` in a `switch` over a byte.
  @inlinable @inline(__always)
  package static func ~= (pattern: Unicode.Scalar, byte: UInt8) -> Bool { byte.is(pattern) }
}
