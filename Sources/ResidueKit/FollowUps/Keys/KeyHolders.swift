import ResidueEvidence

/// The files in which an app may have left the key to its encrypted stores.
struct KeyHolders {
  private let scanner: FileScanner
  /// Those of the app, its bundle, its groups and its plug-ins: preferences, then the smallest first.
  let files: [(id: FileID, size: Int)]

  /// `stores` are all of one app.
  init(for stores: [FileID], with scanner: FileScanner) {
    self.scanner = scanner
    let plan = scanner.plan
    let selected = stores.first.flatMap(plan.family(of:)).flatMap {
      try? plan.evidence.select(apps: [$0]).containers
    }
    let family = Set((selected ?? []).map(Optional.some) + stores.map(plan.container(of:)))
    let locked = Set(stores)
    files = family.flatMap { plan.unitsByContainer[$0] ?? [] }.filter { !locked.contains($0) }
      .map { unit in
        let size = (try? scanner.reader.open(folder: unit.folder, file: unit.file).source.size) ?? 0
        return (plan.isPreferences(unit) ? 0 : 1, size, unit)
      }
      .sorted { $0 < $1 }.map { ($2, $1) }
  }

  /// Shows `observe` each value in the file, and returns those that a rule took for a password or a key.
  func read(_ file: FileID, observe: @escaping (Bytes, _ place: () -> [Step]) -> Void) -> [Match] {
    scanner.walker.observer = observe
    defer { scanner.walker.observer = nil }
    var batch = BatchResult()
    scanner.scan(file, into: &batch)
    return batch.results.flatMap(\.matches).filter {
      scanner.plan.detector.rules[$0.rule].has(.mayBeKey)
    }
  }

  /// The start of a finding's location: where the key to `store` lies.
  func place(ofKeyIn file: FileID, to store: FileID) -> Step {
    let plan = scanner.plan
    let holder = plan.container(of: file)
    let owner = holder == plan.container(of: store) ? nil : holder.map { plan.evidence.containers[$0].id }
    return .part("the key lies in \(owner.map { "\($0): " } ?? "")\(plan.path(of: file))")
  }
}

extension WorkPlan {
  func isPreferences(_ file: FileID) -> Bool {
    evidence.folders[file.folder].path.hasPrefix("Library/Preferences")
  }
}

extension FileScanner {
  func result(of store: FileID, decrypted content: (any ByteSource)?) -> FileResult? {
    var batch = BatchResult()
    scan(store, decrypted: content, pictures: Limits.pictures, withStrays: false, into: &batch)
    var result = batch.results.first
    result?.isDecrypted = true
    return result
  }
}

extension FileResult {
  /// The right design: the store stays closed, and its content is no finding.
  static func keyInKeychain(for file: FileID, carver: String? = nil) -> FileResult {
    FileResult(
      file: file, carver: carver, status: .encrypted,
      detail: "encrypted with a key that the app keeps in the Keychain, as it should", keyIn: "keychain")
  }

  /// `key` says how the scan came by the key that opened the store.
  mutating func add(key: Match, with scanner: FileScanner) {
    matches.append(key)
    backup = scanner.reader.backupReach(folder: file.folder, file: file.file)
    if !scanner.plan.reveal { sha256 = nil }
  }

  mutating func add(cipherDamage: FormatError?) {
    guard let cipherDamage else { return }
    add(damage: [cipherDamage.description])
    status = .partial
  }
}
