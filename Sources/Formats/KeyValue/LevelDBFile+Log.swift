import ResidueModel

/// Reads LevelDB's log files. A log holds batches of writes, split into fragments so that none crosses the
/// boundary of a 32 KB block.
extension LevelDBFile {
  private static let blockSize: Int = 32768
  private static let headerSize: Int = 7

  private enum Fragment: UInt8 {
    case whole = 1
    case first, middle, last
  }

  /// Returns whether `head` starts with the first fragment of a batch. No text file does so by chance.
  package static func isLog(_ head: Bytes) -> Bool {
    guard head.count > 20, let length = try? head.littleEndian(UInt16.self, at: 4, for: "length") else {
      return false
    }
    let room = blockSize - headerSize
    let fits = head[6] == 1 ? (12...room).contains(Int(length)) : head[6] == 2 && length == room
    // The high bytes of the sequence number and of the write count must be zero, and the first write must be
    // a deletion (0) or a put (1).
    return fits && head[13] | head[14] | head[18] == 0 && head[19] <= 1
  }

  mutating func readLog(_ file: Bytes) {
    var fragments: [Bytes] = []
    for start in stride(from: 0, to: file.count, by: Self.blockSize) {
      var offset = start
      let block = file.slice(upTo: start + Self.blockSize)
      while start + Self.blockSize - offset >= Self.headerSize, !block.slice(from: offset).isAllZero {
        let damage = FormatError.invalid("LevelDB log record", offset: offset)
        guard block.count - offset >= Self.headerSize, let kind = Fragment(rawValue: block[offset + 6]) else {
          recordDamage(damage)
          readBatch(&fragments)
          break
        }
        let length = Int(block[offset + 4]) | Int(block[offset + 5]) << 8
        let covered = block.slice(from: offset + 6).slice(upTo: length + 1)
        if (try? block.littleEndian(UInt32.self, at: offset, for: "checksum"))
          != LevelDBChecksum(of: covered).stored
        {
          recordDamage(damage)
        }
        if kind == .whole || kind == .first {
          readBatch(&fragments)
          fragments = [covered.slice(from: 1)]
        } else if fragments.isEmpty {
          recordDamage(damage)
        } else {
          fragments.append(covered.slice(from: 1))
        }
        if kind == .whole || kind == .last { readBatch(&fragments) }
        offset += Self.headerSize + length
      }
    }
    readBatch(&fragments)
  }

  /// Parses the batch that `fragments` make up, appends its writes, and empties `fragments`.
  private mutating func readBatch(_ fragments: inout [Bytes]) {
    guard !fragments.isEmpty else { return }
    var batch = ByteReader(Bytes(joining: fragments))
    fragments = []
    do throws(FormatError) {
      let sequence = try batch.littleEndian(UInt64.self, for: "LevelDB batch")
      for index in 0..<UInt64(try batch.littleEndian(UInt32.self, for: "LevelDB batch")) {
        let tag = try batch.byte(for: "LevelDB batch")
        guard tag <= 1 else { throw .because("unknown kind of LevelDB write") }
        let key = try batch.varintPrefixed(for: "LevelDB batch")
        let length = tag == 1 ? try batch.varint(for: "LevelDB batch") : 0
        // The write is recorded before its length is checked, so that a truncated value is kept.
        let value = tag == 1 ? batch.rest.slice(upTo: Int(clamping: length)) : nil
        writes.append(Write(key: key, sequence: sequence &+ index, value: value))
        _ = try batch.take(length, for: "LevelDB batch")
      }
    } catch { recordDamage(error) }
  }
}
