import ResidueModel

/// Reads a box file of Hive, a Flutter key-value store. The file is a log of frames, each with a length, a
/// key, a value and a CRC-32. A frame with no value deletes its key.
/// Format: https://github.com/isar/hive, `binary_writer_impl.dart`
package enum HiveBox {
  package static func read(_ file: Bytes) -> KeyValueLog {
    var log = KeyValueLog()
    var frames: [(key: Bytes, value: Bytes)] = []
    var firstMismatch: Int?
    var reader = ByteReader(file)
    do throws(FormatError) {
      while !reader.rest.isAllZero {
        let start = reader.offset
        let length = Int(try reader.littleEndian(UInt32.self, for: "Hive frame"))
        guard length > 8 else { throw .invalid("Hive frame", offset: start) }
        // The frame is kept before its length is checked, so that a truncated frame still yields a
        // partial value.
        var frame = ByteReader(reader.rest.slice(upTo: length - 8))
        frames.append((try HiveValue.key(from: &frame), frame.rest))
        _ = try reader.take(length - 8, for: "Hive frame")
        let checksum = try reader.littleEndian(UInt32.self, for: "Hive frame")
        if firstMismatch == nil, checksum != CRC32.of(file.slice(start..<start + length - 4)) {
          firstMismatch = start
        }
      }
    } catch { log.damage = error }

    // An encrypted box seeds its checksums from the encryption key, so even the first checksum fails. Each of
    // its values is an IV followed by whole AES blocks.
    let values = frames.dropLast(log.damage == nil ? 0 : 1).map(\.value).filter { !$0.isEmpty }
    let sample = Bytes(joining: values.prefix(64).map { $0.slice(upTo: 1024) })
    // Under 64 bytes is too little to measure entropy, so three zeros, as in a 32-bit length, mean plaintext.
    // Trying to decode the bytes would prove nothing, since random bytes often decode as an object.
    let looksEncrypted = sample.count < 64 ? sample.find("\0\0\0") == nil : Entropy.looksEncrypted(sample)
    log.isEncrypted =
      firstMismatch == 0 && values.allSatisfy { $0.count >= 32 && $0.count % 16 == 0 } && looksEncrypted
    if !log.isEncrypted, let firstMismatch { log.damage = .invalid("Hive checksum", offset: firstMismatch) }

    let isEncrypted = log.isEncrypted
    log.writes = frames.map { key, stored in
      KeyValueLog.Write(
        key: key,
        value: stored.isEmpty
          ? nil : isEncrypted ? .null : HiveValue.decode(stored) ?? HiveValue.salvage(stored))
    }
    return log
  }
}
