internal import CCrypto
import ResidueModel

package enum HashFunction: String, CaseIterable, Sendable {
  case md5, sha1, sha224, sha256, sha384, sha512

  /// libcrypto's implementation of each case. They are fetched once, to avoid a lookup by name on every use.
  private nonisolated(unsafe) static let methods: [OpaquePointer?] = allCases.map {
    EVP_MD_fetch(nil, $0.rawValue, nil)
  }

  /// libcrypto's implementation of this hash. A case is stored as one byte, which equals its index in
  /// `allCases`. Reading that byte is faster than a lookup by name.
  fileprivate var method: OpaquePointer? { Self.methods[Int(unsafeBitCast(self, to: UInt8.self))] }

  package func hash(_ bytes: Bytes) -> Bytes {
    let digest = Digest(self)
    digest.update(bytes)
    return digest.finish()
  }

  package func hmac(_ message: Bytes, key: Bytes) -> Bytes {
    Bytes(capacity: Int(EVP_MAX_MD_SIZE)) { output in
      var length: UInt32 = 0
      key.withBuffer { key in
        message.withBuffer {
          _ = HMAC(
            method, key.baseAddress, Int32(key.count), $0.baseAddress, $0.count, output.baseAddress, &length)
        }
      }
      return Int(length)
    }
  }

  /// Derives a key with PBKDF2. Returns empty bytes if libcrypto rejects the parameters.
  package func deriveKey(password: Bytes, salt: Bytes, iterations: Int32, length: Int) -> Bytes {
    Bytes(capacity: length) { output in
      let status = password.withBuffer { password in
        salt.withBuffer { salt in
          PKCS5_PBKDF2_HMAC(
            password.baseAddress, Int32(clamping: password.count), salt.baseAddress,
            Int32(clamping: salt.count),
            iterations, method, Int32(length), output.baseAddress)
        }
      }
      return status == 1 ? length : 0
    }
  }
}

/// Hashes content that arrives in pieces.
package final class Digest {
  private let context: OpaquePointer? = EVP_MD_CTX_new()

  package init(_ function: HashFunction) { EVP_DigestInit_ex(context, function.method, nil) }

  deinit { EVP_MD_CTX_free(context) }

  package func update(_ bytes: Bytes) {
    _ = bytes.withBuffer { EVP_DigestUpdate(context, $0.baseAddress, $0.count) }
  }

  package func finish() -> Bytes {
    Bytes(capacity: Int(EVP_MAX_MD_SIZE)) { output in
      var length: UInt32 = 0
      EVP_DigestFinal_ex(context, output.baseAddress, &length)
      return Int(length)
    }
  }
}
