import ResidueModel

/// What `openssl enc` and CryptoJS write: a signature, a salt, and AES-256-CBC under a key made from a passphrase.
/// Format: OpenSSL's manual of `EVP_BytesToKey`
struct OpenSSLEnvelope: CipherLock {
  static let magic: Bytes = "Salted__"

  let format: String = "openssl"
  let takes: KeyKind = .passphrase
  let cost: Int = 6000
  private let (salt, body): (Bytes, Bytes)

  init?(_ bytes: Bytes) {
    guard bytes.hasPrefix(Self.magic), bytes.count >= 32, bytes.count.isMultiple(of: 16) else { return nil }
    (salt, body) = (bytes.slice(8..<16), bytes.slice(from: 16))
  }

  func open(with passphrase: TrialKey) -> Plaintext? {
    for hash in [HashFunction.md5, .sha256] {
      let (key, iv) = AES.keyAndVector(fromPassphrase: passphrase.bytes, salt: salt, by: hash)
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
