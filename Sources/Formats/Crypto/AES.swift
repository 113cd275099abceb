internal import CCrypto
import ResidueModel

/// Decryption with AES (and ChaCha20-Poly1305), using libcrypto.
package enum AES {
  /// libcrypto's ciphers. Each array is for 128-, 192- and 256-bit keys, in that order. They are fetched
  /// once, because libcrypto takes longer to look up a cipher than to try a key.
  private enum Ciphers {
    nonisolated(unsafe) static let ecb: [OpaquePointer?] = bySize(in: "ECB")
    nonisolated(unsafe) static let cbc: [OpaquePointer?] = bySize(in: "CBC")
    nonisolated(unsafe) static let cfb: [OpaquePointer?] = bySize(in: "CFB")
    nonisolated(unsafe) static let gcm: [OpaquePointer?] = bySize(in: "GCM")
    nonisolated(unsafe) static let chaCha: OpaquePointer? = EVP_CIPHER_fetch(nil, "ChaCha20-Poly1305", nil)

    private static func bySize(in mode: String) -> [OpaquePointer?] {
      [128, 192, 256].map { EVP_CIPHER_fetch(nil, "AES-\($0)-\(mode)", nil) }
    }
  }

  /// Decrypts whole blocks in CBC mode with a 16- or 32-byte key. Padding is left in place.
  package static func decryptCBC(_ bytes: Bytes, key: Bytes, iv: Bytes) throws(FormatError) -> Bytes {
    guard key.count == 16 || key.count == 32, iv.count == 16, bytes.count % 16 == 0,
      let plain = decrypt(bytes, key: key, mode: .cbc(iv: iv))
    else { throw .because("not whole AES blocks under a key of a valid size") }
    return plain
  }

  enum Mode {
    case ecb
    case cbc(iv: Bytes)
    case cfb(iv: Bytes)
  }

  /// Decrypts without removing padding. Returns nil if the key, the IV or the input has an invalid size.
  static func decrypt(_ bytes: Bytes, key: Bytes, mode: Mode) -> Bytes? {
    guard let size = [16, 24, 32].firstIndex(of: key.count) else { return nil }
    switch mode {
    case .ecb: return runCipher(bytes, Ciphers.ecb[size], key: key, iv: key)
    case .cbc(let iv) where iv.count == 16: return runCipher(bytes, Ciphers.cbc[size], key: key, iv: iv)
    case .cfb(let iv) where iv.count == 16: return runCipher(bytes, Ciphers.cfb[size], key: key, iv: iv)
    default: return nil
    }
  }

  /// Decrypts with AES-GCM, or with ChaCha20-Poly1305 if `isChaCha`. Returns nil unless `tag` verifies.
  static func decryptAuthenticated(
    _ bytes: Bytes, tag: Bytes, key: Bytes, iv: Bytes, associated: Bytes = .init(), isChaCha: Bool = false
  ) -> Bytes? {
    guard let size = [16, 24, 32].firstIndex(of: key.count), !isChaCha || key.count == 32,
      (1...64).contains(iv.count), tag.count == 16
    else { return nil }
    let cipher = isChaCha ? Ciphers.chaCha : Ciphers.gcm[size]
    return runCipher(bytes, cipher, key: key, iv: iv, authentication: (tag, associated))
  }

  /// Derives an AES-256-CBC key and IV as OpenSSL's `EVP_BytesToKey` does with one round. `salt` has eight
  /// bytes.
  static func keyAndIV(fromPassphrase passphrase: Bytes, salt: Bytes, by hash: HashFunction) -> (
    key: Bytes, iv: Bytes
  ) {
    var derived: [Bytes] = []
    var last = Bytes()
    while derived.count * last.count < 48 {
      last = hash.hash(Bytes(joining: [last, passphrase, salt]))
      derived.append(last)
    }
    let all = Bytes(joining: derived)
    return (all.slice(upTo: 32), all.slice(32..<48))
  }

  /// Unwraps a key as in RFC 3394. Returns nil if `key` is not the key that wrapped it.
  package static func unwrap(_ wrapped: Bytes, key: Bytes) -> Bytes? {
    guard key.count == 32, wrapped.count >= 24, wrapped.count % 8 == 0 else { return nil }
    return runCipher(wrapped, EVP_aes_256_wrap(), key: key, iv: Bytes(repeatElement(0xA6, count: 8)))
  }

  /// Decrypts AES-256-GCM with an empty IV, as Keychain items in backups use. Returns nil unless `tag`
  /// verifies.
  ///
  /// libcrypto refuses an empty IV, so the tag is checked under an IV of twelve zeros instead. GCM XORs its
  /// tag with the encrypted first counter, which is 0 for the empty IV and 1 for the zeros. XORing the tag
  /// with both of those blocks converts it. CTR mode then decrypts the text, starting at counter 1.
  static func decryptGCM(withoutIV bytes: Bytes, tag: Bytes, key: Bytes) -> Bytes? {
    let zeros = Bytes(repeatElement(0, count: 32))
    guard key.count == 32, tag.count == 16,
      let masks = runCipher(zeros, EVP_aes_256_ctr(), key: key, iv: zeros.slice(upTo: 16)),
      case let moved = Bytes(tag.indices.map { tag[$0] ^ masks[$0] ^ masks[$0 + 16] }),
      decryptAuthenticated(bytes, tag: moved, key: key, iv: zeros.slice(upTo: 12)) != nil
    else { return nil }
    return runCipher(bytes, EVP_aes_256_ctr(), key: key, iv: Bytes(zeros.prefix(15) + [1]))
  }

  private static func runCipher(
    _ bytes: Bytes, _ cipher: OpaquePointer?, key: Bytes, iv: Bytes,
    authentication: (tag: Bytes, associated: Bytes)? = nil
  ) -> Bytes? {
    guard let length = Int32(exactly: bytes.count), let context = EVP_CIPHER_CTX_new() else { return nil }
    defer { EVP_CIPHER_CTX_free(context) }
    guard EVP_DecryptInit_ex(context, cipher, nil, nil, nil) == 1 else { return nil }
    if authentication != nil, iv.count != 12 {
      EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_IVLEN, Int32(iv.count), nil)
    }
    var status = key.withBuffer { key in
      iv.withBuffer { EVP_DecryptInit_ex(context, nil, nil, key.baseAddress, $0.baseAddress) }
    }
    guard status == 1 else { return nil }
    if authentication == nil { EVP_CIPHER_CTX_set_padding(context, 0) }
    var ignored: Int32 = 0
    if let (tag, associated) = authentication {
      var expected = Array(tag)
      EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, Int32(tag.count), &expected)
      _ = associated.withBuffer { EVP_DecryptUpdate(context, nil, &ignored, $0.baseAddress, Int32($0.count)) }
    }
    let plain = Bytes(capacity: bytes.count + 16) { output in
      var written: Int32 = 0
      status = bytes.withBuffer {
        EVP_DecryptUpdate(context, output.baseAddress, &written, $0.baseAddress, length)
      }
      if status > 0, authentication != nil {
        status = EVP_DecryptFinal_ex(context, output.baseAddress, &ignored)
      }
      return status > 0 ? Int(written) : 0
    }
    return status > 0 ? plain : nil
  }
}
