import ResidueFormats

/// What a file's scan hands to the key search.
struct LockedFile: Codable {
  let file: FileID
  /// Whether the file as a whole may be an encrypted store.
  let mayBeStore: Bool
  let carver: String?
  let ciphertexts: [Ciphertext]
}

/// The keys that open a file or values in it, kept so that `show` and `extract` need no second search.
struct FileKeys: Codable {
  struct Key: Codable, Equatable {
    let bytes: Bytes
    let kind: KeyKind
  }

  var keys: [Key] = []
  /// See ``TrialKey/vectors``.
  var vectors: [Bytes] = []

  /// These keys are proven, so padding and a little text are enough for one more value.
  private static let requiredBits: Double = 16

  func open(_ locks: [any CipherLock]) -> (format: String, plain: Plaintext)? {
    let trial = TrialKey()
    (trial.requiredBits, trial.vectors) = (Self.requiredBits, vectors)
    for key in keys {
      trial.load(key.bytes)
      for lock in locks where lock.takes == key.kind {
        if let plain = lock.open(with: trial) { return (lock.format, plain) }
      }
    }
    return nil
  }
}

extension FileScanner {
  /// The readings of a file as an encrypted store.
  func locks(ofStore file: FileID) -> [any CipherLock] {
    var result = FileResult(file: file)
    guard let source = open(file, for: &result) else { return [] }
    switch carver(for: &result, source)?.descriptor.kind {
    case .realm: return RealmLock(source).map { [$0] } ?? []
    case nil, .sqlite: return SQLCipherLock.all(for: source)
    case .keyValue:
      let neighbours = EvidenceNeighbourhood(of: file, in: plan.evidence, reader: reader)
      guard let bytes = try? source.readAll() else { return [] }
      let metadata = try? neighbours.open(plan.name(of: file) + ".crc")?.readAll()
      return ([HiveLock(bytes), metadata.flatMap { MMKVLock(bytes, metadata: $0) }] as [(any CipherLock)?])
        .compactMap(\.self)
    default: return []
    }
  }

  /// Runs `body` with the file's plain content, if it is a store that `keys` open, and with its values unlocked.
  /// Returns the damage that decrypting met.
  @discardableResult
  func unlocking(
    _ file: FileID, with keys: FileKeys?, _ body: (_ decrypted: (any ByteSource)?) throws -> Void
  ) rethrows -> FormatError? {
    var (source, damage): ((any ByteSource)?, () -> FormatError?) = (nil, { nil })
    if case .store(let decrypt)? = keys?.open(locks(ofStore: file))?.plain {
      do { (source, damage) = try decrypt() } catch { damage = { .wording(error) } }
    }
    walker.unlock = keys.map { keys in
      { bytes in
        if case (let format, .value(let plain))? = keys.open(Locks.all(for: bytes)) {
          (format, plain)
        } else {
          nil
        }
      }
    }
    defer { walker.unlock = nil }
    try body(source)
    return damage()
  }
}
