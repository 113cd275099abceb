internal import CCrypto
import ResidueModel

/// Tells which of several encrypted Realms a key may open, with one key schedule and one block for each.
///
/// The signature starts the second block of a file, which CBC chains to the first block and not to the IV.
package final class RealmKeySieve {
  private let blocks: Bytes
  /// What the first four bytes of each block must decrypt to.
  private let expected: [UInt32]
  private var output: [UInt32]
  /// Kept from key to key, as setting one up costs more than a trial.
  private let context: OpaquePointer? = EVP_CIPHER_CTX_new()

  package init(_ ciphers: [RealmCipher]) {
    blocks = Bytes(joining: ciphers.map { $0.firstPage.slice(16..<32) })
    expected = ciphers.map { cipher in
      Bytes(zip(cipher.firstPage, "T-DB".utf8).map { $0 ^ $1 }).withBuffer {
        UnsafeRawBufferPointer($0).loadUnaligned(as: UInt32.self)
      }
    }
    output = Array(repeating: 0, count: ciphers.count * 4)
    EVP_DecryptInit_ex(context, EVP_aes_256_ecb(), nil, nil, nil)
  }

  deinit { EVP_CIPHER_CTX_free(context) }

  /// `key` has at least 32 bytes.
  package func positions(passing key: Bytes) -> [Int] {
    guard key.withBuffer({ EVP_DecryptInit_ex(context, nil, nil, $0.baseAddress, nil) }) == 1 else {
      return []
    }
    let status = output.withUnsafeMutableBytes { plain in
      blocks.withBuffer {
        EVP_Cipher(
          context, plain.baseAddress?.assumingMemoryBound(to: UInt8.self), $0.baseAddress, UInt32($0.count))
      }
    }
    return status > 0 ? expected.indices.filter { output[$0 * 4] == expected[$0] } : []
  }
}
