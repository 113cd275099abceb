import ResidueFormats

extension KeySearch {
  /// What each file holds where a key opened it, and otherwise what to add about the search.
  func results() -> [FileResult] {
    let groups = Dictionary(grouping: trials.targets, by: \.group).mapValues {
      $0.contains { $0.opening != nil }
    }
    let byFile = Dictionary(grouping: trials.targets + leftOut, by: \.file).sorted { $0.key < $1.key }
    return byFile.map { file, targets in
      var result = result(for: file, targets) ?? FileResult(file: file)
      // Once the file as a whole is open, its other readings are moot.
      guard !targets.contains(where: { $0.opening != nil && $0.value == nil }) else { return result }
      for target in targets where target.opening == nil && target.ciphertext?.hasSizeOfID != true {
        addLimits(of: target, wasGroupOpened: groups[target.group], to: &result)
        if target.standing != .possible { result.notes = Set(result.notes).union(notes).sorted() }
      }
      return result
    }
  }

  /// Reports what kept a target from a full search. `wasGroupOpened` is nil if none of its group was tried.
  ///
  /// It is a gap if the target was never tried, nothing stood for it, and its format or its name says that it is
  /// encrypted. Any other limit is a note, since random bytes alone are mostly digests, ids or compressed data.
  private func addLimits(of target: KeyTarget, wasGroupOpened: Bool?, to result: inout FileResult) {
    let isNamed = target.ciphertext.map { $0.sign == .name && !$0.mayBeDigest } == true
    if !target.locks.isEmpty {
      if wasCutShort { target.limits.insert(.keys) }
      // Nearly every app has a digest, and a note on each would hide the notes that matter.
      if target.standing == .possible, target.ciphertext?.mayBeDigest == true { target.limits.remove(.keys) }
    } else if target.ciphertext?.state == .representedByOthers {
      if wasGroupOpened != true { target.leaveToItsGroup() }
    } else if wasGroupOpened == nil, target.standing == .signed || isNamed {
      result.add(damage: ["the search for keys reached a limit before it came to a ciphertext in this file"])
    } else if wasGroupOpened == nil || target.ciphertext?.state == .overLimit {
      target.limits.insert(.values)
    } else {
      target.leaveToItsGroup()
    }
    result.keySearchLimits.formUnion(target.limits)
  }

  private func result(for file: FileID, _ targets: [KeyTarget]) -> FileResult? {
    let opened = targets.filter { $0.opening != nil }
    let kept = opened.filter(\.isKeptInKeychain)
    guard opened.count == kept.count else {
      var result = content(of: file, opened: opened.filter { !$0.isKeptInKeychain }, kept: kept)
      // The second reading can meet ciphertexts that the first could not, such as one inside another.
      let known = Set(targets.compactMap(\.value))
      if result.ciphertexts.contains(where: { !$0.mayBeDigest && $0.bytes.map(known.contains) == false }) {
        result.keySearchLimits.insert(.values)
      }
      return result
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
    return targets.first { $0.value == nil && $0.standing == .signed && !$0.locks.isEmpty }.map {
      FileResult(file: file, status: .encrypted, detail: detail(ofLocked: $0))
    }
  }

  private func content(of file: FileID, opened: [KeyTarget], kept: [KeyTarget]) -> FileResult {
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
    result.keys = keys
    result.sealedValues = kept.compactMap(\.value)
    if isStore { result.ciphertexts.append(Ciphertext(size: result.size, state: .opened)) }
    if let damage {
      result.add(damage: [damage.description])
      result.status = .partial
    }
    if isStore, let lock = opened[0].opening?.lock, Self.rules(for: lock).exposed == .exposedKey {
      result.matches = result.matches.map { $0.placed { $0.decodings.insert(Decoding(lock.format), at: 0) } }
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
    let namesItsFile = plan.detector.rules[rule].has(.namesItsFile)
    let detail = "\(target.value == nil ? "is" : "holds a value that is") encrypted with a key that \(how)"
    var site = Site()
    site.storedForm = opening.secret
    site.decodings = namesItsFile ? [Decoding(opening.lock.format)] : []
    return Match(
      Assessment(rule: rule, detail: namesItsFile ? detail : nil), value: Bytes(utf8: value), label: label,
      site: site)
  }

  private func detail(ofLocked target: KeyTarget) -> String {
    let realm = target.locks.first as? RealmLock
    let remarks: [(applies: Bool, text: String)] = [
      (true, "encrypted; no candidate was its key, which does not prove that the key is safe"),
      (wasCutShort || !target.limits.isEmpty, "the search was cut short"),
      (realm?.cipher.hasPaddedKey == true, "half of the key is padding, so it is probably a short text"),
      (realm != nil && !plan.realmKeys.isEmpty, "the given key does not open it"),
    ]
    return remarks.filter(\.applies).map(\.text).joined(separator: "; ")
  }
}
