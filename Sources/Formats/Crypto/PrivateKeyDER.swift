import ResidueModel

package enum PrivateKeyDER {
  /// Whether the bytes are exactly an unencrypted PKCS #8, PKCS #1 or SEC 1 private key.
  package static func matches(_ bytes: Bytes) -> Bool {
    guard (46...8192).contains(bytes.count), bytes[0] == 0x30 else { return false }
    var reader = ByteReader(bytes)
    guard let body = try? DER.element(in: &reader).body else { return false }
    // A version, then an algorithm, a modulus or the scalar itself.
    return reader.isAtEnd
      && ((body.starts(with: [2, 1, 0, 0x30]) && body[5] == 6)
        || (body.starts(with: [2, 1, 0, 2]) && body[4] > 0x80)
        || body.starts(with: [2, 1, 1, 4]))
  }

  /// A version, and the start of an RSA modulus, an algorithm or a curve's scalar.
  package static let versions: [Bytes] = [
    [0, 2, 0x81], [0, 2, 0x82], [0, 0x30, 5, 6], [0, 0x30, 0x0D, 6], [0, 0x30, 0x10, 6], [0, 0x30, 0x13, 6],
    [1, 4, 0x20], [1, 4, 0x30],
  ].map { (rest: [UInt8]) in Bytes([2, 1] + rest) }

  /// The key whose version lies at `offset`, if its elements fill it exactly.
  package static func key(withVersionAt offset: Int, in bytes: Bytes) -> Bytes? {
    for start in max(offset - 4, 0)..<max(offset - 1, 0) {
      var outer = ByteReader(bytes.slice(from: start))
      guard var inner = try? ByteReader(DER.element(in: &outer).body),
        case let key = bytes.slice(start..<start + outer.offset), matches(key)
      else { continue }
      var count = 0
      while !inner.isAtEnd, (try? DER.element(in: &inner)) != nil { count += 1 }
      if inner.isAtEnd, count >= 3 { return key }
    }
    return nil
  }
}
