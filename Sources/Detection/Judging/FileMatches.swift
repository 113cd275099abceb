import ResidueFormats
import ResidueModel

/// The matches in one file, in the name of one folder or link, or in one Keychain.
package struct FileMatches {
  /// The path of the file, folder or link. A folder's path ends with `/`.
  package let path: String
  /// The index of the container that holds the file. Nil outside any container.
  package let container: Int?
  package let carver: String
  package var matches: [Match]
  /// The file's index in the scan's results. Nil for the matches in a name or in the Keychain.
  package var result: Int?
  package var isInBundle: Bool = false
  /// Whether the file belongs to iOS or to one of Apple's apps, so that the audited app cannot change it.
  package var isSystemOwned: Bool = false
  package var isDecryptedRealm: Bool = false
  package var protectionClass: Int?
  package var backup: BackupReach?
  /// The ciphertexts in the file whose key is in the Keychain.
  package var sealedValues: Set<Bytes> = []

  package init(path: String, container: Int?, carver: String = StoreKind.file.id, matches: [Match]) {
    self.path = path
    self.container = container
    self.carver = carver
    self.matches = matches
  }

  package var isKeychain: Bool { carver == StoreKind.keychain.id && result == nil }

  /// Returns whether `value` is the hex or base64 of one of the ``sealedValues``. Under a name such as
  /// `token`, a rule mistakes such ciphertext for the secret itself.
  func isSealed(_ value: Bytes) -> Bool {
    !sealedValues.isEmpty && sealedValues.contains(Hex.decode(value) ?? Base64.decode(value))
  }
}
