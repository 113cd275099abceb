import ResidueModel

/// RNCryptor's version 3 under a password. Its HMAC is the proof.
/// Format: https://github.com/RNCryptor/RNCryptor-Spec
struct RNCryptor: CipherLock {
  let format: String = "rncryptor"
  let takes: KeyKind = .passphrase
  let cost: Int = 6_000_000
  private let bytes: Bytes

  init?(_ bytes: Bytes) {
    guard bytes.hasPrefix("\u{3}\u{1}"), bytes.count >= 82, bytes.count % 16 == 2 else { return nil }
    self.bytes = bytes
  }

  func open(with password: TrialKey) -> Plaintext? {
    func key(saltAt offset: Int) -> Bytes {
      HashFunction.sha1.deriveKey(
        password: password.bytes, salt: bytes.slice(offset..<offset + 8), iterations: 10_000, length: 32)
    }
    let message = bytes.slice(upTo: bytes.count - 32)
    guard bytes.hasSuffix(HashFunction.sha256.hmac(message, key: key(saltAt: 10))),
      let plain = AES.decrypt(
        message.slice(from: 34), key: key(saltAt: 2), mode: .cbc(iv: bytes.slice(18..<34)))
    else { return nil }
    return .value(plain.slice(upTo: plain.count - Int(plain.last ?? 0)))
  }
}
