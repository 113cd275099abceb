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
    case exposed(FileID, [Step])
    /// The key is guessable. The text says why, as in "one repeated byte".
    case weak(String)
  }

  /// How certain it is that a target is data that the app encrypted. The cases go from most to least certain.
  enum Standing: Int {
    /// The data has the signature or structure of a known encrypted format.
    case signed
    /// The data is named like a secret. Or it is outside the caches, and is a whole file or not the size of a
    /// digest.
    case likely
    /// The data only looks random, as a digest would too.
    case possible
  }

  /// A key that decrypts a target, and where it came from.
  struct Opening {
    let key: FileKeys.Key
    /// The stored value from which the app derives the key.
    let secret: Bytes
    let origin: Origin
    let lock: any CipherLock
  }

  let file: FileID
  /// The encrypted value or file. Nil for a store that is encrypted by page or by record, such as a SQLCipher
  /// database.
  let ciphertext: Ciphertext?
  /// An id shared by the rows of a column and by similar files in a folder, which usually have the same key.
  let group: String
  /// An id shared by values with the same size and key path in one folder, whatever their files are called.
  let sizeClass: String
  let standing: Standing
  /// The ciphers and formats that the target could be in. Empty if the search had no room for the target.
  var locks: [any CipherLock] = []
  var opening: Opening?
  /// The limits that kept some keys from being tried on this target.
  var limits: Set<KeySearchLimit> = []

  init(store file: LockedFile, plan: WorkPlan) {
    self.file = file.file
    ciphertext = nil
    group = "\(file.file)"
    sizeClass = group
    standing = file.carver != nil || !plan.attachments(of: file.file).isEmpty ? .signed : .possible
  }

  init(_ ciphertext: Ciphertext, in file: FileID, pathTemplate: String, isInCache: Bool) {
    self.file = file
    self.ciphertext = ciphertext
    group = pathTemplate + ciphertext.column
    let folder = pathTemplate[..<(pathTemplate.lastIndex(of: "/") ?? pathTemplate.startIndex)]
    sizeClass = "\(folder)/\(ciphertext.column) \(ciphertext.size)"
    let isLikely =
      ciphertext.sign == .name || !isInCache && (ciphertext.names.isEmpty || !ciphertext.mayBeDigest)
    standing = ciphertext.sign == .signature ? .signed : isLikely ? .likely : .possible
  }

  /// The encrypted value's bytes, or nil if the target is a whole file.
  var value: Bytes? { ciphertext?.bytes }

  /// Returns a lock for each cipher and format that the target could be in. A whole file is read again for
  /// this.
  func makeLocks(with scanner: FileScanner) -> [any CipherLock] {
    guard let ciphertext else { return scanner.locks(ofStore: file) }
    guard ciphertext.state == .queued else { return [] }
    let bytes = value ?? (try? scanner.reader.contents(ofFile: file).readAll())
    return bytes.map(Locks.all) ?? []
  }

  /// Records that only other targets of this group were tried. An unnamed digest is not worth a note.
  func leaveToItsGroup() {
    if ciphertext?.mayBeDigest != true || ciphertext?.sign == .name { limits.insert(.values) }
  }

  var isKeptInKeychain: Bool { if case .keychain = opening?.origin { true } else { false } }

  /// Whether the search can stop for this target. A key from the Keychain or the user is not enough, since a
  /// copy on disk would still expose it.
  var isSettled: Bool {
    switch opening?.origin {
    case nil, .keychain, .given: false
    case .exposed, .weak: true
    }
  }
}
