import ResidueModel

/// Buffers a ``ByteSource``, so that many small forward reads cost only a few large ones.
struct BufferedSource {
  let source: any ByteSource
  private let capacity: Int
  private var buffer: Bytes = .init()
  private var start: Int = 0

  init(_ source: any ByteSource, capacity: Int) {
    self.source = source
    self.capacity = capacity
  }

  mutating func read(at offset: Int, upTo count: Int) throws(FormatError) -> Bytes {
    if offset < start || count > buffer.count - (offset - start) {
      buffer = try source.read(at: offset, upTo: max(count, capacity))
      start = offset
    }
    return buffer.slice(from: offset - start).slice(upTo: count)
  }

  mutating func read(at offset: Int, count: Int, for part: StaticString) throws(FormatError) -> Bytes {
    let bytes = try read(at: offset, upTo: count)
    guard bytes.count == count else { throw .truncated(part, offset: offset) }
    return bytes
  }

  /// Returns the offset of the first occurrence of `needle` at or after `offset`.
  mutating func find(_ needle: Bytes, from offset: Int) throws(FormatError) -> Int? {
    var position = offset
    while case let window = try read(at: position, upTo: 4096), window.count >= needle.count {
      if let found = window.find(needle) { return position + found }
      position += window.count - needle.count + 1
    }
    return nil
  }
}
