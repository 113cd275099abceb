import ResidueFormats

/// A way in which the key search fell short. Each completes the sentence of a note in the report.
enum KeySearchLimit: String, Codable, CaseIterable {
  case values = "not every value that looks encrypted was tried"
  case keys = "not every possible key was tried on what looks encrypted"
}

/// One ciphertext in the key search, and what has become of it.
final class KeyTarget {
  enum Origin {
    case given, keychain
    /// In one of the app's files, at a key path.
    case exposed(FileID, [Step])
    case weak(String)
  }

  /// How sure it is that this is the app's own ciphertext. The surest comes first.
  enum Standing: Int {
    /// A known format says so.
    case signed
    /// It is named as a secret, or it lies outside the caches and is a whole file or no digest by its size.
    case likely
    /// It is only noise, as any digest is.
    case possible
  }

  struct Opening {
    let key: FileKeys.Key
    /// The value that the app makes the key from.
    let secret: Bytes
    let origin: Origin
    let lock: any CipherLock
  }

  let file: FileID
  /// Nil for a store that is encrypted page by page or record by record, such as a SQLCipher database.
  let ciphertext: Ciphertext?
  /// Equal for the rows of a column and for a folder's like files, which have one key.
  let group: String
  /// Equal for values of one size under one name in a folder's files, however those are named.
  let sizeClass: String
  let standing: Standing
  /// Empty until the search has found room for it.
  var locks: [any CipherLock] = []
  var opening: Opening?
  /// The limits that kept some trial from it.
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

  /// Nil for a whole file.
  var value: Bytes? { ciphertext?.bytes }

  /// Its readings, for which a whole file is read again.
  func makeLocks(with scanner: FileScanner) -> [any CipherLock] {
    guard let ciphertext else { return scanner.locks(ofStore: file) }
    guard ciphertext.state == .queued else { return [] }
    let bytes = value ?? (try? scanner.reader.open(folder: file.folder, file: file.file).source.readAll())
    return bytes.map(Locks.all) ?? []
  }

  /// Records that others of its group were tried in its place. For an unnamed digest, that is not worth a note.
  func leaveToItsGroup() {
    if ciphertext?.mayBeDigest != true || ciphertext?.sign == .name { limits.insert(.values) }
  }

  var isKeptInKeychain: Bool { if case .keychain = opening?.origin { true } else { false } }

  /// A key in the Keychain is exposed all the same by a copy on disk.
  var isSettled: Bool {
    switch opening?.origin {
    case nil, .keychain, .given: false
    case .exposed, .weak: true
    }
  }
}
