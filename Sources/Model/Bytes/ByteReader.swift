/// A cursor over untrusted bytes, which throws ``FormatError`` on bad input and never traps.
///
/// Each method that can fail takes a `part`: the name of the field being read, for the error's message.
///
/// ```swift
/// var reader = ByteReader(Bytes([0, 9, 65]))
/// let length = try reader.bigEndian(UInt16.self, for: "length")  // 9
/// let body = try reader.take(length, for: "body")  // Throws "truncated body at byte 2".
/// ```
public struct ByteReader {
  @usableFromInline let bytes: Bytes
  @usableFromInline var position: Int = 0

  @inlinable
  public init(_ bytes: Bytes) { self.bytes = bytes }

  /// Creates a reader that starts at an untrusted `offset`. Throws if the offset is out of range.
  @inlinable
  public init(_ bytes: Bytes, at offset: some BinaryInteger, for part: StaticString) throws(FormatError) {
    self.bytes = bytes
    _ = try take(offset, for: part)
  }

  /// The number of bytes consumed so far.
  @inlinable public var offset: Int { position }
  /// The number of bytes that remain.
  @inlinable public var remaining: Int { bytes.count &- position }
  /// Whether every byte has been consumed.
  @inlinable public var isAtEnd: Bool { position == bytes.count }

  /// The bytes not yet consumed.
  @inlinable package var rest: Bytes { bytes.slice(from: position) }

  /// Consumes `count` bytes.
  @inlinable
  public mutating func take(_ count: some BinaryInteger, for part: StaticString) throws(FormatError) -> Bytes
  {
    let taken = try bytes.slice(at: position, count: count, for: part)
    position &+= taken.count
    return taken
  }

  /// Consumes one byte.
  @inlinable
  public mutating func byte(for part: StaticString) throws(FormatError) -> UInt8 {
    try littleEndian(UInt8.self, for: part)
  }

  /// Consumes a little-endian integer.
  @inlinable
  public mutating func littleEndian<Integer: FixedWidthInteger & BitwiseCopyable>(
    _ type: Integer.Type, for part: StaticString
  ) throws(FormatError) -> Integer {
    let value = try bytes.littleEndian(type, at: position, for: part)
    position &+= MemoryLayout<Integer>.size
    return value
  }

  /// Consumes a big-endian integer.
  @inlinable
  public mutating func bigEndian<Integer: FixedWidthInteger & BitwiseCopyable>(
    _ type: Integer.Type, for part: StaticString
  ) throws(FormatError) -> Integer {
    try littleEndian(type, for: part).byteSwapped
  }

  /// Consumes an unsigned LEB128 integer, which is protobuf's varint.
  @inlinable
  package mutating func varint(for part: StaticString) throws(FormatError) -> UInt64 {
    var value: UInt64 = 0
    for shift in stride(from: 0, to: 70, by: 7) {
      let next = try byte(for: part)
      value |= UInt64(next & 0x7F) << UInt64(shift)
      if next < 0x80 { return value }
    }
    throw .invalid(part, offset: position)
  }

  /// Consumes a NUL-terminated string, and returns it without the NUL.
  package mutating func nulTerminated(for part: StaticString) throws(FormatError) -> Bytes {
    guard let end = bytes.find(byte: 0, from: position) else { throw .truncated(part, offset: position) }
    defer { position = end + 1 }
    return bytes.slice(position..<end)
  }

  /// Consumes `signature`, or throws if the next bytes differ from it.
  public mutating func expect(_ signature: Bytes, for part: StaticString) throws(FormatError) {
    let offset = position
    guard try take(signature.count, for: part) == signature else { throw .invalid(part, offset: offset) }
  }
}

extension Bytes {
  @inlinable
  package func littleEndian<Integer: FixedWidthInteger & BitwiseCopyable>(
    _ type: Integer.Type, at offset: Int, for part: StaticString
  ) throws(FormatError) -> Integer {
    guard offset >= 0, MemoryLayout<Integer>.size <= count &- offset else {
      throw .truncated(part, offset: offset)
    }
    return withExtendedLifetime(storage) {
      Integer(littleEndian: UnsafeRawPointer(start).loadUnaligned(fromByteOffset: offset, as: type))
    }
  }

  @inlinable
  package func bigEndian<Integer: FixedWidthInteger & BitwiseCopyable>(
    _ type: Integer.Type, at offset: Int, for part: StaticString
  ) throws(FormatError) -> Integer {
    try littleEndian(type, at: offset, for: part).byteSwapped
  }
}
