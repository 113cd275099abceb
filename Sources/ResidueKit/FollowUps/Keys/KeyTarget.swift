import ResidueFormats

/// A limit that the key search reached. The raw value is a clause of the report's note about it.
enum KeySearchLimit: String, Codable, CaseIterable {
  case values = "not every value that looks encrypted was tried"
  case keys = "not every possible key was tried on the data that looks encrypted"
}

/// One encrypted value or file in the key search, and the key that was found for it, if any.
final class KeyTarget {
  /// Where a key came from.
  enum Origin {
    case given, keychain
    /// The key is stored in one of the app's files, at this key path.
    case exposed(FileID, [LocationStep])
    /// The key is guessable. The text says why, as in "one repeated byte".
    case weak(String)
  }

  /// How certain it is that a target is data that the app encrypted. The cases go from most to least certain.
  enum Confidence: Int {
    /// The data has the signature or structure of a known encrypted format.
    case knownFormat
    /// The data is named like a secret. Outside the caches, a whole file also counts, and so does a value
    /// that does not have the size of a digest.
    case likely
    /// The data only looks random, as a digest would too.
    case possible
  }

  /// A key that decrypts a target, and where it came from.
  struct FoundKey {
    let key: FileKeys.Key
    /// The stored value from which the app derives the key.
    let secret: Bytes
    let origin: Origin
    let decryptor: any Decryptor
  }

  let file: FileID
  /// The encrypted value or file. Nil for a store that is encrypted by page or by record, such as a SQLCipher
  /// database.
  let ciphertext: Ciphertext?
  /// An id shared by the rows of a column and by similar files in a folder, which usually have the same key.
  let group: String
  /// An id shared by values with the same size and key path in one folder, whatever their files are called.
  let sizeClass: String
  let confidence: Confidence
  /// The ciphers and formats that the target could be in. Empty if the search had no room for the target.
  var decryptors: [any Decryptor] = []
  var foundKey: FoundKey?
  /// The limits that kept some keys from being tried on this target.
  var limits: Set<KeySearchLimit> = []

  init(store file: EncryptedFile, plan: WorkPlan) {
    self.file = file.file
    ciphertext = nil
    group = "\(file.file)"
    sizeClass = group
    confidence = file.carver != nil || !plan.attachments(of: file.file).isEmpty ? .knownFormat : .possible
  }

  init(_ ciphertext: Ciphertext, in file: FileID, pathTemplate: String, isInCache: Bool) {
    self.file = file
    self.ciphertext = ciphertext
    group = pathTemplate + ciphertext.column
    let folder = pathTemplate[..<(pathTemplate.lastIndex(of: "/") ?? pathTemplate.startIndex)]
    sizeClass = "\(folder)/\(ciphertext.column) \(ciphertext.size)"
    let isLikely =
      ciphertext.sign == .name || !isInCache && (ciphertext.names.isEmpty || !ciphertext.mayBeDigest)
    confidence = ciphertext.sign == .signature ? .knownFormat : isLikely ? .likely : .possible
  }

  /// The encrypted value's bytes, or nil if the target is a whole file.
  var value: Bytes? { ciphertext?.bytes }

  /// Returns a decryptor for each cipher and format that the target could be in. A whole file is read again for
  /// this.
  func makeDecryptors(with scanner: FileScanner) -> [any Decryptor] {
    guard let ciphertext else { return scanner.decryptors(ofStore: file) }
    guard ciphertext.state == .queued else { return [] }
    let bytes = value ?? (try? scanner.reader.contents(ofFile: file).readAll())
    return bytes.map(Decryptors.all) ?? []
  }

  /// Records, for the report's note, that other ciphertexts of the same ``group`` were tried in place of this
  /// one. Records nothing for a value that may be a digest, unless it is named like a secret.
  func skipInFavourOfGroup() {
    if ciphertext?.mayBeDigest != true || ciphertext?.sign == .name { limits.insert(.values) }
  }

  var isKeptInKeychain: Bool { if case .keychain = foundKey?.origin { true } else { false } }

  /// Whether the search can stop for this target. A key from the Keychain or the user is not enough, since a
  /// copy on disk would still expose it.
  var isSettled: Bool {
    switch foundKey?.origin {
    case nil, .keychain, .given: false
    case .exposed, .weak: true
    }
  }
}
