/// A parsed value from any format, such as JSON, a property list or a database row.
///
/// The JSON `{"ids": [7]}` is a `.map` with one member, and `value["ids"]?[0]?.int` is 7.
@usableFromInline
package enum Value: Equatable {
  case null
  case bool(Bool)
  case integer(Int64)
  case real(Double)
  /// A date, in seconds since 1 January 2001.
  case date(Double)
  /// A keyed archive's reference to one of its objects.
  case reference(Int)
  /// Text that should be UTF-8, but has not been validated.
  case text(Bytes)
  case data(Bytes)
  /// Data that is read on demand, such as a cached body in a file of its own.
  case stream(Stream)
  case list([Value])
  case map([Member])

  @usableFromInline
  package struct Member: Equatable {
    @usableFromInline package let key: Bytes
    @usableFromInline package let value: Value

    @inlinable
    package init(_ key: Bytes, _ value: Value) {
      self.key = key
      self.value = value
    }
  }

  @usableFromInline
  package final class Stream: Equatable {
    package let source: any ByteSource

    package init(_ source: any ByteSource) { self.source = source }

    @usableFromInline
    package static func == (left: Stream, right: Stream) -> Bool { left === right }
  }

  package static func string(_ text: String) -> Value { .text(Bytes(utf8: text)) }

  @inlinable
  package subscript(key: Bytes) -> Value? { members?.first { $0.key == key }?.value }

  @inlinable
  package subscript(index: Int) -> Value? { items.flatMap { $0.indices.contains(index) ? $0[index] : nil } }

  @inlinable
  package var members: [Member]? { if case .map(let members) = self { members } else { nil } }
  @inlinable
  package var items: [Value]? { if case .list(let items) = self { items } else { nil } }
  package var string: String? { if case .text(let text) = self { text.string } else { nil } }
  @inlinable
  package var int: Int? { if case .integer(let number) = self { Int(number) } else { nil } }
  @inlinable
  package var bool: Bool? { if case .bool(let flag) = self { flag } else { nil } }

  /// The bytes of a `.text` or `.data` value. Nil for any other case.
  @inlinable
  package var bytes: Bytes? {
    switch self {
    case .text(let bytes), .data(let bytes): bytes
    default: nil
    }
  }
}
