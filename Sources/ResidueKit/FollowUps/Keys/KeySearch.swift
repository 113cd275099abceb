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
  private static let mostWeakTexts: Int = 2000

  let scanner: FileScanner
  let trials: KeyTrials
  /// The ciphertexts for which the file's queue or this search had no room.
  let leftOut: [KeyTarget]
  private(set) var notes: Set<Note> = []
  private let files: [LockedFile]
  private var passphrases: [Bytes: Passphrase] = [:]
  private var tried: HashSet = .init()
  private var storedPasswords: Set<Bytes> = []
  /// Whether a limit kept some of the app's values from being tried as keys.
  private var isPastLimit: Bool = false

  var plan: WorkPlan { scanner.plan }
  var wasCutShort: Bool { isPastLimit || trials.wasCutShort }

  /// `files` are all of one app.
  init(for files: [LockedFile], with scanner: FileScanner, searches: Int) {
    self.scanner = scanner
    self.files = files
    var (taken, leftOut, room): ([KeyTarget], [KeyTarget], Int) = ([], [], Self.mostCiphertextBytes)
    for target in Self.ranked(files, plan: scanner.plan) {
      let size = target.ciphertext?.size ?? 0
      let weight = size > CiphertextQueue.smallSize ? size : 0
      guard target.ciphertext?.state ?? .queued == .queued, taken.count < Self.mostTargets, weight <= room
      else {
        leftOut.append(target)
        continue
      }
      target.locks = target.makeLocks(with: scanner)
      guard !target.locks.isEmpty else { continue }
      taken.append(target)
      room -= weight
    }
    self.leftOut = leftOut
    trials = KeyTrials(taken.sorted { $0.standing.rawValue < $1.standing.rawValue }, searches: searches)
  }

  /// The groups take turns, so that a large one cannot use up the share of the others. In each turn the surest go first.
  private static func ranked(_ files: [LockedFile], plan: WorkPlan) -> [KeyTarget] {
    var turns: [String: Int] = [:]
    let targets = files.flatMap { file in
      let (template, isInCache) = (PlaceTemplate.of(plan.path(of: file.file)), plan.isCache(file.file))
      return file.ciphertexts.map {
        KeyTarget($0, in: file.file, pathTemplate: template, isInCache: isInCache)
      }
        + (file.mayBeStore ? [KeyTarget(store: file, plan: plan)] : [])
    }
    return targets.map { target in
      turns[target.group, default: 0] += 1
      let rank = (
        turns[target.group, default: 0], target.standing.rawValue, target.ciphertext?.sign.rawValue ?? 0
      )
      return (target: target, rank: rank)
    }.sorted { $0.rank < $1.rank }.map(\.target)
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
    // There are 800 trivial keys, and trying each on every digest would take most of the search's time.
    trials.narrowToProbes()
    tryWeakKeys()
    tryFoundKeysOnLeftOut()
  }

  /// Of 5,000 like files the search takes the first 4,096. A key that opened those opens the rest too.
  private func tryFoundKeysOnLeftOut() {
    let openings = Dictionary(
      trials.targets.compactMap { target in target.opening.map { (target.group, $0) } }
    ) {
      first, _ in first
    }
    for target in leftOut {
      guard let opening = openings[target.group] else { continue }
      let keys = FileKeys(keys: [opening.key], vectors: trials.key.vectors)
      if keys.open(target.makeLocks(with: scanner)) != nil { target.opening = opening }
    }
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
      guard plan.container(of: unit) != nil || first.standing == .signed || unit.folder == first.file.folder
      else { return nil }
      guard isShipped ? first.standing != .possible : first.standing == .signed || !plan.isCache(unit),
        let source = try? scanner.reader.open(folder: unit.folder, file: unit.file).source,
        let head = try? source.read(at: 0, upTo: 16), !FileType.isMedia(head)
      else { return nil }
      guard isSetting || isShipped || source.size <= largest else {
        isPastLimit = true
        return nil
      }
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
    scanner.walker.observer = .values { [self] value, _ in attempt(value, isLikely: true) { .keychain } }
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
      guard total <= limit, trials.hasTime else {
        isPastLimit = true
        return
      }
      let (isCode, isHermes) = (plan.isInBundle(file), plan.name(of: file).hasSuffix("bundle"))
      scanner.walker.observer = .values { [self] value, place in
        if trials.wants(.realm) {
          let isThorough = trials.share < 0.02
          isPastLimit = isPastLimit || !isThorough
          KeyCandidates.forRealm(from: value, isThorough: isThorough) {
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
    let words = Lexicon.split(name ?? "")
    let isNamed = words.has(.vector) || words.ends(with: .vectorEnding)
    guard trials.key.vectors.count < Self.mostVectors * (isNamed ? 2 : 1) else {
      isPastLimit = true
      return
    }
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
    isPastLimit = isPastLimit || texts.count > Self.mostWeakTexts
    for (key, description) in RealmWeakKeys.candidates(texts: Array(texts.prefix(Self.mostWeakTexts))) {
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
