import ResidueFormats
import ResidueModel

/// The keys that decrypt a file or the values in it. They are kept so that `show` and `extract` need not
/// repeat the key search.
package struct FileKeys: Codable {
  package struct Key: Codable, Equatable {
    package let bytes: Bytes
    package let kind: KeyKind

    package init(bytes: Bytes, kind: KeyKind) {
      self.bytes = bytes
      self.kind = kind
    }
  }

  /// How unlikely a wrong key must be to give the result, in bits, for a decryption without an authentication
  /// tag to be accepted. These keys are already known to work, so valid padding and a little text are enough.
  private static let requiredBits: Double = 16

  package var keys: [Key]
  /// The blocks that the app may have used as an IV, the likeliest first.
  private let vectors: [Bytes]

  package init(keys: [Key] = [], vectors: [Bytes]) {
    self.keys = keys
    self.vectors = vectors
  }

  /// Tries each key with each of the `decryptors`, and returns the first plaintext with the name of its
  /// cipher format.
  package func open(_ decryptors: [any Decryptor]) -> (format: String, plain: Plaintext)? {
    let trial = TrialKey()
    trial.requiredBits = Self.requiredBits
    trial.candidateIVs = vectors
    for key in keys {
      trial.load(key.bytes)
      for decryptor in decryptors where decryptor.keyKind == key.kind {
        if let plain = decryptor.decrypt(with: trial) { return (decryptor.format, plain) }
      }
    }
    return nil
  }
}
