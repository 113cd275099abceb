import ResidueEvidence
import ResidueFormats

/// Looks for the keys of one app's encrypted Realms among what it left on disk, and scans those that open.
final class RealmKeySearch {
  private let scanner: FileScanner
  private let realms: [(file: FileID, cipher: RealmCipher)]
  private let trials: RealmKeyTrials
  /// How each key was come by, by the Realm's position.
  private var matches: [Int: Match] = [:]
  private var passwords: Set<Bytes> = []

  private var plan: WorkPlan { scanner.plan }

  /// Leaves out a plain Realm, and a file that only looks random.
  init(for files: [FileID], with scanner: FileScanner) {
    self.scanner = scanner
    realms = files.compactMap { file in
      guard let source = try? scanner.reader.open(folder: file.folder, file: file.file).source,
        let head = try? source.read(at: 0, upTo: Claim.headSize), RealmCipher.isEncryptedRealm(head)
      else { return nil }
      return (try? RealmCipher(source)).map { (file, $0) }
    }
    trials = RealmKeyTrials(realms.map(\.cipher))
  }

  /// The plain content of `realm`, if it is encrypted and a given or found key opens it.
  static func decrypt(_ realm: FileID, with scanner: FileScanner) -> (
    source: any ByteSource, damage: FormatError?
  )? {
    let search = RealmKeySearch(for: [realm], with: scanner)
    guard let cipher = search.realms.first?.cipher else { return nil }
    let given = scanner.plan.realmKeys.first(where: cipher.accepts)
    if given == nil { search.run() }
    return (given ?? search.trials.keys[0]).map { (cipher.decrypted(key: $0), cipher.damage) }
  }

  /// For each Realm, its content or what to add about the search.
  func results() -> [FileResult] {
    guard !realms.isEmpty else { return [] }
    run()
    let keptWell = openedByKeychain()
    return realms.indices.compactMap { result(at: $0, isKeyInKeychain: keptWell.contains($0)) }
  }

  private func run() {
    tryWeakKeys(from: plan.detector.canaries.map { Bytes(utf8: $0.value) })
    for pair in 0...UInt16.max where !trials.isDone {
      trials.attempt([UInt16](repeating: pair, count: RealmCipher.keySize / 2).withUnsafeBytes { Bytes($0) })
    }
    explainNewKeys(as: .weakRealmKey) { _ in [.part("the key is two repeated bytes")] }
    tryStoredValues()
    tryWeakKeys(from: passwords.sorted { $0.lexicographicallyPrecedes($1) })
  }

  private func tryWeakKeys(from texts: [Bytes]) {
    guard !trials.isDone else { return }
    for candidate in RealmWeakKeys.candidates(texts: Array(texts.prefix(2000))) {
      trials.attempt(candidate.key)
      explainNewKeys(as: .weakRealmKey) { _ in [.part("the key is \(candidate.description)")] }
    }
  }

  private func tryStoredValues() {
    guard !trials.isDone else { return }
    let holders = KeyHolders(for: realms.map(\.file), with: scanner)
    for (file, _) in holders.files {
      guard !trials.isDone, trials.hasAllowance(forShare: 100) else { return }
      let named = holders.read(file) { [self] bytes, place in
        trials.attempt(keysIn: bytes)
        explainNewKeys(as: .exposedRealmKey) { [holders.place(ofKeyIn: file, to: $0)] + place() }
      }
      passwords.formUnion(named.map(\.value))
    }
  }

  /// The positions of the Realms that one of the app's Keychain items opens, alone or within a document.
  private func openedByKeychain() -> Set<Int> {
    guard let first = realms.first?.file, !trials.isDone else { return [] }
    let own = RealmKeyTrials(realms.map(\.cipher))
    scanner.walker.observer = { bytes, _ in own.attempt(keysIn: bytes) }
    defer { scanner.walker.observer = nil }
    for secret in plan.keychain.keys(for: plan.family(of: first)) {
      scanner.walker.begin(size: secret.count)
      _ = scanner.walker.matches(in: Record(fields: [Field("", bytes: secret)]))
    }
    return Set(own.keys.keys)
  }

  private func explainNewKeys(as id: RuleID, place: (_ realm: FileID) -> [Step]) {
    guard trials.keys.count > matches.count, let rule = plan.detector.index(of: id) else { return }
    for (position, key) in trials.keys where matches[position] == nil {
      matches[position] = Match(rule: rule, value: Bytes(utf8: key.hex), label: place(realms[position].file)) { $0.storedForm = key }
    }
  }

  private func result(at position: Int, isKeyInKeychain: Bool) -> FileResult? {
    let (realm, cipher) = realms[position]
    let key = trials.keys[position] ?? plan.realmKeys.first(where: cipher.accepts)
    guard let key else {
      return isKeyInKeychain ? .keyInKeychain(for: realm) : FileResult(file: realm, detail: detail(ofLocked: cipher))
    }
    guard var result = scanner.result(of: realm, decrypted: cipher.decrypted(key: key)) else { return nil }
    result.detail =
      "encrypted; opened with \(matches[position] == nil ? "the given key" : "a key that the scan found")"
    result.add(cipherDamage: cipher.damage)
    if let match = matches[position] { result.add(key: match, with: scanner) }
    return result
  }

  private func detail(ofLocked cipher: RealmCipher) -> String {
    let remarks: [(applies: Bool, text: String)] = [
      (
        true,
        "encrypted; none of \(trials.tried) candidates was its key, which does not prove that the key is safe"
      ),
      (trials.wasCutShort, "the search was cut short, so the app's largest files were not tried in full"),
      (cipher.hasPaddedKey, "half of the key is padding, so it is probably a short text"),
      (!plan.realmKeys.isEmpty, "the given key does not open it"),
    ]
    return remarks.filter(\.applies).map(\.text).joined(separator: "; ")
  }
}
