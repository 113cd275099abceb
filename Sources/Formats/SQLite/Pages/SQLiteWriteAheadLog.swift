import ResidueModel

/// A `-wal` file: a series of frames that each hold a new version of one page. SQLite applies the frames up
/// to the last valid commit.
/// Format: https://www.sqlite.org/fileformat2.html, "The Write-Ahead Log"
struct SQLiteWriteAheadLog {
  private static let headerSize: Int = 32
  private static let frameHeaderSize: Int = 24
  static let invalidHeader: FormatError = .because("the write-ahead log's header is damaged")

  struct Frame {
    let image: SQLitePageImage
    /// The first salt of the frame. All frames written between two restarts of the log share it.
    let salt: Int
    /// The database's size in pages if the frame commits a transaction, and otherwise zero.
    let commitSize: Int
  }

  let pageSize: Int
  /// Every frame in file order, valid or not. The last may be truncated.
  private(set) var frames: [Frame] = []
  /// The number of leading `frames` that belong to committed transactions.
  private(set) var committedCount: Int = 0
  /// The number of leading frames that are complete and have the same salts as the log's header. The last of
  /// them may fail its checksum.
  private var presentCount: Int = 0
  /// Set if the header is invalid or a frame is truncated. A truncated frame from before the log's last
  /// restart is normal, and does not count.
  private(set) var damage: FormatError?
  private let salts: Bytes

  static func hasSignature(_ head: Bytes) -> Bool { head.sqliteUInt32(at: 0) | 1 == 0x377F_0683 }

  /// Returns nil if the header is truncated, or if neither the header nor `known` gives a valid page size.
  init?(_ file: SQLitePageFile, pageSize known: Int?) throws(FormatError) {
    let header = try file.read(at: 0, upTo: Self.headerSize)
    pageSize = known ?? header.sqliteUInt32(at: 8)
    guard header.count == Self.headerSize, SQLiteHeader.isPageSize(pageSize) else { return nil }
    salts = header.slice(16..<24)
    var checksum = Checksum(isBigEndian: header[3] & 1 == 1)
    checksum.add(header.slice(0..<24))
    var isValid =
      Self.hasSignature(header) && header.sqliteUInt32(at: 8) == pageSize
      && checksum.isStored(in: header, at: 24)
    if !isValid { damage = Self.invalidHeader }
    let frameSize = Self.frameHeaderSize + pageSize
    for offset in stride(from: Self.headerSize, to: file.size - Self.frameHeaderSize, by: frameSize) {
      let bytes = try file.read(at: offset, upTo: isValid ? frameSize : Self.frameHeaderSize)
      let image = SQLitePageImage(
        number: bytes.sqliteUInt32(at: 0), file: file, offset: offset + Self.frameHeaderSize)
      let frame = Frame(image: image, salt: bytes.sqliteUInt32(at: 8), commitSize: bytes.sqliteUInt32(at: 4))
      frames.append(frame)
      isValid = isValid && image.number > 0 && bytes.has(salts, at: 8)
      if isValid, bytes.count < frameSize { damage = .truncated("write-ahead log", offset: file.size) }
      isValid = isValid && bytes.count == frameSize
      guard isValid else { continue }
      presentCount = frames.count
      checksum.add(bytes.slice(0..<8))
      checksum.add(bytes.slice(from: Self.frameHeaderSize))
      isValid = checksum.isStored(in: bytes, at: 16)
      if isValid, frame.commitSize > 0 { committedCount = frames.count }
    }
  }

  /// Returns an error if the `-shm` index counts more committed frames than the log has. The index is trusted
  /// only if both copies of its header agree and have this log's salts.
  ///
  /// A last frame that only fails its checksum counts as present, since its page is still searched
  /// as deleted data.
  func commitsMissing(fromIndex index: Bytes) -> FormatError? {
    guard index.has(index.slice(upTo: 48), at: 48), index.has(salts, at: 32),
      let frames = try? index.littleEndian(UInt32.self, at: 16, for: "log index"), frames > presentCount
    else { return nil }
    return .because("the write-ahead log lacks commits after frame", committedCount)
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
