/// The result of scanning one file and its companions. It contains found values, so it must be redacted
/// before it goes into a report.
struct FileResult: Codable {
  let file: FileID
  /// The id of the carver that claimed the file, or nil if none did.
  var carver: String?
  var status: ArtifactStatus = .read
  /// Up to three reasons why the file could not be read in full. Any reason makes the file a gap.
  var damage: [String] = []
  @CompactMatches var matches: [Match] = []
  /// Hashes of the values in the file's columns, which a logout compares. See
  /// ``ClassifiedColumns/cellHashes``.
  var cellHashes: [Int] = []
  /// An outline of the file's contents, for a logout's comparison. Empty in any other scan.
  var storedLocations: [StoredLocation] = []
  var records: Int = 0
  var size: Int = 0
  var modified: Int?
  var sha256: String?
  var protectionClass: Int?
  var backup: BackupReach?
  var detail: String?
  /// `"keychain"` if one of the app's Keychain items decrypts the file or its values, and otherwise nil.
  var keyIn: String?
  var inventory: [InventoryItem]?
  var picture: Picture?
  /// The number of files that this result covers: the file, its companions and any merged media files.
  var files: Int = 1
  var notRead: [NotRead] = []
  var hasWaitingPictures: Bool = false
  var notes: [Note] = []
  /// The values in the file that look encrypted, or one entry for the whole file.
  var ciphertexts: [Ciphertext] = []
  /// The limits that cut short the key search for ``ciphertexts``.
  var keySearchLimits: Set<KeySearchLimit> = []
  /// The keys that decrypt the file or its values. Nil until the key search finds one.
  var keys: FileKeys?
  /// The encrypted values whose key is in the Keychain.
  var sealedValues: [Bytes] = []

  /// Whether the result has to be kept. Most files on a device have nothing to report, and are only counted.
  var isWorthReporting: Bool {
    isArtifact || !damage.isEmpty || !notRead.isEmpty || hasWaitingPictures || !ciphertexts.isEmpty
      || !cellHashes.isEmpty || !storedLocations.isEmpty
  }

  /// The counter in the report's coverage that this file adds to.
  var outcome: WritableKeyPath<FileOutcomes, Int> {
    !damage.isEmpty ? \.gap : status == .encrypted ? \.encrypted : notRead.isEmpty ? \.read : \.notRead
  }

  /// Whether the whole file may be an encrypted store. A SQLCipher database has no signature, so random bytes
  /// in a whole number of pages are enough.
  var mayBeEncryptedStore: Bool {
    guard carver == nil else {
      return status == .encrypted && (self.is(.realm) || self.is(.sqlite) || self.is(.keyValue))
    }
    return size % 1024 == 0 && looksEncrypted
  }

  var looksEncrypted: Bool {
    status == .encrypted || notRead.contains { $0.kind == NotRead.Kind.opaque.rawValue }
  }

  /// The file's input to the key search, or nil if nothing in the file looks encrypted.
  var locked: EncryptedFile? {
    mayBeEncryptedStore || !ciphertexts.isEmpty
      ? EncryptedFile(file: file, mayBeStore: mayBeEncryptedStore, carver: carver, ciphertexts: ciphertexts)
      : nil
  }

  /// Whether the file belongs in the report's list of artifacts.
  var isArtifact: Bool { carver != nil || keyIn != nil || status == .encrypted || !matches.isEmpty }

  func `is`(_ kind: StoreKind) -> Bool { carver == kind.id }

  /// Marks the file as encrypted, and clears its damage: failing to parse ciphertext is expected.
  mutating func markEncrypted() {
    status = .encrypted
    damage = []
    records = 0
  }

  /// Copies the record count, damage and other details that a carver reported to `sink`.
  mutating func applyCarverOutput(_ sink: RecordSink) {
    add(damage: sink.damage)
    records = sink.liveRecords
    detail = sink.detail
    picture = sink.picture
    inventory =
      sink.inventory.isEmpty ? nil : sink.inventory.sorted { ($0.kind, $0.name) < ($1.kind, $1.name) }
    if !damage.isEmpty {
      status = sink.hasRecords || picture != nil ? .partial : .unreadable
    } else if sink.isEncrypted {
      status = .encrypted
    }
  }

  /// Merges in a follow-up job's result for the same file.
  mutating func append(_ more: FileResult) {
    if more.status == .encrypted { markEncrypted() }
    carver = carver ?? more.carver
    detail = more.detail ?? detail
    keyIn = more.keyIn ?? keyIn
    if !more.matches.isEmpty {
      backup = more.backup
      sha256 = more.sha256
    }
    matches += more.matches
    cellHashes += more.cellHashes
    notes += more.notes
    sealedValues += more.sealedValues
    keySearchLimits.formUnion(more.keySearchLimits)
    add(damage: more.damage)
    if !more.damage.isEmpty, status != .unreadable { status = .partial }
    notRead = status == .read ? NotRead.totals(of: notRead + more.notRead) : []
    if isSealedByKeychain { notRead.removeAll { $0.kind == NotRead.Kind.sealedPart.rawValue } }
  }

  mutating func add(damage reasons: [String]) {
    for reason in reasons where damage.count < 3 && !damage.contains(reason) { damage.append(reason) }
  }
}
