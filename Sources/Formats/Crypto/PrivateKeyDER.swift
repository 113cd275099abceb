import ResidueModel

package enum PrivateKeyDER {
  /// Whether the bytes are exactly an unencrypted PKCS #8, PKCS #1 or SEC 1 private key.
  package static func matches(_ bytes: Bytes) -> Bool {
    guard (46...8192).contains(bytes.count), bytes[0] == 0x30 else { return false }
    let lengthBytes = bytes[1] >= 0x80 ? Int(bytes[1] & 0x7F) : 0
    guard lengthBytes <= 2 else { return false }
    let length = lengthBytes == 0 ? Int(bytes[1]) : bytes[2..<2 + lengthBytes].reduce(0) { $0 << 8 | Int($1) }
    let body = bytes.slice(from: 2 + lengthBytes)
    // A version, then an algorithm, a modulus or the scalar itself.
    return length == body.count
      && ((body.starts(with: [2, 1, 0, 0x30]) && body[5] == 6)
        || (body.starts(with: [2, 1, 0, 2]) && body[4] > 0x80)
        || body.starts(with: [2, 1, 1, 4]))
  }
}
