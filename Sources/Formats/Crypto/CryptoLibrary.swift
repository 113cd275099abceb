internal import CCrypto

package enum CryptoLibrary {
  /// For a program to call before it hashes anything. The system's OpenSSL configuration may be meant for
  /// another version than the one linked in, or may switch off hashes that canaries are searched in.
  package static func ignoreSystemConfiguration() {
    OPENSSL_init_crypto(UInt64(OPENSSL_INIT_NO_LOAD_CONFIG), nil)
  }
}
