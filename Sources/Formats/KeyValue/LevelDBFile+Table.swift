import ResidueModel

/// Reads LevelDB's table files. A table holds blocks of sorted writes, an index of those blocks, and a footer
/// that points to the index.
extension LevelDBFile {
  private static let footerSize: Int = 48
  private static let signature: UInt64 = 0xDB47_7524_8B80_FB57
  /// The size of the trailer after each block: one byte for the compression type and four for the checksum.
  private static let trailerSize: Int = 5

  mutating func readTable(_ source: any ByteSource, keys: (first: Bytes, last: Bytes)?) throws(FormatError) {
    guard source.size > 0 else { return }
    var allowance = Limits.expandedBytes
    let blocks: [Range<Int>]
    do { blocks = try indexedBlocks(in: source, keys: keys, allowance: &allowance) } catch {
      recordDamage(error)
      blocks = Self.blocksByChecksum(in: try source.readAll())
    }
    for block in blocks {
      var entries: [(key: Bytes, value: Bytes)] = []
      do { try readBlock(block, in: source, allowance: &allowance) { entries.append(($0, $1)) } } catch {
        recordDamage(error)
      }
      for (key, value) in entries {
        // A stored key ends with eight bytes: a type, which is zero for a deletion, and the sequence number.
        let tag = (try? key.littleEndian(UInt64.self, at: key.count - 8, for: "LevelDB key")) ?? 1
        writes.append(
          Write(key: key.slice(upTo: key.count - 8), sequence: tag >> 8, value: tag & 0xFF == 0 ? nil : value)
        )
      }
    }
  }

  private mutating func indexedBlocks(
    in source: any ByteSource, keys: (first: Bytes, last: Bytes)?, allowance: inout Int
  ) throws(FormatError) -> [Range<Int>] {
    let footer = try source.read(
      at: source.size - Self.footerSize, count: Self.footerSize, for: "LevelDB footer")
    guard try footer.littleEndian(UInt64.self, at: 40, for: "LevelDB footer") == Self.signature else {
      throw .invalid("LevelDB footer", offset: source.size - Self.footerSize)
    }
    var reader = ByteReader(footer)
    _ = try Self.handle(from: &reader, in: source)
    var index: [(limit: Bytes, handle: Bytes)] = []
    try readBlock(Self.handle(from: &reader, in: source), in: source, allowance: &allowance) {
      index.append(($0.slice(upTo: $0.count - 8), $1))
    }
    var blocks: [Range<Int>] = []
    // Each index key is at least the last key of its block, and less than the first key of the next block.
    for (limit, handle) in index {
      if let keys, Self.precedes(limit, keys.first) { continue }
      var reader = ByteReader(handle)
      let block = try Self.handle(from: &reader, in: source)
      guard block.lowerBound >= blocks.last?.upperBound ?? 0 else { throw .because("invalid LevelDB index") }
      blocks.append(block)
      if let keys, Self.precedes(keys.last, limit) { break }
    }
    return blocks
  }

  /// Reads a block handle, and returns the block's byte range including its trailer.
  private static func handle(from reader: inout ByteReader, in source: any ByteSource) throws(FormatError)
    -> Range<Int>
  {
    let offset = try reader.varint(for: "LevelDB index")
    let size = try reader.varint(for: "LevelDB index")
    guard offset < source.size, size < source.size else { throw .because("invalid LevelDB index") }
    return Int(offset)..<Int(offset + size) + trailerSize
  }

  /// Finds the blocks of a table whose index is lost. A block ends wherever the next four bytes equal the
  /// checksum of the bytes since the previous block.
  private static func blocksByChecksum(in file: Bytes) -> [Range<Int>] {
    var blocks: [Range<Int>] = []
    var checksum = LevelDBChecksum(of: "")
    var offset = 0
    while offset < file.count {
      checksum.add(file[offset])
      offset += 1
      guard file[offset - 1] <= 1,
        (try? file.littleEndian(UInt32.self, at: offset, for: "checksum")) == checksum.stored
      else { continue }
      offset += 4
      blocks.append((blocks.last?.upperBound ?? 0)..<offset)
      checksum = LevelDBChecksum(of: "")
    }
    return blocks
  }

  private mutating func readBlock(
    _ range: Range<Int>, in source: any ByteSource, allowance: inout Int, _ visit: (Bytes, Bytes) -> Void
  ) throws(FormatError) {
    let damage = FormatError.invalid("LevelDB block", offset: range.lowerBound)
    let stored = try source.read(at: range.lowerBound, count: range.count, for: "LevelDB block")
    let size = stored.count - Self.trailerSize
    let checksum = try stored.littleEndian(UInt32.self, at: size + 1, for: "LevelDB block")
    if checksum != LevelDBChecksum(of: stored.slice(upTo: size + 1)).stored { recordDamage(damage) }
    guard stored[size] <= 1 else { throw .because("unknown LevelDB compression", Int(stored[size])) }
    let content = stored.slice(upTo: size)
    guard let block = stored[size] == 0 ? content : try? Snappy.expand(content),
      let restarts = try? block.littleEndian(UInt32.self, at: block.count - 4, for: "LevelDB block"),
      restarts < block.count / 4
    else { throw damage }

    var reader = ByteReader(block.slice(upTo: block.count - 4 - Int(restarts) * 4))
    var key = Bytes()
    while !reader.isAtEnd {
      // Each entry stores the length of the prefix that its key shares with the previous key, then the rest.
      guard let shared = try? reader.varint(for: "entry"), shared <= key.count,
        let unshared = try? reader.varint(for: "entry"), let length = try? reader.varint(for: "entry"),
        let suffix = try? reader.take(unshared, for: "entry"),
        let value = try? reader.take(length, for: "entry")
      else { throw damage }
      allowance -= Int(shared) + suffix.count + value.count + MemoryLayout<Write>.size
      guard allowance >= 0 else { throw .limit("expanded size") }
      key = Bytes(joining: [key.slice(upTo: Int(shared)), suffix])
      visit(key, value)
    }
  }
}
