import ResidueModel

/// The frames of a `-wal` file, and which of them SQLite would apply.
struct SQLiteWriteAheadLog {
  private static let headerSize: Int = 32
  private static let frameHeaderSize: Int = 24

  struct Frame {
    let image: SQLitePageImage
    /// Frames written between two restarts of the log share a salt.
    let salt: Int
    /// The database's size in pages if the frame ends a transaction, and otherwise zero.
    let commitSize: Int
  }

  let pageSize: Int
  /// Every frame in file order, valid or not. The last may be cut short.
  private(set) var frames: [Frame] = []
  /// How many leading frames belong to committed transactions.
  private(set) var committedCount: Int = 0

  static func hasSignature(_ head: Bytes) -> Bool { head.sqliteUInt32(at: 0) | 1 == 0x377F_0683 }

  /// Nil when the header is damaged and no database gives the page size.
  init?(_ file: SQLitePageFile, pageSize known: Int?) throws(FormatError) {
    let header = try file.read(at: 0, upTo: Self.headerSize)
    pageSize = known ?? header.sqliteUInt32(at: 8)
    guard header.count == Self.headerSize, SQLiteHeader.isPageSize(pageSize) else { return nil }
    var checksum = Checksum(isBigEndian: header[3] & 1 == 1)
    checksum.add(header.slice(0..<24))
    var isValid =
      Self.hasSignature(header) && header.sqliteUInt32(at: 8) == pageSize
      && checksum.isStored(in: header, at: 24)
    let frameSize = Self.frameHeaderSize + pageSize
    for offset in stride(from: Self.headerSize, to: file.size - Self.frameHeaderSize, by: frameSize) {
      let bytes = try file.read(at: offset, upTo: isValid ? frameSize : Self.frameHeaderSize)
      let image = SQLitePageImage(
        number: bytes.sqliteUInt32(at: 0), file: file, offset: offset + Self.frameHeaderSize)
      let frame = Frame(image: image, salt: bytes.sqliteUInt32(at: 8), commitSize: bytes.sqliteUInt32(at: 4))
      frames.append(frame)
      isValid =
        isValid && bytes.count == frameSize && image.number > 0 && bytes.has(header.slice(16..<24), at: 8)
      guard isValid else { continue }
      checksum.add(bytes.slice(0..<8))
      checksum.add(bytes.slice(from: Self.frameHeaderSize))
      isValid = checksum.isStored(in: bytes, at: 16)
      if isValid, frame.commitSize > 0 { committedCount = frames.count }
    }
  }

  private struct Checksum {
    let isBigEndian: Bool
    var sums: (UInt32, UInt32) = (0, 0)

    mutating func add(_ bytes: Bytes) {
      var (first, second) = sums
      bytes.withBuffer { buffer in
        let words = UnsafeRawBufferPointer(buffer)
        var offset = 0
        while offset + 8 <= words.count {
          let left = words.loadUnaligned(fromByteOffset: offset, as: UInt32.self)
          let right = words.loadUnaligned(fromByteOffset: offset + 4, as: UInt32.self)
          first &+= (isBigEndian ? left.bigEndian : left.littleEndian) &+ second
          second &+= (isBigEndian ? right.bigEndian : right.littleEndian) &+ first
          offset += 8
        }
      }
      sums = (first, second)
    }

    func isStored(in bytes: Bytes, at offset: Int) -> Bool {
      bytes.sqliteUInt32(at: offset) == sums.0 && bytes.sqliteUInt32(at: offset + 4) == sums.1
    }
  }
}
