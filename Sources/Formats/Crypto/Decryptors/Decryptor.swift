import ResidueModel

/// One guess at how a ciphertext was encrypted. It can check whether a given key decrypts the ciphertext.
///
/// Ciphertext rarely says how it was made, so a value may have several decryptors. For example, 48 random
/// bytes could be an AES-GCM sealed box, a ChaCha20-Poly1305 sealed box, or padded AES blocks. The key search
/// tries each candidate key on each of them.
package protocol Decryptor {
  /// The name that appears among a finding's encodings, such as `aes-gcm`.
  var format: String { get }
  var keyKind: KeyKind { get }
  /// The approximate time in nanoseconds that it takes to reject one wrong key.
  var cost: Int { get }

  /// Returns the plaintext if `key` is proven to be right, by an authentication tag, a checksum or plaintext
  /// that is too regular to be chance. Otherwise returns nil.
  func decrypt(with key: TrialKey) -> Plaintext?
}

/// The kind of key that a ``Decryptor`` needs.
package enum KeyKind: CaseIterable, Codable, Sendable {
  /// A raw key of 16, 24 or 32 bytes.
  case aes
  /// A Realm key of 64 bytes.
  case realm
  case passphrase
}

package enum Plaintext {
  case value(Bytes)
  /// A decrypted file, such as a database, for a carver to read. The closure opens it. Call `damage` only
  /// after the file has been read, since reading is what finds the damage.
  case store(() throws -> (source: any ByteSource, damage: () -> FormatError?))
}

/// Chooses the decryptors that could apply to a value.
package enum Decryptors {
  /// Returns the decryptors for a value that starts with the signature of OpenSSL's or RNCryptor's format.
  package static func recognizedBySignature(_ bytes: Bytes) -> [any Decryptor] {
    ([OpenSSLEnvelope(bytes), RNCryptor(bytes)] as [(any Decryptor)?]).compactMap(\.self)
  }

  /// Returns every decryptor that could apply to a value or file consisting entirely of ciphertext.
  package static func all(for bytes: Bytes) -> [any Decryptor] {
    if case let known = recognizedBySignature(bytes), !known.isEmpty { return known }
    let guesses: [(any Decryptor)?] = [
      SealedBox(bytes, .aesGCM), SealedBox(bytes, .chaChaPoly), PaddedBlocks(bytes),
      PaddedBlocks(rawKeyRNCryptor: bytes),
    ]
    return guesses.compactMap(\.self)
  }

  /// Returns whether `bytes` look random enough to be ciphertext. This runs on every binary value, so it is
  /// cheap.
  package static func mayBeCiphertext(_ bytes: Bytes) -> Bool {
    guard bytes.count >= 16 else { return false }
    if bytes.hasPrefix(OpenSSLEnvelope.magic) { return true }
    let head = bytes.slice(upTo: 32)
    guard head.count(where: { $0 >= 0x80 }) * 8 >= head.count, head.count(where: { $0 == 0 }) <= 3 else {
      return false
    }
    return bytes.count < 64
      ? TextEncoding.isShortBinary(bytes) || bytes.contains { $0 < 9 }
      : Entropy.looksEncrypted(bytes.slice(upTo: 4096))
  }
}
