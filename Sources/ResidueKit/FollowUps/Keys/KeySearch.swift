import ResidueEvidence
import ResidueFormats

/// Looks for the keys of all that one app has encrypted, among what the app itself stores or ships.
final class KeySearch {
  private struct Passphrase {
    let likelihood: KeyLikelihood
    let order: Int
    let origin: KeyTarget.Origin
  }

  /// `docs/encryption.md` states these.
  private static let mostTargets: Int = 4096
  private static let mostCiphertextBytes: Int = 128 << 20
  private static let mostBytesRead: (ofData: Int, ofBundle: Int) = (64 << 20, 512 << 20)
  /// An app keeps its keys in settings and small files. Larger ones are read only for a ciphertext of a known format.
  private static let largestHolder: (likely: Int, possible: Int) = (128 << 10, 4096)
  private static let (mostPassphrases, mostVectors, mostRemembered): (Int, Int, Int) = (4096, 256, 2 << 20)

  let scanner: FileScanner
  let trials: KeyTrials
  private(set) var notes: Set<String> = []
  private let files: [LockedFile]
  private var passphrases: [Bytes: Passphrase] = [:]
  private var tried: HashSet = .init()
  private var storedPasswords: Set<Bytes> = []
  private var isPastLimit: Bool = false

  var plan: WorkPlan { scanner.plan }
  var wasCutShort: Bool { isPastLimit || trials.wasCutShort }

  /// `files` are all of one app.
  init(for files: [LockedFile], with scanner: FileScanner, searches: Int) {
    (self.scanner, self.files) = (scanner, files)
    var room = Self.mostCiphertextBytes
    let all = files.flatMap { file in
      file.ciphertexts.compactMap { ciphertext -> KeyTarget? in
        guard room > 0,
          let bytes = ciphertext.bytes
            ?? (try? scanner.reader.open(folder: file.file.folder, file: file.file.file).source.readAll())
        else { return nil }
        room -= bytes.count
        return KeyTarget(ciphertext, bytes: bytes, in: file, plan: scanner.plan)
      } + (file.mayBeStore ? [KeyTarget(store: file, with: scanner)].compactMap(\.self) : [])
    }
    let ranked = [KeyTarget.Standing.signed, .likely, .possible].flatMap { standing in
      all.filter { $0.standing == standing }
    }
    isPastLimit =
      room <= 0 || ranked.dropFirst(Self.mostTargets).first.map { $0.standing != .possible } == true
    trials = KeyTrials(Array(ranked.prefix(Self.mostTargets)), searches: searches)
  }

  func run() {
    guard let first = trials.targets.first else { return }
    for key in plan.realmKeys { trials.attempt(key, as: .realm, madeFrom: key, isLikely: true) { .given } }
    let holders = holders(of: first)
    for file in files {
      for ciphertext in file.ciphertexts {
        ciphertext.bytes.map { keep(vector: $0, named: ciphertext.keyPath.last?.text) }
      }
    }
    tryKeychain(of: first)
    tryWeakRealmKeys(from: plan.detector.canaries.map { Bytes(utf8: $0.value) }, withPairs: true)
    trials.beginSource()
    read(holders.filter { !plan.isInBundle($0.id) }, upTo: Self.mostBytesRead.ofData)
    // A key may lie beside its ciphertext, in a file too large to read again.
    for file in files {
      for ciphertext in file.ciphertexts where ciphertext.bytes?.count ?? .max <= 32 {
        offer(ciphertext.bytes ?? Bytes(), isCode: false) { (file.file, ciphertext.keyPath) }
      }
    }
    trials.beginSource()
    if first.standing != .possible {
      read(holders.filter { plan.isInBundle($0.id) }, upTo: Self.mostBytesRead.ofBundle)
    }
    trySlowly()
    trials.beginSource()
    tryWeakKeys()
  }

  /// The files of the app, its bundle, its groups and its plug-ins: preferences, then the smallest first.
  private func holders(of first: KeyTarget) -> [(id: FileID, size: Int)] {
    let selected = plan.family(of: first.file).flatMap { try? plan.evidence.select(apps: [$0]).containers }
    let family = Set((selected ?? []).map(Optional.some) + files.map { plan.container(of: $0.file) })
    let largest =
      first.standing == .signed
      ? .max : first.standing == .likely ? Self.largestHolder.likely : Self.largestHolder.possible
    return family.flatMap { plan.unitsByContainer[$0] ?? [] }.compactMap { unit -> (Int, Int, FileID)? in
      let (isSetting, isShipped) = (plan.isPreferences(unit), plan.isInBundle(unit))
      // Outside any container, nothing says that two files are one app's.
      guard plan.container(of: unit) != nil || first.standing == .signed || unit.folder == first.file.folder,
        isShipped
          ? first.standing != .possible
          : first.standing == .signed || !plan.isCache(unit),
        let source = try? scanner.reader.open(folder: unit.folder, file: unit.file).source,
        isSetting || isShipped || source.size <= largest,
        let head = try? source.read(at: 0, upTo: 16), !FileType.isMedia(head)
      else { return nil }
      if isShipped, (try? MachO(source))?.isEncrypted == true {
        notes.insert(
          "An executable is still encrypted by the App Store, so no key could be found in it. Scan a decrypted or development build."
        )
      }
      return (isSetting ? 0 : 1, source.size, unit)
    }.sorted { $0 < $1 }.map { ($2, $1) }
  }

  private func tryKeychain(of first: KeyTarget) {
    let secrets = plan.keychain.keys(for: plan.family(of: first.file))
    // A secret may be a document that holds the key.
    scanner.walker.observer = { [self] value, _ in attempt(value, isLikely: true) { .keychain } }
    defer { scanner.walker.observer = nil }
    for secret in secrets {
      scanner.walker.begin(size: secret.count)
      _ = scanner.walker.matches(in: Record(fields: [Field("", bytes: secret)]))
    }
    let spelled = secrets.filter { KeyLikelihood.lengths.contains($0.count) }.flatMap(KeyCandidates.spellings)
    for value in spelled { attempt(value, isLikely: true) { .keychain } }
    trials.attempt(slowly: spelled.map { ($0, .keychain) })
  }

  private func read(_ holders: [(id: FileID, size: Int)], upTo limit: Int) {
    var total = 0
    defer { scanner.walker.observer = nil }
    for (file, size) in holders where !trials.isDone {
      total += size
      isPastLimit = isPastLimit || total > limit
      guard total <= limit, trials.hasTime else { return }
      let (isCode, isHermes) = (plan.isInBundle(file), plan.name(of: file).hasSuffix("bundle"))
      scanner.walker.observer = { [self] value, place in
        if trials.wants(.realm) {
          KeyCandidates.forRealm(from: value, isThorough: trials.share < 0.02) {
            trials.attempt($0, as: .realm, madeFrom: $0, isLikely: true) { .exposed(file, place()) }
          }
        }
        guard
          value.count > KeyLikelihood.lengths.upperBound || isCode && (value.holds("\"") || value.holds("'"))
        else {
          return offer(value, isCode: isCode) { (file, place()) }
        }
        if isCode || PlainText.isText(value.slice(upTo: 256)) {
          KeyCandidates.literals(in: value) { offer($0, isCode: true) { (file, place()) } }
        }
        guard isHermes, value.count > 1024, value.find(byte: 0) != nil else { return }
        KeyCandidates.windows(inHermes: value) {
          trials.attempt($0, as: .aes, madeFrom: $0, isLikely: false) { .exposed(file, []) }
        }
      }
      var batch = BatchResult()
      scanner.scan(file, into: &batch)
      for match in batch.results.flatMap(\.matches) where plan.detector.rules[match.rule].has(.mayBeKey) {
        storedPasswords.insert(match.value)
        attempt(match.value, isLikely: true) { .exposed(file, match.keyPath) }
        keep(match.value, .namedAsSecret, from: .exposed(file, match.keyPath))
      }
    }
  }

  private func offer(_ stored: Bytes, isCode: Bool, place: () -> (file: FileID, keyPath: [Step])) {
    guard KeyLikelihood.lengths.contains(stored.count),
      tried.count < Self.mostRemembered
        ? tried.insert(stored.quickHash()) : !tried.contains(stored.quickHash())
    else { return }
    // A key's own file may end with a line break.
    let value = stored.hasSuffix("\n") && stored.trimmed.isTextKey ? stored.trimmed : stored
    func origin() -> KeyTarget.Origin { .exposed(place().file, place().keyPath) }
    let name = isCode ? nil : place().keyPath.last?.text ?? plan.name(of: place().file)
    var likelihood = KeyLikelihood(of: value, named: name)
    if trials.targets.prefix(64).contains(where: { $0.opening?.secret == value }) {
      likelihood = .namedForDatabase
    }
    if likelihood < .oneWord { keep(vector: value, named: name) }
    attempt(value, isLikely: !isCode && likelihood <= .random, origin: origin)
    if likelihood < .unlikely, value.isTextKey || likelihood < .random,
      passphrases.count < Self.mostPassphrases
        || likelihood <= .random && passphrases.count < Self.mostPassphrases * 8
    {
      keep(value, likelihood, from: origin())
    }
  }

  private func attempt(_ value: Bytes, isLikely: Bool, origin: () -> KeyTarget.Origin) {
    if value.count == RealmCipher.keySize {
      trials.attempt(value, as: .realm, madeFrom: value, isLikely: true, origin: origin)
    }
    guard KeyLikelihood.lengths.contains(value.count) else { return }
    if trials.wants(.aes) {
      KeyCandidates.forAES(from: value) {
        trials.attempt($0, as: .aes, madeFrom: value, isLikely: isLikely, origin: origin)
      }
    }
    trials.attempt(value, as: .passphrase, madeFrom: value, isLikely: isLikely, origin: origin)
  }

  private func keep(_ passphrase: Bytes, _ likelihood: KeyLikelihood, from origin: KeyTarget.Origin) {
    guard passphrases[passphrase].map({ likelihood < $0.likelihood }) ?? true else { return }
    passphrases[passphrase.detached] = Passphrase(
      likelihood: likelihood, order: passphrases[passphrase]?.order ?? passphrases.count, origin: origin)
  }

  private func keep(vector: Bytes, named name: String?) {
    guard vector.count == 16, !trials.key.vectors.contains(vector) else { return }
    let isNamed =
      name.map { Bytes($0.utf8.map(\.lowered)) }.map { $0.hasSuffix("iv") || $0.find("vector") != nil }
      == true
    guard trials.key.vectors.count < Self.mostVectors * (isNamed ? 2 : 1) else { return }
    trials.key.vectors.insert(vector.detached, at: isNamed ? 0 : trials.key.vectors.count)
  }

  private func trySlowly() {
    guard trials.hasSlowLocks else { return }
    let ranked = passphrases.sorted {
      ($0.value.likelihood, $0.value.order) < ($1.value.likelihood, $1.value.order)
    }
    trials.attempt(slowly: ranked.map { ($0.key, $0.value.origin) })
  }

  private func tryWeakKeys() {
    tryWeakRealmKeys(from: storedPasswords.sorted { $0.lexicographicallyPrecedes($1) }, withPairs: false)
    let example = KeyTarget.Origin.weak("from a library's example")
    for value in KeyCandidates.examples { attempt(value, isLikely: true) { example } }
    for (key, description) in KeyCandidates.trivial {
      trials.attempt(key, as: .aes, madeFrom: key, isLikely: key.isAllZero) { .weak(description) }
    }
    trials.attempt(slowly: KeyCandidates.examples.map { ($0, example) }, costing: 100_000_000)
  }

  private func tryWeakRealmKeys(from texts: [Bytes], withPairs: Bool) {
    guard trials.wants(.realm) else { return }
    for (key, description) in RealmWeakKeys.candidates(texts: Array(texts.prefix(2000))) {
      trials.attempt(key, as: .realm, madeFrom: key, isLikely: true) { .weak(description) }
    }
    for pair in 0...UInt16.max where withPairs {
      let key = [UInt16](repeating: pair, count: RealmCipher.keySize / 2).withUnsafeBytes { Bytes($0) }
      trials.attempt(key, as: .realm, madeFrom: key, isLikely: true) { .weak("two repeated bytes") }
    }
  }
}

extension WorkPlan {
  func isCache(_ file: FileID) -> Bool {
    Bytes(utf8: evidence.folders[file.folder].path).find("Caches") != nil
  }

  func isPreferences(_ file: FileID) -> Bool {
    evidence.folders[file.folder].path.hasPrefix("Library/Preferences")
  }
}
