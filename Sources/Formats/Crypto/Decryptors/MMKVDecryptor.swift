import ResidueModel

/// Decrypts an MMKV store, which is AES-CFB from its fifth byte on, with the IV in the `.crc` file. A key is
/// proven only if the whole plaintext parses.
package struct MMKVDecryptor: Decryptor {
  package let format: String = "aes-cfb"
  package let keyKind: KeyKind = .aes
  package let cost: Int = 80
  private let file: Bytes
  private let metadata: Bytes
  private let storedIV: TrialKey.Block
  private let firstBlock: TrialKey.Block

  package init?(_ file: Bytes, metadata: Bytes) {
    guard file.count > 20, MMKV.read(file, metadata: metadata).isEncrypted else { return nil }
    self.file = file
    self.metadata = metadata
    storedIV = TrialKey.Block(block: metadata.dropFirst(12))
    firstBlock = TrialKey.Block(block: file.dropFirst(4))
  }

  package func decrypt(with key: TrialKey) -> Plaintext? {
    // Old versions of MMKV store no IV, and use the key as the IV.
    let iv = storedIV == .zero ? TrialKey.Block(block: key.bytes) : storedIV
    let start = firstBlock ^ key.encrypt(iv)
    // The plaintext must start with a four-byte varint that MMKV writes as a placeholder. The length and
    // first character of the first entry's name follow it.
    guard start[0] & start[1] & start[2] >= 0x80, start[3] < 0x80, start[4] > 0,
      PlaintextOdds.isCharacter(start[5]),
      case let end = 4 + MMKV.size(of: file, metadata: metadata),
      let body = AES.decrypt(file.slice(upTo: end).slice(from: 4), key: key.bytes, mode: .cfb(iv: iv.bytes))
    else { return nil }
    let plain = Bytes(joining: [
      file.slice(upTo: 4), body, Bytes(repeatElement(0, count: file.count - 4 - body.count)),
    ])
    let log = MMKV.read(plain, metadata: metadata)
    guard log.damage == nil, !log.isEncrypted else { return nil }
    // Score the plaintext in bits, as `PlaintextOdds` does. The valid placeholder and parsing without damage
    // are worth ten. Each string value adds about seven, since its two length fields agree by chance only
    // once in 256.
    let bits = log.writes.reduce(10.0) { bits, write in
      let text = write.value?.string == nil ? nil : write.value?.bytes
      return bits + Double((write.key.count(where: PlaintextOdds.isCharacter)))
        * PlaintextOdds.bitsPerCharacter
        + (text.map { max(PlaintextOdds.bits(of: $0), 0) + 7 } ?? -1)
    }
    return log.writes.allSatisfy(\.key.isPrintableUTF8) && bits >= key.requiredBits
      ? .store { (MemorySource(plain), { nil }) } : nil
  }
}
