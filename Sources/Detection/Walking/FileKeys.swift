import ResidueFormats
import ResidueModel

/// The keys that open a file or values in it, kept so that `show` and `extract` need no second search.
package struct FileKeys: Codable {
  package struct Key: Codable, Equatable {
    package let bytes: Bytes
    package let kind: KeyKind

    package init(bytes: Bytes, kind: KeyKind) {
      self.bytes = bytes
      self.kind = kind
    }
  }

  /// These keys are proven, so padding and a little text are enough for one more value.
  private static let requiredBits: Double = 16

  package var keys: [Key]
  /// See ``TrialKey/vectors``.
  private let vectors: [Bytes]

  package init(keys: [Key] = [], vectors: [Bytes]) {
    self.keys = keys
    self.vectors = vectors
  }

  package func open(_ locks: [any CipherLock]) -> (format: String, plain: Plaintext)? {
    let trial = TrialKey()
    trial.requiredBits = Self.requiredBits
    trial.vectors = vectors
    for key in keys {
      trial.load(key.bytes)
      for lock in locks where lock.takes == key.kind {
        if let plain = lock.open(with: trial) { return (lock.format, plain) }
      }
    }
    return nil
  }
}
