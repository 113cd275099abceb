import ResidueEvidence
import ResidueFormats

/// Searches for the keys of one app's encrypted data, among the values that the app itself stores or ships.
///
/// For example, if a string in the preferences is the passphrase of a SQLCipher database, the search reports
/// `database.key-exposed` and scans the decrypted rows. Candidates come from the Keychain, then the app's
/// data, then its bundle, and last from a list of weak keys. No password list or PIN is tried.
final class KeySearch {
  /// A possible passphrase, kept for the slow key derivations, which run after the app's files have been
  /// read.
  private struct Passphrase {
    let likelihood: KeyLikelihood
    let order: Int
    let origin: KeyTarget.Origin
  }

  /// The most ciphertexts that one app's search takes on. Keep `docs/limits.md` in step with these
  /// limits.
  private static let mostTargets: Int = 4096
  /// The limit on the total size of large ciphertexts. Small ones do not count, so they are never crowded
  /// out.
  private static let mostCiphertextBytes: Int = 128 << 20
  private static let mostBytesRead: (ofData: Int, ofBundle: Int) = (64 << 20, 512 << 20)
  /// The largest data file that is searched for keys, by the ``KeyTarget/Confidence`` of the app's most
  /// certain ciphertext. Apps keep keys in small files. Preferences have no limit, nor has any file if a
  /// ciphertext has a known format.
  private static let largestCandidateFile: (likely: Int, possible: Int) = (128 << 10, 4096)
  private static let mostPassphrases: Int = 4096
  private static let mostVectors: Int = 256
  private static let mostRemembered: Int = 2 << 20
  private static let mostWeakTexts: Int = 2000

  let scanner: FileScanner
  let trials: KeyTrials
  /// The ciphertexts that did not fit in their file's queue or in this search's limits.
  let leftOut: [KeyTarget]
  private(set) var notes: Set<Note> = []
  private let files: [EncryptedFile]
  private var passphrases: [Bytes: Passphrase] = [:]
  private var tried: HashSet = .init()
  private var storedPasswords: Set<Bytes> = []
  /// Whether a limit kept some of the app's values from being tried as keys.
  private var isPastLimit: Bool = false

  var plan: WorkPlan { scanner.plan }
  var wasCutShort: Bool { isPastLimit || trials.wasCutShort }

  /// Prepares a search of `files`, which all belong to one app. `searches` is the number of apps in the scan
  /// that get a key search.
  init(for files: [EncryptedFile], with scanner: FileScanner, searches: Int) {
    self.scanner = scanner
    self.files = files
    var taken: [KeyTarget] = []
    var leftOut: [KeyTarget] = []
    var room: Int = Self.mostCiphertextBytes
    for target in Self.ranked(files, plan: scanner.plan) {
      let size = target.ciphertext?.size ?? 0
      let weight = size > CiphertextQueue.smallSize ? size : 0
      guard target.ciphertext?.state ?? .queued == .queued, taken.count < Self.mostTargets, weight <= room
      else {
        leftOut.append(target)
        continue
      }
      target.decryptors = target.makeDecryptors(with: scanner)
      guard !target.decryptors.isEmpty else { continue }
      taken.append(target)
      room -= weight
    }
    self.leftOut = leftOut
    trials = KeyTrials(taken.sorted { $0.confidence.rawValue < $1.confidence.rawValue }, searches: searches)
  }

  /// Returns the files' ciphertexts in order of priority: the first of every ``KeyTarget/group``, then the
  /// second of every group, and so on, so that one large column cannot crowd out the rest. In each round, the
  /// most certain come first.
  private static func ranked(_ files: [EncryptedFile], plan: WorkPlan) -> [KeyTarget] {
    var turns: [String: Int] = [:]
    let targets = files.flatMap { file in
      let template = LocationTemplate.of(plan.path(of: file.file))
      let isInCache = plan.isCache(file.file)
      return file.ciphertexts.map {
        KeyTarget($0, in: file.file, pathTemplate: template, isInCache: isInCache)
      }
        + (file.mayBeStore ? [KeyTarget(store: file, plan: plan)] : [])
    }
    return targets.map { target in
      turns[target.group, default: 0] += 1
      let rank = (
        turns[target.group, default: 0], target.confidence.rawValue, target.ciphertext?.sign.rawValue ?? 0
      )
      return (target: target, rank: rank)
    }.sorted { $0.rank < $1.rank }.map(\.target)
  }

  func run() {
    guard let first = trials.targets.first else { return }
    for key in plan.realmKeys { trials.attempt(key, as: .realm, madeFrom: key, isLikely: true) { .given } }
    let candidateFiles = candidateFiles(of: first)
    for file in files {
      for ciphertext in file.ciphertexts {
        ciphertext.bytes.map { keep(vector: $0, named: ciphertext.keyPath.last?.text) }
      }
    }
    tryKeychain(of: first)
    tryWeakRealmKeys(from: plan.detector.canaries.map { Bytes(utf8: $0.value) }, withPairs: true)
    trials.beginStage()
    tryValues(in: candidateFiles.filter { !plan.isInBundle($0.id) }, upTo: Self.mostBytesRead.ofData)
    // A key may be stored beside its ciphertext, in a file too large to read again. A random key looks like a
    // short ciphertext, so try those as keys too.
    for file in files {
      for ciphertext in file.ciphertexts where ciphertext.bytes?.count ?? .max <= 32 {
        consider(ciphertext.bytes ?? Bytes(), isCode: false) { (file.file, ciphertext.keyPath) }
      }
    }
    trials.beginStage()
    if first.confidence != .possible {
      tryValues(in: candidateFiles.filter { plan.isInBundle($0.id) }, upTo: Self.mostBytesRead.ofBundle)
    }
    trySlowDerivations()
    trials.beginStage()
    // Trying all 800 trivial keys on every digest would take most of the search's time.
    trials.narrowToProbes()
    tryWeakKeys()
    tryFoundKeysOnLeftOut()
  }

  /// Tries each found key on the ``leftOut`` ciphertexts of the same ``KeyTarget/group``. For example, the
  /// search takes only 4,096 of 5,000 similar files, but their key opens the rest too.
  private func tryFoundKeysOnLeftOut() {
    let foundKeys = Dictionary(
      trials.targets.compactMap { target in target.foundKey.map { (target.group, $0) } }
    ) {
      first, _ in first
    }
    for target in leftOut {
      guard let foundKey = foundKeys[target.group] else { continue }
      let keys = FileKeys(keys: [foundKey.key], vectors: trials.key.candidateIVs)
      if keys.open(target.makeDecryptors(with: scanner)) != nil { target.foundKey = foundKey }
    }
  }

  /// Returns the files to search for keys, from the app's data, bundle, app groups and plug-ins. Preferences
  /// come first, and then the smallest files. `first` is the most certain ciphertext: the higher its
  /// confidence, the more files qualify.
  private func candidateFiles(of first: KeyTarget) -> [(id: FileID, size: Int)] {
    let selected = plan.owningApp(of: first.file).flatMap { try? plan.evidence.select(apps: [$0]).containers }
    let family = Set((selected ?? []).map(Optional.some) + files.map { plan.container(of: $0.file) })
    let largest =
      first.confidence == .knownFormat
      ? .max
      : first.confidence == .likely ? Self.largestCandidateFile.likely : Self.largestCandidateFile.possible
    return family.flatMap { plan.unitsByContainer[$0] ?? [] }.compactMap { unit -> (Int, Int, FileID)? in
      let isSetting = plan.isPreferences(unit)
      let isShipped = plan.isInBundle(unit)
      // Outside a container, files in different folders need not belong to the same app.
      guard
        plan.container(of: unit) != nil || first.confidence == .knownFormat
          || unit.folder == first.file.folder
      else { return nil }
      guard
        isShipped ? first.confidence != .possible : first.confidence == .knownFormat || !plan.isCache(unit),
        let source = try? scanner.reader.contents(ofFile: unit),
        let head = try? source.read(at: 0, upTo: 16), !FileType.isMedia(head)
      else { return nil }
      guard isSetting || isShipped || source.size <= largest else {
        isPastLimit = true
        return nil
      }
      if isShipped, (try? MachO(source))?.isEncrypted == true {
        notes.insert(
          "An executable is still encrypted by the App Store, so it could not be searched for keys. Scan a decrypted or development build."
        )
      }
      return (isSetting ? 0 : 1, source.size, unit)
    }.sorted { $0 < $1 }.map { ($2, $1) }
  }

  private func tryKeychain(of first: KeyTarget) {
    let secrets = plan.keychain.keys(for: plan.owningApp(of: first.file))
    // Walk each secret, since it may be a document with the key inside.
    scanner.walker.observer = .values { [self] value, _ in attempt(value, isLikely: true) { .keychain } }
    defer { scanner.walker.observer = nil }
    for secret in secrets {
      scanner.walker.begin(size: secret.count)
      _ = scanner.walker.searchFields(of: Record(fields: [Field("", bytes: secret)]))
    }
    let spelled = secrets.filter { KeyLikelihood.lengths.contains($0.count) }.flatMap(KeyCandidates.spellings)
    for value in spelled { attempt(value, isLikely: true) { .keychain } }
    trials.attemptSlowDecryptors(with: spelled.map { ($0, .keychain) })
  }

  /// Tries each value in the files as a key, and stops before their total size exceeds `limit` bytes.
  private func tryValues(in candidateFiles: [(id: FileID, size: Int)], upTo limit: Int) {
    var total = 0
    defer { scanner.walker.observer = nil }
    for (file, size) in candidateFiles where !trials.isDone {
      total += size
      guard total <= limit, trials.hasTime else {
        isPastLimit = true
        return
      }
      let isCode = plan.isInBundle(file)
      let isHermes = plan.name(of: file).hasSuffix("bundle")
      scanner.walker.observer = .values { [self] value, keyPath in
        if trials.wants(.realm) {
          let isThorough = trials.budgetUsed < 0.02
          isPastLimit = isPastLimit || !isThorough
          KeyCandidates.forRealm(from: value, isThorough: isThorough) {
            trials.attempt($0, as: .realm, madeFrom: $0, isLikely: true) { .exposed(file, keyPath()) }
          }
        }
        guard
          value.count > KeyLikelihood.lengths.upperBound || isCode && (value.holds("\"") || value.holds("'"))
        else {
          return consider(value, isCode: isCode) { (file, keyPath()) }
        }
        if isCode || PlainText.isText(value.slice(upTo: 256)) {
          KeyCandidates.literals(in: value) { consider($0, isCode: true) { (file, keyPath()) } }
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
        keep(passphrase: match.value, .namedAsSecret, from: .exposed(file, match.keyPath))
      }
    }
  }

  /// Tries a stored value as a key, unless it was seen before, and keeps it if it could be an IV or a
  /// passphrase.
  private func consider(
    _ stored: Bytes, isCode: Bool, location: () -> (file: FileID, keyPath: [LocationStep])
  ) {
    guard KeyLikelihood.lengths.contains(stored.count),
      tried.count < Self.mostRemembered
        ? tried.insert(stored.quickHash()) : !tried.contains(stored.quickHash())
    else { return }
    // A file that contains only a key may end with a line break.
    let value = stored.hasSuffix("\n") && stored.trimmed.isPrintableUTF8 ? stored.trimmed : stored
    func origin() -> KeyTarget.Origin { .exposed(location().file, location().keyPath) }
    let name = isCode ? nil : location().keyPath.last?.text ?? plan.name(of: location().file)
    var likelihood = KeyLikelihood(of: value, named: name)
    if trials.targets.prefix(64).contains(where: { $0.foundKey?.secret == value }) {
      likelihood = .namedForDatabase
    }
    if likelihood < .oneWord { keep(vector: value, named: name) }
    attempt(value, isLikely: !isCode && likelihood <= .random, origin: origin)
    if likelihood < .unlikely, value.isPrintableUTF8 || likelihood < .random,
      passphrases.count < Self.mostPassphrases
        || likelihood <= .random && passphrases.count < Self.mostPassphrases * 8
    {
      keep(passphrase: value, likelihood, from: origin())
    }
  }

  /// Tries a value on the fast ciphers: as a Realm key, as each AES key derivable from it, and as a
  /// passphrase.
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

  private func keep(passphrase: Bytes, _ likelihood: KeyLikelihood, from origin: KeyTarget.Origin) {
    guard passphrases[passphrase].map({ likelihood < $0.likelihood }) ?? true else { return }
    passphrases[passphrase.detached] = Passphrase(
      likelihood: likelihood, order: passphrases[passphrase]?.order ?? passphrases.count, origin: origin)
  }

  /// Keeps a 16-byte value as a possible initialisation vector. Values that are named like an IV go first.
  private func keep(vector: Bytes, named name: String?) {
    guard vector.count == 16, !trials.key.candidateIVs.contains(vector) else { return }
    let words = Lexicon.split(name ?? "")
    let isNamed = words.has(.vector) || words.ends(with: .vectorEnding)
    guard trials.key.candidateIVs.count < Self.mostVectors * (isNamed ? 2 : 1) else {
      isPastLimit = true
      return
    }
    trials.key.candidateIVs.insert(vector.detached, at: isNamed ? 0 : trials.key.candidateIVs.count)
  }

  /// Tries the kept passphrases on the ciphers with a slow key derivation, likeliest first.
  private func trySlowDerivations() {
    guard trials.hasSlowDecryptors else { return }
    let ranked = passphrases.sorted {
      ($0.value.likelihood, $0.value.order) < ($1.value.likelihood, $1.value.order)
    }
    trials.attemptSlowDecryptors(with: ranked.map { ($0.key, $0.value.origin) })
  }

  private func tryWeakKeys() {
    tryWeakRealmKeys(from: storedPasswords.sorted { $0.lexicographicallyPrecedes($1) }, withPairs: false)
    let example = KeyTarget.Origin.weak("from a library's example")
    for value in KeyCandidates.examples { attempt(value, isLikely: true) { example } }
    for (key, description) in KeyCandidates.trivial {
      trials.attempt(key, as: .aes, madeFrom: key, isLikely: key.isAllZero) { .weak(description) }
    }
    trials.attemptSlowDecryptors(with: KeyCandidates.examples.map { ($0, example) }, costing: 100_000_000)
  }

  /// Tries the weak Realm keys, including those derived from `texts`. `withPairs` adds every key that repeats
  /// two bytes.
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
