import ResidueModel

/// Caches a file in 64 KB blocks, so that reading it page by page needs few system calls.
final class SQLitePageFile {
  private static let blockSize: Int = 64 << 10

  private let source: any ByteSource
  private var blocks: [(index: Int, bytes: Bytes)] = Array(repeating: (-1, Bytes()), count: 64)
  let size: Int

  init(_ source: any ByteSource) {
    self.source = source
    size = source.size
  }

  /// Returns `count` bytes, or fewer at the end of the file.
  func read(at offset: Int, upTo count: Int) throws(FormatError) -> Bytes {
    guard offset < size else { return Bytes() }
    let (index, start) = offset.quotientAndRemainder(dividingBy: Self.blockSize)
    guard start + count <= Self.blockSize else { return try source.read(at: offset, upTo: count) }
    let slot = index % blocks.count
    if blocks[slot].index != index {
      blocks[slot] = (index, try source.read(at: offset - start, upTo: Self.blockSize))
    }
    return blocks[slot].bytes.slice(from: start).slice(upTo: count)
  }
}

/// The location of one version of a page, in the main file, the write-ahead log or the journal.
struct SQLitePageImage: Hashable {
  let number: Int
  let file: SQLitePageFile
  let offset: Int

  static func == (left: Self, right: Self) -> Bool { left.file === right.file && left.offset == right.offset }

  func hash(into hasher: inout Hasher) { hasher.combine(offset) }
}
