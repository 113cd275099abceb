internal import CCrypto
import ResidueModel

package enum AES {
  /// Decrypts whole blocks in CBC mode with a 16- or 32-byte key. Padding is left in place.
  package static func decryptCBC(_ bytes: Bytes, key: Bytes, iv: Bytes) throws(FormatError) -> Bytes {
    guard key.count == 16 || key.count == 32, iv.count == 16, bytes.count % 16 == 0,
      let plain = decrypt(bytes, key.count == 16 ? EVP_aes_128_cbc() : EVP_aes_256_cbc(), key: key, iv: iv)
    else { throw .because("not whole AES blocks under a key of a valid size") }
    return plain
  }

  /// RFC 3394 key unwrapping; nil when `key` is not the one that wrapped it.
  package static func unwrap(_ wrapped: Bytes, key: Bytes) -> Bytes? {
    guard key.count == 32, wrapped.count >= 24, wrapped.count % 8 == 0 else { return nil }
    return decrypt(wrapped, EVP_aes_256_wrap(), key: key, iv: Bytes(repeatElement(0xA6, count: 8)))
  }

  private static func decrypt(_ bytes: Bytes, _ cipher: OpaquePointer?, key: Bytes, iv: Bytes) -> Bytes? {
    guard let length = Int32(exactly: bytes.count), let context = EVP_CIPHER_CTX_new() else { return nil }
    defer { EVP_CIPHER_CTX_free(context) }
    EVP_CIPHER_CTX_set_flags(context, EVP_CIPHER_CTX_FLAG_WRAP_ALLOW)
    var status = key.withBuffer { key in
      iv.withBuffer { EVP_DecryptInit_ex(context, cipher, nil, key.baseAddress, $0.baseAddress) }
    }
    guard status == 1 else { return nil }
    EVP_CIPHER_CTX_set_padding(context, 0)
    let plain = Bytes(capacity: bytes.count + 16) { output in
      var written: Int32 = 0
      status = bytes.withBuffer {
        EVP_DecryptUpdate(context, output.baseAddress, &written, $0.baseAddress, length)
      }
      return status > 0 ? Int(written) : 0
    }
    return status > 0 ? plain : nil
  }
}
