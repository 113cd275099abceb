import ResidueModel

/// One reading of a ciphertext: which keys it takes, and how a key proves to be the right one.
package protocol CipherLock {
  /// Its name in a trail.
  var format: String { get }
  var takes: KeyKind { get }
  /// About how many nanoseconds one wrong key costs.
  var cost: Int { get }

  /// Nil unless the key is proven.
  func open(with key: TrialKey) -> Plaintext?
}

package enum KeyKind: CaseIterable, Codable, Sendable {
  /// 16, 24 or 32 bytes.
  case aes
  /// 64 bytes.
  case realm
  case passphrase
}

package enum Plaintext {
  case value(Bytes)
  /// A file for its carver. `damage` is complete once that has been read.
  case store(() throws -> (source: any ByteSource, damage: () -> FormatError?))
}

package enum Locks {
  /// The readings of a value that starts as only a library's ciphertext does.
  package static func signed(_ bytes: Bytes) -> [any CipherLock] {
    ([OpenSSLEnvelope(bytes), RNCryptor(bytes)] as [(any CipherLock)?]).compactMap(\.self)
  }

  /// All the readings of a value or a file that is nothing but ciphertext.
  package static func all(for bytes: Bytes) -> [any CipherLock] {
    if case let known = signed(bytes), !known.isEmpty { return known }
    let guesses: [(any CipherLock)?] = [
      SealedBox(bytes, .aesGCM), SealedBox(bytes, .chaChaPoly), PaddedBlocks(bytes),
      PaddedBlocks(rawKeyRNCryptor: bytes),
    ]
    return guesses.compactMap(\.self)
  }

  /// A quick test for every binary value.
  package static func mayBeCiphertext(_ bytes: Bytes) -> Bool {
    guard bytes.count >= 16 else { return false }
    if bytes.hasPrefix(OpenSSLEnvelope.magic) { return true }
    let head = bytes.slice(upTo: 32)
    guard head.count(where: { $0 >= 0x80 }) * 8 >= head.count, head.count(where: { $0 == 0 }) <= 3 else {
      return false
    }
    return bytes.count < 64
      ? TextEncoding.isNoise(bytes) || bytes.contains { $0 < 9 }
      : Entropy.looksEncrypted(bytes.slice(upTo: 4096))
  }
}
