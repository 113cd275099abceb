import ResidueFormats

extension KeySearch {
  /// Returns a result for each file. If a key from outside the Keychain was found, it is a new scan of the
  /// decrypted contents. Otherwise it has only the details, notes and limits to add to the file's earlier
  /// result.
  func results() -> [FileResult] {
    let groups = Dictionary(grouping: trials.targets, by: \.group).mapValues {
      $0.contains { $0.foundKey != nil }
    }
    let byFile = Dictionary(grouping: trials.targets + leftOut, by: \.file).sorted { $0.key < $1.key }
    return byFile.map { file, targets in
      var result = result(for: file, targets) ?? FileResult(file: file)
      // Once the whole file is decrypted, it does not matter which of its other ciphertexts were not tried.
      guard !targets.contains(where: { $0.foundKey != nil && $0.value == nil }) else { return result }
      for target in targets where target.foundKey == nil && target.ciphertext?.hasSizeOfID != true {
        addLimits(of: target, wasGroupOpened: groups[target.group], to: &result)
        if target.confidence != .possible { result.notes = Set(result.notes).union(notes).sorted() }
      }
      return result
    }
  }

  /// Reports the limits that kept a ciphertext from being searched fully. `wasGroupOpened` says whether a key
  /// was found for any ciphertext in its ``KeyTarget/group``, and is nil if none of them was tried.
  ///
  /// The limit is a gap if none was tried and the ciphertext's format or name says that it is encrypted. Any
  /// other limit is only a note, since most random bytes are digests, ids or compressed data.
  private func addLimits(of target: KeyTarget, wasGroupOpened: Bool?, to result: inout FileResult) {
    let isNamed = target.ciphertext.map { $0.sign == .name && !$0.mayBeDigest } == true
    if !target.decryptors.isEmpty {
      if wasCutShort { target.limits.insert(.keys) }
      // Nearly every app stores a digest, and a note about each one would bury the notes that matter.
      if target.confidence == .possible, target.ciphertext?.mayBeDigest == true {
        target.limits.remove(.keys)
      }
    } else if target.ciphertext?.state == .representedByOthers {
      if wasGroupOpened != true { target.skipInFavourOfGroup() }
    } else if wasGroupOpened == nil, target.confidence == .knownFormat || isNamed {
      result.add(damage: ["the search for keys reached a limit before it came to a ciphertext in this file"])
    } else if wasGroupOpened == nil || target.ciphertext?.state == .overLimit {
      target.limits.insert(.values)
    } else {
      target.skipInFavourOfGroup()
    }
    result.keySearchLimits.formUnion(target.limits)
  }

  /// Returns what the search learned about one file, or nil if there is nothing to add to its earlier result.
  private func result(for file: FileID, _ targets: [KeyTarget]) -> FileResult? {
    let opened = targets.filter { $0.foundKey != nil }
    let kept = opened.filter(\.isKeptInKeychain)
    guard opened.count == kept.count else {
      var result = decryptedResult(for: file, opened: opened.filter { !$0.isKeptInKeychain }, kept: kept)
      // Scanning the decrypted contents can reveal new ciphertexts, such as one nested in another. Those were
      // not tried.
      let known = Set(targets.compactMap(\.value))
      if result.ciphertexts.contains(where: { !$0.mayBeDigest && $0.bytes.map(known.contains) == false }) {
        result.keySearchLimits.insert(.values)
      }
      return result
    }
    if let whole = kept.first(where: { $0.value == nil }) {
      let carver = whole.foundKey?.decryptor is SQLCipherDecryptor ? StoreKind.sqlite.id : nil
      return FileResult(
        file: file, carver: carver, status: .encrypted,
        detail: "encrypted with a key that the app keeps in the Keychain, as it should", keyIn: "keychain")
    }
    guard kept.isEmpty else {
      return FileResult(file: file, keyIn: "keychain", sealedValues: kept.compactMap(\.value))
    }
    return targets.first { $0.value == nil && $0.confidence == .knownFormat && !$0.decryptors.isEmpty }.map {
      FileResult(file: file, status: .encrypted, detail: detail(ofLocked: $0))
    }
  }

  /// Scans a file again with the keys of the `opened` targets, and adds a match for each exposed or weak key.
  /// `kept` are the targets whose key is only in the Keychain, which stay encrypted.
  private func decryptedResult(for file: FileID, opened: [KeyTarget], kept: [KeyTarget]) -> FileResult {
    var keys = FileKeys(vectors: trials.key.candidateIVs)
    var firstForEachKey: [KeyTarget] = []
    for target in opened {
      guard let key = target.foundKey?.key, !keys.keys.contains(key) else { continue }
      keys.keys.append(key)
      firstForEachKey.append(target)
    }
    var rescanned: FileResult?
    var isStore = false
    let damage = scanner.unlocking(file, with: keys) { decrypted in
      isStore = decrypted != nil
      rescanned = scanner.rescan(file, decrypted: decrypted, pictures: Limits.pictures)
    }
    var result = rescanned ?? FileResult(file: file)
    result.keys = keys
    result.sealedValues = kept.compactMap(\.value)
    if isStore { result.ciphertexts.append(Ciphertext(size: result.size, state: .opened)) }
    if let damage {
      result.add(damage: [damage.description])
      result.status = .partial
    }
    if isStore, let decryptor = opened[0].foundKey?.decryptor,
      Self.rules(for: decryptor).exposed == .exposedKey
    {
      result.matches = result.matches.map {
        $0.updatingProvenance { $0.decodings.insert(DecodedLayer(decryptor.format), at: 0) }
      }
    }
    let keyMatches = firstForEachKey.compactMap(match)
    if opened.contains(where: { $0.value == nil }) {
      result.detail =
        "encrypted; opened with \(keyMatches.isEmpty ? "the given key" : "a key that the scan found")"
    }
    if opened[0].foundKey?.decryptor is SQLCipherDecryptor {
      result.carver = result.carver ?? StoreKind.sqlite.id
    }
    guard !keyMatches.isEmpty else { return result }
    result.matches += keyMatches
    result.backup = scanner.reader.backupReach(ofFile: file)
    if !plan.reveal { result.sha256 = nil }
    return result
  }

  private static func rules(for decryptor: any Decryptor) -> (exposed: RuleID, weak: RuleID) {
    decryptor is RealmDecryptor
      ? (.exposedRealmKey, .weakRealmKey)
      : (decryptor is SQLCipherDecryptor ? .exposedDatabaseKey : .exposedKey, .weakKey)
  }

  /// Returns the match that reports a target's exposed or weak key, or nil if the key came from the user or
  /// the Keychain. The match carries the key only so that the report masks it.
  private func match(for target: KeyTarget) -> Match? {
    guard let foundKey = target.foundKey else { return nil }
    let rules = Self.rules(for: foundKey.decryptor)
    let id: RuleID
    let label: [LocationStep]
    let how: String
    switch foundKey.origin {
    case .given, .keychain: return nil
    case .weak(let description):
      id = rules.weak
      label = [.part("the key is \(description)")]
      how = "is \(description)"
    case .exposed(let keyFile, let keyPath):
      let container = plan.container(of: keyFile)
      let owner =
        container == plan.container(of: target.file)
        ? nil : container.map { plan.evidence.containers[$0].id + ": " }
      let location =
        keyFile == target.file
        ? "beside it"
        : plan.isInBundle(keyFile)
          ? "in the app's bundle"
          : plan.isPreferences(keyFile) ? "in the preferences" : "in another of the app's files"
      id = rules.exposed
      label = [.part("the key lies in \(owner ?? "")\(plan.path(of: keyFile))")] + keyPath
      how = "lies \(location)"
    }
    guard let rule = plan.detector.index(of: id) else { return nil }
    let value = foundKey.key.kind == .realm ? foundKey.secret.hex : foundKey.secret.textOrHex
    let namesItsFile = plan.detector.rules[rule].has(.namesItsFile)
    let detail = "\(target.value == nil ? "is" : "holds a value that is") encrypted with a key that \(how)"
    var provenance = Provenance()
    provenance.storedForm = foundKey.secret
    provenance.decodings = namesItsFile ? [DecodedLayer(foundKey.decryptor.format)] : []
    return Match(
      Assessment(rule: rule, detail: namesItsFile ? detail : nil), value: Bytes(utf8: value), label: label,
      provenance: provenance)
  }

  /// Returns the artifact's detail for an encrypted store whose key was not found.
  private func detail(ofLocked target: KeyTarget) -> String {
    let realm = target.decryptors.first as? RealmDecryptor
    let remarks: [(applies: Bool, text: String)] = [
      (true, "encrypted; no candidate was its key, which does not prove that the key is safe"),
      (wasCutShort || !target.limits.isEmpty, "the search was cut short"),
      (realm?.cipher.hasPaddedKey == true, "half of the key is padding, so it is probably a short text"),
      (realm != nil && !plan.realmKeys.isEmpty, "the given key does not open it"),
    ]
    return remarks.filter(\.applies).map(\.text).joined(separator: "; ")
  }
}
