import ResidueModel

/// Decrypts the password-based format of RNCryptor 2 and 3. A password is proven by the HMAC.
/// Format: https://github.com/RNCryptor/RNCryptor-Spec
struct RNCryptor: Decryptor {
  static let versions: ClosedRange<UInt8> = 2...3

  let format: String = "rncryptor"
  let keyKind: KeyKind = .passphrase
  let cost: Int = 6_000_000
  private let bytes: Bytes

  init?(_ bytes: Bytes) {
    guard bytes.count >= 82, bytes.count % 16 == 2, Self.versions.contains(bytes[0]), bytes[1] == 1 else {
      return nil
    }
    self.bytes = bytes
  }

  func decrypt(with password: TrialKey) -> Plaintext? {
    if let plain = decrypt(password: password.bytes) { return plain }
    // The Objective-C implementation of version 2 truncated a non-ASCII password to as many bytes as it has
    // UTF-16 units, so try that form too.
    guard bytes[0] == 2, case let length = password.bytes.string.utf16.count, length < password.bytes.count
    else {
      return nil
    }
    return decrypt(password: password.bytes.slice(upTo: length))
  }

  private func decrypt(password: Bytes) -> Plaintext? {
    func key(saltAt offset: Int) -> Bytes {
      HashFunction.sha1.deriveKey(
        password: password, salt: bytes.slice(offset..<offset + 8), iterations: 10_000, length: 32)
    }
    let message = bytes.slice(upTo: bytes.count - 32)
    guard bytes.hasSuffix(HashFunction.sha256.hmac(message, key: key(saltAt: 10))),
      let plain = AES.decrypt(
        message.slice(from: 34), key: key(saltAt: 2), mode: .cbc(iv: bytes.slice(18..<34)))
    else { return nil }
    return .value(plain.slice(upTo: plain.count - Int(plain.last ?? 0)))
  }
}
