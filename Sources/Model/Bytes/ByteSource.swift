/// Random access to content that may be too large for memory, such as a file, an archive member or a
/// decrypted view of either.
package protocol ByteSource: AnyObject {
  var size: Int { get }

  /// Returns `count` bytes at `offset`, or fewer if the content ends first. Neither argument may be negative.
  func read(at offset: Int, upTo count: Int) throws(FormatError) -> Bytes
}

extension ByteSource {
  /// Returns exactly `count` bytes at `offset`, or throws. Both numbers may come from untrusted data.
  package func read(
    at offset: some BinaryInteger, count: some BinaryInteger, for part: StaticString
  ) throws(FormatError) -> Bytes {
    guard let start = Int(exactly: offset), let count = Int(exactly: count),
      start >= 0, count >= 0, start <= size, count <= size - start
    else { throw .truncated(part, offset: Int(clamping: offset)) }
    guard count <= Limits.loadedBytes else { throw .limit("bytes held in memory") }
    return try read(at: start, upTo: count).slice(at: 0, count: count, for: part)
  }

  /// Returns the whole content, or throws if it is larger than ``Limits/loadedBytes``.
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

/// A range of another ``ByteSource``. The range is clamped to the size of the base.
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
