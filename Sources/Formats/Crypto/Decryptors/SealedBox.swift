import ResidueModel

/// Decrypts a CryptoKit sealed box in its combined form: nonce, ciphertext and tag. A key is right if the
/// authentication tag verifies.
/// Format: Apple's documentation of `AES.GCM.SealedBox` and `ChaChaPoly.SealedBox`
struct SealedBox: Decryptor {
  enum Cipher: String {
    case aesGCM = "aes-gcm"
    case chaChaPoly = "chacha20-poly1305"
  }

  let keyKind: KeyKind = .aes
  private let cipher: Cipher
  private let nonce: Bytes
  private let body: Bytes
  private let tag: Bytes
  private let counter: TrialKey.Block
  private let first: TrialKey.Block

  init?(_ bytes: Bytes, _ cipher: Cipher) {
    guard bytes.count > 28 else { return nil }
    self.cipher = cipher
    nonce = bytes.slice(upTo: 12)
    body = bytes.slice(12..<bytes.count - 16)
    tag = bytes.slice(from: bytes.count - 16)
    counter = TrialKey.Block(
      block: cipher == .aesGCM ? Array(nonce) + [0, 0, 0, 2] : [1, 0, 0, 0] + Array(nonce))
    first = TrialKey.Block(block: body)
  }

  var format: String { cipher.rawValue }
  var cost: Int { cipher == .aesGCM ? 80 : 250 }

  func decrypt(with key: TrialKey) -> Plaintext? {
    guard cipher == .aesGCM || key.bytes.count == 32 else { return nil }
    if !key.alwaysChecksTag || body.count > 4096 && key.requiredBits > 40 {
      let stream = cipher == .aesGCM ? key.encrypt(counter) : key.chaChaStream(at: counter)
      guard PlaintextOdds.mayBePlaintext(first ^ stream, count: body.count) else { return nil }
    }
    key.willDecrypt(body.count)
    return AES.decryptAuthenticated(
      body, tag: tag, key: key.bytes, iv: nonce, isChaCha: cipher == .chaChaPoly
    ).map(
      Plaintext.value)
  }
}
