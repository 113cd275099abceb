import ResidueModel

/// The writes to an append-only key-value store, such as MMKV or Hive, oldest first.
///
/// The last write to a key is its current value. Earlier writes are deleted data that is still on disk.
package struct KeyValueLog {
  package struct Write {
    package let key: Bytes
    /// The value written, or nil if this write removed the key.
    package let value: Value?
  }

  package var writes: [Write] = []
  package var isEncrypted: Bool = false
  /// The first error met while reading the store, if any.
  package var damage: FormatError?
}
