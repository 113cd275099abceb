import ResidueModel

/// Random access to a file of an encrypted backup: AES-256 in CBC mode, with a zero IV and PKCS #7 padding.
package final class DecryptingSource: ByteSource {
  private static let blockSize: Int = 16
  private static let zeroBlock: Bytes = .init(repeatElement(0, count: blockSize))

  package private(set) var size: Int
  /// False if the file does not end in valid padding, as when it is truncated. Its whole blocks are still
  /// readable.
  package private(set) var isIntact: Bool = false
  private let base: any ByteSource
  private let key: Bytes

  package init(_ base: any ByteSource, key: Bytes) throws(FormatError) {
    self.base = base
    self.key = key
    size = base.size - base.size % Self.blockSize
    guard size > 0, size == base.size else { return }
    let last = try read(at: size - Self.blockSize, upTo: Self.blockSize)
    guard let padding = TrialKey.Block(block: last).padding else { return }
    size -= padding
    isIntact = true
  }

  package func read(at offset: Int, upTo count: Int) throws(FormatError) -> Bytes {
    guard offset < size, count > 0 else { return Bytes() }
    let count = min(count, size - offset)
    let start = offset - offset % Self.blockSize
    let end = (offset + count + Self.blockSize - 1) / Self.blockSize * Self.blockSize
    // In CBC mode the previous ciphertext block is the IV, so read one extra block before the range.
    let lead = start == 0 ? 0 : Self.blockSize
    let ciphertext = try base.read(at: start - lead, upTo: end - start + lead)
    let iv = start == 0 ? Self.zeroBlock : ciphertext.slice(upTo: lead)
    return try AES.decryptCBC(ciphertext.slice(from: lead), key: key, iv: iv)
      .slice(at: offset - start, count: count, for: "encrypted file")
  }
}
