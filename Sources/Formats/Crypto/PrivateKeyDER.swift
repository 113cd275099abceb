import ResidueModel

/// Recognises unencrypted private keys in DER encoding.
package enum PrivateKeyDER {
  /// Returns whether `bytes` are exactly one unencrypted PKCS #8, PKCS #1 or SEC 1 private key.
  package static func isPrivateKey(_ bytes: Bytes) -> Bool {
    guard (46...8192).contains(bytes.count), bytes[0] == 0x30 else { return false }
    var reader = ByteReader(bytes)
    guard let body = try? DER.element(in: &reader).body else { return false }
    // The version is followed by an algorithm (PKCS #8), an RSA modulus (PKCS #1) or the private scalar (SEC
    // 1).
    return reader.isAtEnd
      && ((body.starts(with: [2, 1, 0, 0x30]) && body[5] == 6)
        || (body.starts(with: [2, 1, 0, 2]) && body[4] > 0x80)
        || body.starts(with: [2, 1, 1, 4]))
  }

  /// Byte sequences for finding a key inside other data: the version field, followed by the start of an RSA
  /// modulus, an algorithm identifier or an elliptic curve scalar.
  package static let versionPrefixes: [Bytes] = [
    [0, 2, 0x81], [0, 2, 0x82], [0, 0x30, 5, 6], [0, 0x30, 0x0D, 6], [0, 0x30, 0x10, 6], [0, 0x30, 0x13, 6],
    [1, 4, 0x20], [1, 4, 0x30],
  ].map { (rest: [UInt8]) in Bytes([2, 1] + rest) }

  /// Returns the key whose version field is at `offset`, if its DER elements exactly fill the enclosing
  /// sequence.
  package static func key(withVersionAt offset: Int, in bytes: Bytes) -> Bytes? {
    for start in max(offset - 4, 0)..<max(offset - 1, 0) {
      var outer = ByteReader(bytes.slice(from: start))
      guard var inner = try? ByteReader(DER.element(in: &outer).body),
        case let key = bytes.slice(start..<start + outer.offset), isPrivateKey(key)
      else { continue }
      var count = 0
      while !inner.isAtEnd, (try? DER.element(in: &inner)) != nil { count += 1 }
      if inner.isAtEnd, count >= 3 { return key }
    }
    return nil
  }
}
