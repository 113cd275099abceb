import ResidueModel

/// Reads a store of Tencent's MMKV: a size, an unused varint, and a log of length-prefixed keys and values.
/// Format: https://github.com/Tencent/MMKV, `Core`
package enum MMKV {
  /// The content of the `.crc` file that accompanies a store.
  private struct Metadata {
    var checksum: UInt32?
    var size: UInt32?
    var hasIV: Bool = false
    var hasExpiry: Bool = false

    init(_ file: Bytes) {
      guard let version = try? file.littleEndian(UInt32.self, at: 4, for: "version"), version > 0 else {
        return
      }
      checksum = try? file.littleEndian(UInt32.self, at: 0, for: "checksum")
      hasIV = !file.slice(from: 12).slice(upTo: 16).isAllZero
      if version >= 3 { size = try? file.littleEndian(UInt32.self, at: 28, for: "size") }
      hasExpiry = version >= 4 && file.count > 104 && file[104] & 1 == 1
    }
  }

  /// Returns whether a file looks like an unencrypted MMKV store. The format has no signature, so every entry
  /// in `head` must be valid.
  package static func isPlainStore(head: Bytes, size: Int) -> Bool {
    guard head.count > 8, size % 4096 == 0, head[4] & head[5] & head[6] >= 0x80, (1..<0x80).contains(head[7]),
      let used = try? head.littleEndian(UInt32.self, at: 0, for: "size"), used < size
    else { return false }
    var reader = ByteReader(head.slice(upTo: used == 0 ? size : Int(used) + 4).slice(from: 8))
    var keys = 0
    while let key = try? reader.varintPrefixed(for: "key") {
      if key.isEmpty { return keys > 0 && reader.rest.isAllZero }
      guard key.isPrintableUTF8, let length = try? reader.varint(for: "value"), length < size else {
        return false
      }
      keys += 1
      if (try? reader.take(length, for: "value")) == nil { break }
    }
    return keys > 0
  }

  /// Returns the number of bytes in use after the store's four-byte size field.
  static func size(of file: Bytes, metadata: Bytes) -> Int {
    Int(Metadata(metadata).size ?? (try? file.littleEndian(UInt32.self, at: 0, for: "size")) ?? 0)
  }

  /// Reads every write in a store. `metadata` is the content of its `.crc` file, if there is one.
  package static func read(_ file: Bytes, metadata: Bytes?) -> KeyValueLog {
    let metadata = Metadata(metadata ?? Bytes())
    // Current versions of MMKV keep the size only in the `.crc` file, and leave the store's own field at
    // zero.
    let ownSize = (try? file.littleEndian(UInt32.self, at: 0, for: "size")).flatMap { $0 == 0 ? nil : $0 }
    let size = (metadata.size ?? ownSize).map { Int($0) }
    let used: Int = size ?? ((file.lastIndex { $0 != 0 } ?? 0) - 3)
    let body = file.slice(from: 4).slice(upTo: size ?? file.count)

    var log = KeyValueLog()
    do throws(FormatError) {
      var reader = try ByteReader(file.slice(upTo: body.count + 4), at: 4, for: "MMKV header")
      if used > 0 { _ = try reader.varint(for: "MMKV header") }
      while reader.offset - 4 < used {
        let key = try reader.varintPrefixed(for: "MMKV key")
        guard !key.isEmpty else { throw .invalid("MMKV key", offset: reader.offset) }
        let stored = try reader.varintPrefixed(for: "MMKV value")
        let content = metadata.hasExpiry ? stored.slice(upTo: stored.count - 4) : stored
        log.writes.append(KeyValueLog.Write(key: key, value: stored.isEmpty ? nil : value(of: content)))
      }
    } catch { log.damage = error }

    guard log.damage != nil || !log.writes.allSatisfy(\.key.isPrintableUTF8) else { return log }
    // MMKV has no flag for encryption. A store that does not parse is taken as encrypted if it has an IV and
    // a correct checksum, or if it looks random.
    let isIntact = metadata.hasIV && metadata.checksum == CRC32.of(body)
    let hasParsed = log.writes.first?.key.isPrintableUTF8 == true && log.writes.count > 1
    guard !hasParsed, isIntact || Entropy.looksEncrypted(body.slice(upTo: min(used, 1 << 16))) else {
      return log
    }
    return KeyValueLog(isEncrypted: true)
  }

  /// Guesses a value's type from its bytes. MMKV stores no types, since the app knows which getter to call.
  private static func value(of stored: Bytes) -> Value {
    var reader = ByteReader(stored)
    if let number = try? reader.varint(for: "value") {
      if reader.isAtEnd { return .integer(Int64(bitPattern: number)) }
      if number == reader.remaining {
        return reader.rest.isPrintableUTF8 ? .text(reader.rest) : .data(reader.rest)
      }
    }
    // React Native apps store every number as a double.
    if stored.count == 8, let bits = try? stored.littleEndian(UInt64.self, at: 0, for: "value"),
      let number = Int64(exactly: Double(bitPattern: bits)), number.magnitude < 1 << 53
    {
      return .integer(number)
    }
    return .data(stored)
  }
}
