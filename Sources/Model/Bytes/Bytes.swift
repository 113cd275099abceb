/// An immutable run of bytes, indexed from zero. A slice shares its storage, so slicing copies nothing.
///
/// Subscripts trap when out of range. Read lengths and offsets that come from evidence with
/// ``ByteReader`` or ``slice(at:count:for:)``, which throw.
public struct Bytes: RandomAccessCollection, @unchecked Sendable {
  @usableFromInline let storage: Storage?
  @usableFromInline let start: UnsafePointer<UInt8>
  public let count: Int

  /// The heap storage, which holds the object header and the bytes in a single allocation.
  @usableFromInline typealias Storage = ManagedBuffer<Void, UInt8>

  @inlinable
  init(storage: Storage?, start: UnsafePointer<UInt8>, count: Int) {
    self.storage = storage
    self.start = start
    self.count = count
  }

  /// Creates an empty value.
  @inlinable
  public init() { self.init(StaticString()) }

  @inlinable
  init(_ literal: StaticString) {
    self.init(storage: nil, start: literal.utf8Start, count: literal.utf8CodeUnitCount)
  }

  /// Creates a copy of `bytes`.
  @inlinable
  public init(_ bytes: some Sequence<UInt8>) {
    self =
      bytes.withContiguousStorageIfAvailable(Bytes.init(copying:))
      ?? Array(bytes).withUnsafeBufferPointer(Bytes.init(copying:))
  }

  /// Creates a copy of the UTF-8 of `text`.
  public init(utf8 text: String) { self = Bytes.borrowing(text, \.detached) }

  @usableFromInline
  init(copying source: UnsafeBufferPointer<UInt8>) {
    self.init(capacity: source.count) { $0.initialize(fromContentsOf: source) }
  }

  /// Creates a value by letting `fill` write up to `capacity` bytes. `fill` returns the number of bytes that
  /// it wrote.
  @inlinable
  package init(capacity: Int, _ fill: (UnsafeMutableBufferPointer<UInt8>) throws -> Int) rethrows {
    let storage = Storage.create(minimumCapacity: capacity) { _ in }
    let memory = storage.withUnsafeMutablePointerToElements { $0 }
    let count = try fill(UnsafeMutableBufferPointer(start: memory, count: capacity))
    precondition(count >= 0 && count <= capacity)
    self.init(storage: storage, start: memory, count: count)
  }

  package init(joining parts: [Bytes]) {
    guard parts.count != 1 else {
      self = parts[0]
      return
    }
    self.init(capacity: parts.reduce(0) { $0 + $1.count }) { output in
      parts.reduce(0) { offset, part in part.withBuffer { output[offset...].initialize(fromContentsOf: $0) } }
    }
  }

  @inlinable public var startIndex: Int { 0 }
  @inlinable public var endIndex: Int { count }

  @inlinable
  public subscript(position: Int) -> UInt8 {
    precondition(UInt(bitPattern: position) < UInt(bitPattern: count))
    return withExtendedLifetime(storage) { start[position] }
  }

  @inlinable
  public func withContiguousStorageIfAvailable<Result>(
    _ body: (UnsafeBufferPointer<UInt8>) throws -> Result
  ) rethrows -> Result? {
    try withBuffer(body)
  }

  /// Calls `body` with a buffer over the bytes. The buffer's base address is never nil.
  @inlinable
  package func withBuffer<Result>(_ body: (UnsafeBufferPointer<UInt8>) throws -> Result) rethrows -> Result {
    defer { withExtendedLifetime(storage) {} }
    return try body(UnsafeBufferPointer(start: start, count: count))
  }

  /// Returns the bytes in `range`. Traps if the range is out of bounds, so the caller must check it first.
  @inlinable
  package func slice(_ range: Range<Int>) -> Bytes {
    precondition(range.lowerBound >= 0 && range.upperBound <= count)
    return Bytes(storage: storage, start: start + range.lowerBound, count: range.count)
  }

  /// Returns the bytes from `offset` to the end. The result is empty if `offset` is past the end.
  @inlinable
  package func slice(from offset: Int) -> Bytes { slice(Swift.min(Swift.max(offset, 0), count)..<count) }

  /// Returns the first `limit` bytes, or all of them if there are fewer.
  @inlinable
  package func slice(upTo limit: Int) -> Bytes { slice(0..<Swift.min(Swift.max(limit, 0), count)) }

  /// Returns `length` bytes at `offset`, where both numbers may come from untrusted data. If they are out of
  /// range, throws a ``FormatError`` that names `part`.
  @inlinable
  public func slice(
    at offset: some BinaryInteger, count length: some BinaryInteger, for part: StaticString
  ) throws(FormatError) -> Bytes {
    guard let offset = Int(exactly: offset), let length = Int(exactly: length),
      offset >= 0, length >= 0, offset <= count, length <= count - offset
    else { throw .truncated(part, offset: Int(clamping: offset)) }
    return slice(offset..<offset + length)
  }

  /// The bytes as UTF-8 text, with invalid sequences replaced.
  public var string: String { withBuffer { String(decoding: $0, as: UTF8.self) } }

  /// Calls `body` with the UTF-8 of `text`, without copying it. The bytes must not outlive the call.
  @inlinable
  package static func borrowing<Result>(_ text: String, _ body: (Bytes) throws -> Result) rethrows -> Result {
    var text = text
    return try text.withUTF8 { try borrowing($0, body) }
  }

  @inlinable
  package static func borrowing<Result>(
    _ buffer: UnsafeBufferPointer<UInt8>, _ body: (Bytes) throws -> Result
  ) rethrows -> Result {
    try body(buffer.baseAddress.map { Bytes(storage: nil, start: $0, count: buffer.count) } ?? Bytes())
  }

  /// A copy with ASCII letters converted to lower case.
  package var lowered: Bytes {
    Bytes(capacity: count) { output in
      withBuffer { for index in $0.indices { output[index] = $0[index].lowered } }
      return count
    }
  }

  /// Returns the bytes that pass `isKept`. Unlike `filter`, this allocates no intermediate array.
  @inlinable @inline(__always)
  package func keeping(_ isKept: (UInt8) -> Bool) -> Bytes {
    Bytes(capacity: count) { output in
      reduce(0) { kept, byte in
        output[kept] = byte
        return kept &+ (isKept(byte) ? 1 : 0)
      }
    }
  }

  /// A copy with its own storage, which does not keep a larger buffer alive as a slice would.
  package var detached: Bytes { withBuffer(Bytes.init(copying:)) }
}

extension Bytes: ExpressibleByStringLiteral {
  @inlinable
  public init(stringLiteral literal: StaticString) {
    self = literal.hasPointerRepresentation ? Bytes(literal) : Bytes(utf8: literal.description)
  }
}

extension Slice<Bytes> {
  /// The slice's indices. This shadows the standard library's version, which is not specialised and looks up
  /// type metadata on every call.
  @inlinable package var indices: Range<Int> { startIndex..<endIndex }
}

extension Bytes: Codable {
  public init(from decoder: any Decoder) throws { self.init(try [UInt8](from: decoder)) }
  public func encode(to encoder: any Encoder) throws { try Array(self).encode(to: encoder) }
}
