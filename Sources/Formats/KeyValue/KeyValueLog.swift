import ResidueModel

/// The writes to a store that only ever appends, oldest first. The last write to a key wins.
package struct KeyValueLog {
  package struct Write {
    package let key: Bytes
    /// Nil when the key was removed.
    package let value: Value?
  }

  package var writes: [Write] = []
  package var isEncrypted: Bool = false
  /// The first thing that could not be read.
  package var damage: FormatError?
}
