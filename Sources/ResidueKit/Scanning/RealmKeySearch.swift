import ResidueEvidence
import ResidueFormats

/// Looks for an encrypted Realm's key among what its app left on disk, and scans the Realm if one opens it.
final class RealmKeySearch {
  private static let candidateLimit: Int = 4_000_000
  /// Data up to this size is tried at every offset; in more, only whole values and words are.
  private static let slidingLimit: Int = 16 << 10

  private let scanner: FileScanner
  private let realm: FileID
  private let cipher: RealmCipher
  private var tried: Int = 0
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
    (self.scanner, self.realm, self.cipher) = (scanner, realm, cipher)
  }

  private var givenKey: Bytes? { plan.realmKeys.first(where: cipher.accepts) }

  private func find() -> (key: Bytes, hit: Hit)? {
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
        "encrypted; none of \(tried) candidates was its key, which does not prove that the key is safe"
      if cipher.hasPaddedKey {
        result.detail?.append("; half of the key is padding, so it is probably a short text")
      }
      if !plan.realmKeys.isEmpty { result.detail?.append("; the given key does not open it") }
      return [result]
    }
    result.sightings.removeAll { $0.rule == plan.detector.index(ofRule: "realm.unencrypted") }
    result.detail = "encrypted; opened with \(found == nil ? "the given key" : "a key that the scan found")"
    if let damage = cipher.damage {
      result.add(damage: [damage.description])
      result.status = .partial
    }
    if let found {
      result.sightings.append(Sighting(found.hit))
      result.backup = scanner.reader.backupReach(folder: realm.folder, file: realm.file)
      if !plan.reveal { result.sha256 = nil }
    }
    return [result]
  }

  private func finding(_ rule: String, key: Bytes, label: [String]) -> (key: Bytes, hit: Hit)? {
    plan.detector.index(ofRule: rule).map {
      var hit = Hit(rule: $0, value: Bytes(utf8: key.hex))
      (hit.label, hit.storedForm) = (label, key)
      return (key, hit)
    }
  }

  private func accepts(_ key: Bytes) -> Bool {
    guard tried < Self.candidateLimit else { return false }
    tried += 1
    return cipher.accepts(key: key)
  }

  private func weakKey(from texts: [Bytes]) -> (key: Bytes, hit: Hit)? {
    RealmWeakKeys.candidates(texts: Array(texts.prefix(2000))).first { accepts($0.key) }
      .flatMap { finding("realm.key-weak", key: $0.key, label: ["the key is \($0.description)"]) }
  }

  private func exposedKey() -> (key: Bytes, hit: Hit)? {
    var found: (key: Bytes, place: [String])?
    scanner.inspector.observer = { [self] bytes, place in
      if found == nil, let key = key(in: bytes) ?? key(encodedIn: bytes) ?? key(fromTextIn: bytes) {
        found = (key.detached, place())
      }
    }
    defer { scanner.inspector.observer = nil }
    let family = relatedContainers()
    for unit in plan.units where unit != realm && family.contains(plan.container(of: unit)) {
      guard tried < Self.candidateLimit else { break }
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
      return finding("realm.key-exposed", key: found.key, label: [place] + found.place)
    }
    return nil
  }

  private func key(in bytes: Bytes) -> Bytes? {
    let size = RealmCipher.keySize
    guard bytes.count >= size else { return nil }
    // Trying every offset is for small values, and only while most of the allowance is left.
    if bytes.count == size || (bytes.count <= Self.slidingLimit && tried < Self.candidateLimit / 2) {
      return (0...bytes.count - size).lazy.map { bytes.slice($0..<$0 + size) }.first(where: accepts)
    }
    guard bytes.slice(upTo: 512).find(byte: 0) == nil else { return nil }
    return bytes.split { $0.isSpace || "\"'`=:,<>".utf8.contains($0) }.lazy.filter { $0.count == size }
      .map { bytes.slice($0.startIndex..<$0.endIndex) }.first(where: accepts)
  }

  /// Hermes stores its strings end to end, so a key's hex or base64 has neighbours run into it.
  private func key(encodedIn bytes: Bytes) -> Bytes? {
    let size = RealmCipher.keySize
    for run in bytes.split(whereSeparator: { !$0.isHexDigit })
    where (size * 2...size * 3).contains(run.count) {
      let keys = (run.startIndex...run.endIndex - size * 2).lazy.compactMap {
        Hex.decode(bytes.slice($0..<$0 + size * 2))
      }
      if let key = keys.first(where: accepts) { return key }
    }
    var next = 86
    while let padding = bytes.find("==", from: next) {
      next = padding + 2
      let key = Base64.decode(bytes.slice(padding - 86..<padding))
      if key.count == size, accepts(key) { return key }
    }
    return nil
  }

  /// A short text that the app stretches to 64 bytes, or the key's bytes written as decimals.
  private func key(fromTextIn bytes: Bytes) -> Bytes? {
    let size = RealmCipher.keySize
    if (size * 2 - 1...size * 6).contains(bytes.count) {
      let numbers = bytes.split { !$0.isDigit && !$0.is("-") }.compactMap { Int(Bytes($0).string) }
      let key = Bytes(numbers.map { UInt8(truncatingIfNeeded: $0) })
      if key.count == size, accepts(key) { return key }
    }
    guard tried < Self.candidateLimit * 3 / 4 else { return nil }
    var start = 0
    while start < bytes.count {
      let text = bytes.slice(from: start).untilNul
      start += text.count + 1
      guard (4..<size).contains(text.count), text.allSatisfy({ (0x20..<0x7F).contains($0) }) else { continue }
      let fillers: [Bytes] = ["\0", " ", "0", text]
      let keys = fillers.lazy.map {
        Bytes(joining: [text] + Array(repeating: $0, count: size / $0.count)).slice(upTo: size)
      }
      if let key = keys.first(where: accepts) { return key }
    }
    return nil
  }

  private func repeatedPair() -> (key: Bytes, hit: Hit)? {
    (0...UInt16.max).lazy.map { pair in
      [UInt16](repeating: pair, count: RealmCipher.keySize / 2).withUnsafeBytes { Bytes($0) }
    }
    .first(where: accepts).flatMap {
      finding("realm.key-weak", key: $0, label: ["the key is two repeated bytes"])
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
    ["password.", "key.cipher", "key.secret"].contains(where: id.hasPrefix)
  }
}
