import ResidueEssentials

extension Bytes: Hashable {
  @inlinable
  public static func == (left: Bytes, right: Bytes) -> Bool {
    left.count == right.count && left.has(right, at: 0)
  }

  public func hash(into hasher: inout Hasher) {
    withBuffer { hasher.combine(bytes: UnsafeRawBufferPointer($0)) }
  }
}

extension String {
  /// Returns whether the string's UTF-8 contains `part`. This is about thirty times faster than `contains`,
  /// which compares characters.
  package func holds(_ part: Bytes) -> Bool { Bytes.borrowing(self) { $0.find(part) != nil } }
}

extension Bytes {
  /// Returns whether `other` occurs at `offset`. Returns false if the offset is out of range.
  @inlinable
  package func has(_ other: Bytes, at offset: Int) -> Bool {
    guard offset >= 0, other.count <= count &- offset else { return false }
    guard other.count > 0 else { return true }
    guard self[offset] == other[0] else { return false }
    return withExtendedLifetime((storage, other.storage)) {
      memcmp(start + offset, other.start, other.count) == 0
    }
  }

  @inlinable
  package func hasPrefix(_ other: Bytes) -> Bool { has(other, at: 0) }

  @inlinable
  package func hasSuffix(_ other: Bytes) -> Bool { has(other, at: count - other.count) }

  @inlinable
  package func find(byte: UInt8, from offset: Int = 0) -> Int? {
    guard offset >= 0, offset < count else { return nil }
    return withExtendedLifetime(storage) {
      memchr(start + offset, Int32(byte), count - offset).map { UnsafeRawPointer(start).distance(to: $0) }
    }
  }

  package func find(_ needle: Bytes, from offset: Int = 0) -> Int? {
    guard let first = needle.first else { return nil }
    var next = offset
    while let found = find(byte: first, from: next) {
      if has(needle, at: found) { return found }
      next = found + 1
    }
    return nil
  }

  /// Returns a lazy sequence of the offsets at which `needle` occurs, in ascending order.
  package func offsets(of needle: Bytes) -> some Sequence<Int> {
    sequence(first: -1) { find(needle, from: $0 + 1) }.dropFirst()
  }

  /// Splits the bytes at each `separator`, keeping empty parts.
  package func parts(separatedBy separator: UInt8) -> [Bytes] {
    var parts: [Bytes] = []
    var next = 0
    while let end = find(byte: separator, from: next) {
      parts.append(slice(next..<end))
      next = end + 1
    }
    parts.append(slice(from: next))
    return parts
  }

  package func parts(separatedBy separator: Unicode.Scalar) -> [Bytes] {
    parts(separatedBy: UInt8(ascii: separator))
  }

  @inlinable
  package func holds(_ character: Unicode.Scalar) -> Bool { find(byte: UInt8(ascii: character)) != nil }

  package func lastIndex(of character: Unicode.Scalar) -> Int? { lastIndex(of: UInt8(ascii: character)) }

  /// The bytes before the first NUL, or all of them if there is no NUL.
  package var untilNul: Bytes { slice(upTo: find(byte: 0) ?? count) }

  /// The bytes without leading and trailing ASCII white space.
  package var trimmed: Bytes {
    let first = firstIndex { !$0.isSpace } ?? count
    return slice(first..<(lastIndex { !$0.isSpace }.map { $0 + 1 } ?? first))
  }

  package var isAllZero: Bool {
    isEmpty || (self[0] == 0 && has(slice(from: 1), at: 0))
  }

  /// The bytes as lower-case hexadecimal digits.
  package var hex: String {
    let digits: Bytes = "0123456789abcdef"
    return String(unsafeUninitializedCapacity: count * 2) { output in
      for (index, byte) in enumerated() {
        output[index * 2] = digits[Int(byte >> 4)]
        output[index * 2 + 1] = digits[Int(byte & 15)]
      }
      return count * 2
    }
  }
}
