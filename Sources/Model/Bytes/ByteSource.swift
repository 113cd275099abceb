/// Content that may be too large to hold: a file, an archive member, a decrypted view of either.
package protocol ByteSource: AnyObject {
  var size: Int { get }

  /// Up to `count` bytes; fewer only at the end. Callers pass no negative number.
  func read(at offset: Int, upTo count: Int) throws(FormatError) -> Bytes
}

extension ByteSource {
  /// Exactly `count` bytes at an offset that came from evidence.
  package func read(
    at offset: some BinaryInteger, count: some BinaryInteger, for part: StaticString
  ) throws(FormatError) -> Bytes {
    guard let start = Int(exactly: offset), let count = Int(exactly: count),
      start >= 0, count >= 0, start <= size, count <= size - start
    else { throw .truncated(part, offset: Int(clamping: offset)) }
    guard count <= Limits.loadedBytes else { throw .limit("bytes held in memory") }
    return try read(at: start, upTo: count).slice(at: 0, count: count, for: part)
  }

  /// The whole content, if it is within ``Limits/loadedBytes``.
  package func readAll() throws(FormatError) -> Bytes {
    guard size <= Limits.loadedBytes else { throw .limit("bytes held in memory") }
    return try read(at: 0, upTo: size)
  }
}

package final class MemorySource: ByteSource {
  package let bytes: Bytes

  package init(_ bytes: Bytes) { self.bytes = bytes }

  package var size: Int { bytes.count }

  package func read(at offset: Int, upTo count: Int) -> Bytes { bytes.slice(from: offset).slice(upTo: count) }
}

/// A stretch of another source.
package final class SourceWindow: ByteSource {
  private let base: any ByteSource
  private let start: Int
  package let size: Int

  package init(_ base: any ByteSource, offset: Int, size: Int) {
    self.base = base
    start = min(max(offset, 0), base.size)
    self.size = min(max(size, 0), base.size - start)
  }

  package func read(at offset: Int, upTo count: Int) throws(FormatError) -> Bytes {
    offset < size ? try base.read(at: start + offset, upTo: min(count, size - offset)) : Bytes()
  }
}
