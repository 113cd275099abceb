import ResidueFormats

/// One ciphertext in the key search, and what has become of it.
final class KeyTarget {
  enum Origin {
    case given, keychain
    /// In one of the app's files, at a key path.
    case exposed(FileID, [Step])
    case weak(String)
  }

  /// How sure it is that this is the app's own ciphertext. The surest comes first.
  enum Standing: Comparable {
    /// A known format says so.
    case signed
    /// It is a whole file, a setting, or named as a secret.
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

  private static let secretWords: [Bytes] = [
    "crypt", "cipher", "secret", "secure", "seal", "passw", "token", "auth", "vault",
  ]
  /// Most noise of these sizes is a key or a digest.
  private static let sizesOfDigests: Set<Int> = [16, 20, 24, 32, 64]

  let file: FileID
  /// Nil for a whole file.
  let value: Bytes?
  /// Equal for the rows of a column and for a folder's like files, which have one key.
  let group: String
  let locks: [any CipherLock]
  let standing: Standing
  var opening: Opening?

  init?(store file: LockedFile, with scanner: FileScanner) {
    (self.file, value, group, locks) = (file.file, nil, "\(file.file)", scanner.locks(ofStore: file.file))
    standing = file.carver != nil || !scanner.plan.attachments(of: file.file).isEmpty ? .signed : .possible
    if locks.isEmpty { return nil }
  }

  init?(_ ciphertext: Ciphertext, bytes: Bytes, in file: LockedFile, plan: WorkPlan) {
    let path = plan.path(of: file.file)
    (self.file, value, group, locks) = (
      file.file, ciphertext.bytes, PlaceTemplate.of(path) + ciphertext.column, Locks.all(for: bytes)
    )
    let name = Bytes((ciphertext.keyPath.last?.text ?? plan.name(of: file.file)).utf8.map(\.lowered))
    let isSetting =
      [StoreKind.preferences.id, StoreKind.keyValue.id, nil].contains(file.carver)
      && !plan.isCache(file.file)
    let isLikely =
      Self.secretWords.contains { name.find($0) != nil }
      || isSetting && (value == nil || !Self.sizesOfDigests.contains(bytes.count))
    standing = !Locks.signed(bytes).isEmpty ? .signed : isLikely ? .likely : .possible
    if locks.isEmpty { return nil }
  }

  /// A key in the Keychain is exposed all the same by a copy on disk.
  var isSettled: Bool {
    switch opening?.origin {
    case nil, .keychain, .given: false
    case .exposed, .weak: true
    }
  }
}
