import ResidueEvidence
import ResidueFormats

/// Looks for an encrypted Realm's key among what its app left on disk, and scans the Realm if one opens it.
final class RealmKeySearch {
  private let scanner: FileScanner
  private let realm: FileID
  private let cipher: RealmCipher
  private let trials: RealmKeyTrials
  private var passwords: Set<Bytes> = []

  private var plan: WorkPlan { scanner.plan }

  /// Adds a new result for `realm`.
  static func run(on realm: FileID, with scanner: FileScanner, into harvest: inout Harvest) {
    harvest.results += RealmKeySearch(scanner: scanner, realm: realm)?.results() ?? []
  }

  /// The plain content of `realm`, if it is encrypted and a given or found key opens it.
  static func decrypt(_ realm: FileID, with scanner: FileScanner) -> (
    source: any ByteSource, damage: FormatError?
  )? {
    guard let search = RealmKeySearch(scanner: scanner, realm: realm),
      let key = search.givenKey ?? search.find()?.key
    else { return nil }
    return (search.cipher.decrypted(key: key), search.cipher.damage)
  }

  /// Nil for a plain Realm, and for a file that only looks random.
  private init?(scanner: FileScanner, realm: FileID) {
    guard let source = try? scanner.reader.open(folder: realm.folder, file: realm.file).source,
      let head = try? source.read(at: 0, upTo: Claim.headSize), RealmCipher.isEncryptedRealm(head),
      let cipher = try? RealmCipher(source)
    else { return nil }
    self.scanner = scanner
    self.realm = realm
    self.cipher = cipher
    trials = RealmKeyTrials(cipher)
  }

  private var givenKey: Bytes? { plan.realmKeys.first(where: cipher.accepts) }

  private func find() -> (key: Bytes, sighting: Sighting)? {
    weakKey(from: plan.detector.canaries.map { Bytes(utf8: $0.value) }) ?? repeatedPair() ?? exposedKey()
      ?? weakKey(from: passwords.sorted { $0.lexicographicallyPrecedes($1) })
  }

  private func results() -> [FileResult] {
    let found = find()
    let key = found?.key ?? givenKey
    var harvest = Harvest()
    scanner.scan(realm, decrypted: key.map(cipher.decrypted), into: &harvest)
    guard var result = harvest.results.first else { return [] }
    guard key != nil else {
      result.detail =
        "encrypted; none of \(trials.tried) candidates was its key, which does not prove that the key is safe"
      if cipher.hasPaddedKey {
        result.detail?.append("; half of the key is padding, so it is probably a short text")
      }
      if !plan.realmKeys.isEmpty { result.detail?.append("; the given key does not open it") }
      return [result]
    }
    result.sightings = Reconciler(plan.detector).reconcile(decrypted: result.sightings)
    result.detail = "encrypted; opened with \(found == nil ? "the given key" : "a key that the scan found")"
    if let damage = cipher.damage {
      result.add(damage: [damage.description])
      result.status = .partial
    }
    if let found {
      result.sightings.append(found.sighting)
      result.backup = scanner.reader.backupReach(folder: realm.folder, file: realm.file)
      if !plan.reveal { result.sha256 = nil }
    }
    return [result]
  }

  private func finding(
    _ rule: RuleID, key: Bytes, _ description: String, at steps: [Step] = []
  ) -> (key: Bytes, sighting: Sighting)? {
    plan.detector.index(of: rule).map {
      (
        key,
        Sighting(rule: $0, value: Bytes(utf8: key.hex), storedForm: key, label: [.part(description)] + steps)
      )
    }
  }

  private func weakKey(from texts: [Bytes]) -> (key: Bytes, sighting: Sighting)? {
    RealmWeakKeys.candidates(texts: Array(texts.prefix(2000))).first { trials.accepts($0.key) }
      .flatMap { finding(.weakRealmKey, key: $0.key, "the key is \($0.description)") }
  }

  private func exposedKey() -> (key: Bytes, sighting: Sighting)? {
    var found: (key: Bytes, place: [Step])?
    scanner.walker.observer = { [self] bytes, place in
      if found == nil, let key = trials.key(in: bytes) {
        found = (key.detached, place())
      }
    }
    defer { scanner.walker.observer = nil }
    let family = relatedContainers()
    for unit in plan.units where unit != realm && family.contains(plan.container(of: unit)) {
      guard !trials.isExhausted else { break }
      var harvest = Harvest()
      scanner.scan(unit, into: &harvest)
      for sighting in harvest.results.flatMap(\.sightings)
      where plan.detector.rules[sighting.rule].mayBeKeyMaterial {
        passwords.insert(Bytes(sighting.value))
      }
      guard let found else { continue }
      let holder = plan.container(of: unit)
      let owner = holder == plan.container(of: realm) ? nil : holder.map { plan.evidence.containers[$0].id }
      let place = "the key lies in \(owner.map { "\($0): " } ?? "")\(plan.path(of: unit))"
      return finding(.exposedRealmKey, key: found.key, place, at: found.place)
    }
    return nil
  }

  private func repeatedPair() -> (key: Bytes, sighting: Sighting)? {
    (0...UInt16.max).lazy.map { pair in
      [UInt16](repeating: pair, count: RealmCipher.keySize / 2).withUnsafeBytes { Bytes($0) }
    }
    .first(where: trials.accepts).flatMap {
      finding(.weakRealmKey, key: $0, "the key is two repeated bytes")
    }
  }

  /// The app, its bundle, its groups and its plug-ins.
  private func relatedContainers() -> Set<Int?> {
    guard let home = plan.container(of: realm) else { return [nil] }
    let containers = plan.evidence.containers
    let app = containers[home].owner ?? containers[home].id
    let selected = (try? plan.evidence.select(apps: [app]).containers) ?? []
    return Set((selected + [home]).map(Optional.some))
  }
}

extension Rule {
  fileprivate var mayBeKeyMaterial: Bool {
    id.hasPrefix("password.") || [.cipherKey, .secretKey, .falseAlarm].contains(ruleID)
  }
}
