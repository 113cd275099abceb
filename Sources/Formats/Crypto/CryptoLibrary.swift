internal import CCrypto

package enum CryptoLibrary {
  /// Stops libcrypto from loading the system's OpenSSL configuration. Call this before hashing anything.
  ///
  /// That configuration may be meant for a different OpenSSL version, or may disable hashes that are needed
  /// to search for hashed canaries.
  package static func ignoreSystemConfiguration() {
    OPENSSL_init_crypto(UInt64(OPENSSL_INIT_NO_LOAD_CONFIG), nil)
  }
}
