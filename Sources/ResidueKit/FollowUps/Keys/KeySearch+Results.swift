import ResidueFormats

extension KeySearch {
  /// What each file holds, where a key opened it, and else what to add about the search.
  func results() -> [FileResult] {
    var results = Dictionary(grouping: trials.targets, by: \.file).sorted { $0.key < $1.key }.compactMap(
      result)
    guard let shut = trials.targets.first(where: { $0.opening == nil && $0.standing != .possible }) else {
      return results
    }
    let limit = "The search for keys reached a limit, so not every key was tried on every ciphertext."
    results.append(
      FileResult(
        file: shut.file,
        notes: notes.sorted() + (wasCutShort || trials.hasMoreGroupsThanProbes ? [limit] : [])))
    return results
  }

  private func result(for file: FileID, _ targets: [KeyTarget]) -> FileResult? {
    let opened = targets.filter { $0.opening != nil }
    let kept = opened.filter { if case .keychain = $0.opening?.origin { true } else { false } }
    guard opened.count == kept.count else {
      return content(
        of: file, opened: opened.filter { target in !kept.contains { $0 === target } }, kept: kept)
    }
    if let whole = kept.first(where: { $0.value == nil }) {
      let carver = whole.opening?.lock is SQLCipherLock ? StoreKind.sqlite.id : nil
      return FileResult(
        file: file, carver: carver, status: .encrypted,
        detail: "encrypted with a key that the app keeps in the Keychain, as it should", keyIn: "keychain")
    }
    guard kept.isEmpty else {
      return FileResult(file: file, keyIn: "keychain", sealedValues: kept.compactMap(\.value))
    }
    return targets.first { $0.value == nil && $0.standing == .signed }.map {
      FileResult(file: file, status: .encrypted, detail: detail(ofLocked: $0))
    }
  }

  private func content(of file: FileID, opened: [KeyTarget], kept: [KeyTarget]) -> FileResult? {
    var (keys, firsts): (FileKeys, [KeyTarget]) = (FileKeys(vectors: trials.key.vectors), [])
    for target in opened {
      guard let key = target.opening?.key, !keys.keys.contains(key) else { continue }
      keys.keys.append(key)
      firsts.append(target)
    }
    var batch = BatchResult()
    var isStore = false
    let damage = scanner.unlocking(file, with: keys) { decrypted in
      isStore = decrypted != nil
      scanner.scan(file, decrypted: decrypted, pictures: Limits.pictures, withStrays: false, into: &batch)
    }
    var result = batch.results.first ?? FileResult(file: file)
    (result.keys, result.ciphertexts, result.sealedValues) = (keys, [], kept.compactMap(\.value))
    if let damage {
      result.add(damage: [damage.description])
      result.status = .partial
    }
    if isStore, let lock = opened[0].opening?.lock, Self.rules(for: lock).exposed == .exposedKey {
      result.matches = result.matches.map { $0.with { $0.decodings.insert(Decoding(lock.format), at: 0) } }
    }
    let proofs = firsts.compactMap(match)
    if opened.contains(where: { $0.value == nil }) {
      result.detail =
        "encrypted; opened with \(proofs.isEmpty ? "the given key" : "a key that the scan found")"
    }
    if opened[0].opening?.lock is SQLCipherLock { result.carver = result.carver ?? StoreKind.sqlite.id }
    guard !proofs.isEmpty else { return result }
    result.matches += proofs
    result.backup = scanner.reader.backupReach(folder: file.folder, file: file.file)
    if !plan.reveal { result.sha256 = nil }
    return result
  }

  private static func rules(for lock: any CipherLock) -> (exposed: RuleID, weak: RuleID) {
    lock is RealmLock
      ? (.exposedRealmKey, .weakRealmKey)
      : (lock is SQLCipherLock ? .exposedDatabaseKey : .exposedKey, .weakKey)
  }

  /// It names where the key lies, and holds the key only so that the report masks it.
  private func match(for target: KeyTarget) -> Match? {
    guard let opening = target.opening else { return nil }
    let (rules, id, label, how): ((exposed: RuleID, weak: RuleID), RuleID, [Step], String)
    rules = Self.rules(for: opening.lock)
    switch opening.origin {
    case .given, .keychain: return nil
    case .weak(let description):
      (id, label, how) = (rules.weak, [.part("the key is \(description)")], "is \(description)")
    case .exposed(let holder, let keyPath):
      let container = plan.container(of: holder)
      let owner =
        container == plan.container(of: target.file)
        ? nil : container.map { plan.evidence.containers[$0].id + ": " }
      let place =
        holder == target.file
        ? "beside it"
        : plan.isInBundle(holder)
          ? "in the app's bundle"
          : plan.isPreferences(holder) ? "in the preferences" : "in another of the app's files"
      (id, label, how) = (
        rules.exposed, [.part("the key lies in \(owner ?? "")\(plan.path(of: holder))")] + keyPath,
        "lies \(place)"
      )
    }
    guard let rule = plan.detector.index(of: id) else { return nil }
    let value = opening.key.kind == .realm ? opening.secret.hex : opening.secret.textOrHex
    return Match(rule: rule, value: Bytes(utf8: value), label: label) { site in
      site.storedForm = opening.secret
      guard plan.detector.rules[rule].has(.namesItsFile) else { return }
      (site.detail, site.decodings) = (
        "\(target.value == nil ? "is" : "holds a value that is") encrypted with a key that \(how)",
        [Decoding(opening.lock.format)]
      )
    }
  }

  private func detail(ofLocked target: KeyTarget) -> String {
    let realm = target.locks.first as? RealmLock
    let remarks: [(applies: Bool, text: String)] = [
      (true, "encrypted; no candidate was its key, which does not prove that the key is safe"),
      (wasCutShort, "the search was cut short"),
      (realm?.cipher.hasPaddedKey == true, "half of the key is padding, so it is probably a short text"),
      (realm != nil && !plan.realmKeys.isEmpty, "the given key does not open it"),
    ]
    return remarks.filter(\.applies).map(\.text).joined(separator: "; ")
  }
}
