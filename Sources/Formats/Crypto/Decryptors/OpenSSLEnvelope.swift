import ResidueModel

/// Decrypts the output of `openssl enc` and CryptoJS: `Salted__`, an eight-byte salt, and AES-256-CBC
/// ciphertext under a key derived from a passphrase.
/// Format: OpenSSL's manual of `EVP_BytesToKey`
struct OpenSSLEnvelope: Decryptor {
  static let magic: Bytes = "Salted__"

  let format: String = "openssl"
  let keyKind: KeyKind = .passphrase
  let cost: Int = 6000
  private let salt: Bytes
  private let body: Bytes

  init?(_ bytes: Bytes) {
    guard bytes.hasPrefix(Self.magic), bytes.count >= 32, bytes.count.isMultiple(of: 16) else { return nil }
    salt = bytes.slice(8..<16)
    body = bytes.slice(from: 16)
  }

  func decrypt(with passphrase: TrialKey) -> Plaintext? {
    for hash in [HashFunction.md5, .sha256] {
      let (key, iv) = AES.keyAndIV(fromPassphrase: passphrase.bytes, salt: salt, by: hash)
      let before = body.count > 16 ? body.slice(body.count - 32..<body.count - 16) : iv
      guard let last = AES.decrypt(body.slice(from: body.count - 16), key: key, mode: .cbc(iv: before)),
        let padding = TrialKey.Block(block: last).padding,
        let plain = AES.decrypt(body, key: key, mode: .cbc(iv: iv))?.slice(upTo: body.count - padding),
        PlaintextOdds.bits(of: plain, padding: padding) - 1 >= passphrase.requiredBits
      else { continue }
      return .value(plain)
    }
    return nil
  }
}
