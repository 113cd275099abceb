import ResidueModel

/// Decrypts a box (a store) of Flutter's Hive database. The CRC of each frame (an entry) is seeded from a
/// hash of the cipher key, and each value is an IV followed by AES-256-CBC ciphertext.
package struct HiveDecryptor: Decryptor {
  package let format: String = "aes"
  package let keyKind: KeyKind = .aes
  package let cost: Int = 600
  /// The box's frames. `bytes` excludes the checksum, and `valueOffset` is where the encrypted value starts
  /// in it.
  private var frames: [(bytes: Bytes, valueOffset: Int, checksum: UInt32)] = []

  package init?(_ file: Bytes) {
    var reader = ByteReader(file)
    while let length = try? reader.rest.littleEndian(UInt32.self, at: 0, for: "frame"), length > 8,
      let frame = try? reader.take(length - 4, for: "frame"),
      let checksum = try? reader.littleEndian(UInt32.self, for: "frame"),
      var content = try? ByteReader(frame, at: 4, for: "frame"), (try? HiveValue.key(from: &content)) != nil
    {
      frames.append((frame, content.offset, checksum))
    }
    guard frames.contains(where: { $0.valueOffset < $0.bytes.count }), HiveBox.read(file).isEncrypted else {
      return nil
    }
  }

  /// Returns the box rewritten without encryption, if the key is proven. All checksums share one 32-bit seed,
  /// so together they score only 32 bits. The values' padding and text must supply the rest of
  /// `key.requiredBits`.
  package func decrypt(with key: TrialKey) -> Plaintext? {
    guard key.bytes.count == 32,
      CRC32.of(frames[0].bytes, continuing: CRC32.of(HashFunction.sha256.hash(key.bytes)))
        == frames[0].checksum
    else { return nil }
    var bits: Double = 32
    let plain = frames.map { frame -> Bytes in
      let stored = frame.bytes.slice(from: frame.valueOffset)
      var value =
        AES.decrypt(stored.slice(from: 16), key: key.bytes, mode: .cbc(iv: stored.slice(upTo: 16))) ?? Bytes()
      if let padding = TrialKey.Block(block: value.suffix(16)).padding {
        value = value.slice(upTo: value.count - padding)
        bits += max(PlaintextOdds.bits(of: value, padding: padding), Double(padding * 8 - 4)) - 1
      } else if !stored.isEmpty {
        bits -= 8
      }
      let content = Bytes(joining: [
        Bytes(littleEndian: UInt32(frame.valueOffset + value.count + 4)),
        frame.bytes.slice(4..<frame.valueOffset), value,
      ])
      return Bytes(joining: [content, Bytes(littleEndian: CRC32.of(content))])
    }
    return bits >= key.requiredBits ? .store { (MemorySource(Bytes(joining: plain)), { nil }) } : nil
  }
}
