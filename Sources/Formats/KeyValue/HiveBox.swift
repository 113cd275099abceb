import ResidueModel

/// A box of Flutter's Hive: frames of length, key, value and CRC-32.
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
        // A frame that was cut off still yields the start of its value.
        var frame = ByteReader(reader.rest.slice(upTo: length - 8))
        frames.append((try HiveValue.key(from: &frame), frame.rest))
        _ = try reader.take(length - 8, for: "Hive frame")
        let checksum = try reader.littleEndian(UInt32.self, for: "Hive frame")
        if firstMismatch == nil, checksum != CRC32.of(file.slice(start..<start + length - 4)) {
          firstMismatch = start
        }
      }
    } catch { log.damage = error }

    // An encrypted box seeds its checksums from the key, and holds an IV and whole AES blocks for each value.
    let values = frames.dropLast(log.damage == nil ? 0 : 1).map(\.value).filter { !$0.isEmpty }
    let sample = Bytes(joining: values.prefix(64).map { $0.slice(upTo: 1024) })
    // Too little to judge by its spread is plain if it has a length in it. Noise often decodes as an object.
    let isNoise = sample.count < 64 ? sample.find("\0\0\0") == nil : Entropy.looksEncrypted(sample)
    log.isEncrypted =
      firstMismatch == 0 && values.allSatisfy { $0.count >= 32 && $0.count % 16 == 0 } && isNoise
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
