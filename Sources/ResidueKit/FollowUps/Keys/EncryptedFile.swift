import ResidueFormats

/// A file that is encrypted or has encrypted-looking values, as input to the key search.
struct EncryptedFile: Codable {
  let file: FileID
  /// Whether the file as a whole may be an encrypted store.
  let mayBeStore: Bool
  let carver: String?
  let ciphertexts: [Ciphertext]
}

extension FileResult {
  /// Whether a key from the Keychain decrypts the file's ciphertexts, apart from any that are shorter than
  /// `NoiseRuns.minimumLength`.
  var isSealedByKeychain: Bool {
    guard keyIn != nil, case let sealed = Set(sealedValues) else { return false }
    return ciphertexts.allSatisfy {
      $0.size < NoiseRuns.minimumLength || $0.bytes.map(sealed.contains) != false
    }
  }
}

extension FileScanner {
  /// Returns a decryptor for each encrypted store format that the file could be in: Realm, SQLCipher, Hive or
  /// MMKV.
  func decryptors(ofStore file: FileID) -> [any Decryptor] {
    var result = FileResult(file: file)
    guard let source = open(file, for: &result) else { return [] }
    switch carver(for: &result, source)?.descriptor.kind {
    case .realm: return RealmDecryptor(source).map { [$0] } ?? []
    case nil, .sqlite: return SQLCipherDecryptor.all(for: source)
    case .keyValue:
      let neighbours = EvidenceNearbyFiles(of: file, in: plan.evidence, reader: reader)
      guard let bytes = try? source.readAll() else { return [] }
      let metadata = try? neighbours.open(plan.name(of: file) + ".crc")?.readAll()
      return
        ([HiveDecryptor(bytes), metadata.flatMap { MMKVDecryptor(bytes, metadata: $0) }] as [(any Decryptor)?])
        .compactMap(\.self)
    default: return []
    }
  }

  /// Runs `body` while the walker decrypts values with `keys`. If the keys open the whole file as a store,
  /// `body` receives its decrypted contents. Returns any damage found while decrypting.
  @discardableResult
  func unlocking(
    _ file: FileID, with keys: FileKeys?, _ body: (_ decrypted: (any ByteSource)?) throws -> Void
  ) rethrows -> FormatError? {
    var source: (any ByteSource)?
    var damage: () -> FormatError? = { nil }
    if case .store(let decrypt)? = keys?.open(decryptors(ofStore: file))?.plain {
      do { (source, damage) = try decrypt() } catch { damage = { .sanitizing(error) } }
    }
    walker.keys = keys
    defer { walker.keys = nil }
    try body(source)
    return damage()
  }
}
