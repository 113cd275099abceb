import ResidueEvidence
import ResidueFormats

/// Looks for the keys of one app's encrypted Realms among what it left on disk, and scans those that open.
final class RealmKeySearch {
  private let scanner: FileScanner
  private let realms: [(file: FileID, cipher: RealmCipher)]
  private let trials: RealmKeyTrials
  /// How each key was come by, by the Realm's position.
  private var sightings: [Int: Sighting] = [:]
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

  /// A new result for each Realm.
  func results() -> [FileResult] {
    run()
    return realms.indices.compactMap(result)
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
    defer { scanner.walker.observer = nil }
    for unit in likeliestFiles() {
      guard !trials.isDone, trials.hasAllowance(forShare: 100) else { return }
      scanner.walker.observer = { [self] bytes, place in
        trials.attempt(keysIn: bytes)
        explainNewKeys(as: .exposedRealmKey) { realm in
          let holder = plan.container(of: unit)
          let owner =
            holder == plan.container(of: realm) ? nil : holder.map { plan.evidence.containers[$0].id }
          return [.part("the key lies in \(owner.map { "\($0): " } ?? "")\(plan.path(of: unit))")] + place()
        }
      }
      var harvest = Harvest()
      scanner.scan(unit, into: &harvest)
      for sighting in harvest.results.flatMap(\.sightings)
      where plan.detector.rules[sighting.rule].mayBeKeyMaterial {
        passwords.insert(Bytes(sighting.value))
      }
    }
  }

  /// The files of the app, its bundle, its groups and its plug-ins: preferences, then the smallest first.
  private func likeliestFiles() -> [FileID] {
    guard let first = realms.first?.file else { return [] }
    let selected = plan.family(of: first).flatMap { try? plan.evidence.select(apps: [$0]).containers } ?? []
    let family = Set(selected.map(Optional.some) + realms.map { plan.container(of: $0.file) })
    let locked = Set(realms.map(\.file))
    return plan.units.filter { family.contains(plan.container(of: $0)) && !locked.contains($0) }
      .map { unit in
        let size = (try? scanner.reader.open(folder: unit.folder, file: unit.file).source.size) ?? 0
        return (plan.path(of: unit).hasPrefix("Library/Preferences/") ? 0 : 1, size, unit)
      }
      .sorted { $0 < $1 }.map(\.2)
  }

  private func explainNewKeys(as id: RuleID, place: (_ realm: FileID) -> [Step]) {
    guard trials.keys.count > sightings.count, let rule = plan.detector.index(of: id) else { return }
    for (position, key) in trials.keys where sightings[position] == nil {
      sightings[position] = Sighting(
        rule: rule, value: Bytes(utf8: key.hex), storedForm: key, label: place(realms[position].file))
    }
  }

  private func result(at position: Int) -> FileResult? {
    let (realm, cipher) = realms[position]
    let key = trials.keys[position] ?? plan.realmKeys.first(where: cipher.accepts)
    var harvest = Harvest()
    scanner.scan(realm, decrypted: key.map(cipher.decrypted), pictures: Limits.pictures, into: &harvest)
    guard var result = harvest.results.first else { return nil }
    guard key != nil else {
      result.detail = detail(ofLocked: cipher)
      return result
    }
    result.sightings = Reconciler(plan.detector).reconcile(decrypted: result.sightings)
    result.detail =
      "encrypted; opened with \(sightings[position] == nil ? "the given key" : "a key that the scan found")"
    if let damage = cipher.damage {
      result.add(damage: [damage.description])
      result.status = .partial
    }
    if let sighting = sightings[position] {
      result.sightings.append(sighting)
      result.backup = scanner.reader.backupReach(folder: realm.folder, file: realm.file)
      if !plan.reveal { result.sha256 = nil }
    }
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

extension Rule {
  fileprivate var mayBeKeyMaterial: Bool {
    id.hasPrefix("password.") || [.cipherKey, .secretKey, .falseAlarm].contains(ruleID)
  }
}
