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

extension Bytes {
  /// Whether the bytes are UTF-8 with no control character, as a key that someone typed is.
  package var isTextKey: Bool {
    allSatisfy { $0 >= 0x20 } && (allSatisfy { $0 < 0x80 } || string.utf8.elementsEqual(self))
  }
}
