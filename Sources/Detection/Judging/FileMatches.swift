import ResidueFormats
import ResidueModel

/// The matches in one file, in the name of one folder or link, or in one Keychain.
package struct FileMatches {
  /// A folder's ends with `/`.
  package let path: String
  package let container: Int?
  package let carver: String
  package var matches: [Match]
  /// The file's position in the scan's results. It is nil for a name and for the Keychain.
  package var result: Int?
  package var isInBundle: Bool = false
  /// Whether iOS or one of Apple's own apps keeps the file, so that the audited app cannot change it.
  package var isTheSystems: Bool = false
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

  /// Under a name such as `token`, ciphertext looks like the secret that it protects.
  func isSealed(_ value: Bytes) -> Bool {
    !sealedValues.isEmpty && sealedValues.contains(Hex.decode(value) ?? Base64.decode(value))
  }
}
