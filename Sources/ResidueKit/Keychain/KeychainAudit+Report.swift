import ResidueEssentials
import ResidueFormats

/// Turns the Keychain's items into a report's matches, artifacts and notes.
extension KeychainAudit {
  /// Returns the Keychain rules' matches, with one entry for each Keychain file. In a logout's scan, the only
  /// check is whether an item survived the logout.
  func matches(by detector: Detector, known: ReferenceValues) -> [FileMatches] {
    let empty = files.map {
      FileMatches(path: $0.path, container: nil, carver: StoreKind.keychain.id, matches: [])
    }
    return entries.reduce(into: empty) { found, entry in
      let item = entry.item
      // A key in the Secure Enclave cannot leave the device, whatever its accessibility class says.
      let checks: [(rule: RuleID, applies: Bool)] =
        known.isLogout
        ? [(.survivingItem, known.survives(entry))]
        : [
          (.keychainItem, true),
          (
            .migratingItem,
            !item.isInSecureEnclave && (item.syncs || item.accessibility?.staysOnDevice == false)
          ),
          (.alwaysAccessibleItem, !item.isInSecureEnclave && item.accessibility?.isAlways == true),
        ]
      for check in checks where check.applies {
        guard let rule = detector.index(of: check.rule) else { continue }
        var provenance = Provenance()
        provenance.identity = [entry.name]
        provenance.owner = entry.app
        let isDoubtful = item.mayBeInSecureEnclave && !known.isLogout
        let assessment = Assessment(
          rule: rule, ceiling: entry.isSystemOwned || isDoubtful ? .low : nil,
          detail: entry.description(canaries: detector.canaries))
        found[entry.file].matches.append(
          Match(assessment, value: item.secret ?? Bytes(), label: [.key(entry.name)], provenance: provenance))
      }
    }
  }

  func artifact(for file: KeychainFile, by printer: Printer) -> ArtifactSummary {
    var artifact = ArtifactSummary(carver: StoreKind.keychain.id, app: nil, path: printer.text(file.path))
    artifact.$evidencePath = artifact.$path
    artifact.$detail = Printable(printer.text(file.kind))
    artifact.size = file.size
    artifact.records = file.items.count + file.unnamed
    artifact.status = file.damage.isEmpty ? .read : artifact.records > 0 ? .partial : .unreadable
    return artifact
  }

  var notes: [Note] {
    let sealed = entries.count { $0.item.secret == nil }
    let unnamed = files.map(\.unnamed).saturatingSum
    let notes: [(applies: Bool, note: Note)] = [
      (
        sealed > 0,
        Note(
          "Keychain items that only the device can open: \(sealed). Their accessibility class was checked, but their "
            + "secrets were not searched for in files or tried as keys.",
          hint: "To check their secrets too, pass a Keychain export with --keychain.")
      ),
      (
        unnamed > 0,
        "Keychain items that only the device can decrypt, and whose app is therefore unknown: \(unnamed)."
      ),
      (
        !groupsLeftOut.isEmpty,
        Note(
          "Keychain access groups of the same developer team that were not checked: \(groupsLeftOut.joined(separator: ", ")).",
          hint: "If the app uses one of them, pass --app a glob that matches both the app and the group.")
      ),
      (
        files.contains { $0.form == .backup },
        Note(
          "A backup's Keychain cannot prove that an item is absent: ThisDeviceOnly items cannot be read from it, no "
            + "item can be read if the backup has no password, and items that need a passcode or biometry are left out."
        )
      ),
    ]
    return notes.filter(\.applies).map(\.note)
  }
}

extension KeychainAudit.Entry {
  /// The item's name in a report: its service, with the account or the secret masked if the service contains
  /// them.
  var name: String {
    guard !item.service.isEmpty else { return "\(item.secret == nil ? "sealed" : "unnamed") \(item.kind)" }
    let service = item.service.slice(upTo: 512)
    guard PlainText.isText(service), !TextEncoding.isLatin1(service) else {
      return "\(item.kind) with a binary name"
    }
    let hidden = [item.account, item.secret ?? Bytes()].filter { $0.count >= 3 }.compactMap { value in
      service.find(value).map { $0..<$0 + value.count }
    }
    return LocationTemplate.masking(hidden, in: service) ?? service.string
  }

  /// Describes the item's protection and names the canaries in it, for a finding's detail.
  func description(canaries all: [Canary]) -> String {
    let labels = Set(allCanaries.filter(all.indices.contains).map { all[$0].label }).sorted()
    let parts: [String?] = [
      item.accessibility?.name ?? "unknown class",
      item.accessControl.isEmpty ? nil : "needs \(item.accessControl.joined(separator: ", "))",
      item.syncs ? "syncs through iCloud" : nil, item.isInSecureEnclave ? "in the Secure Enclave" : nil,
      item.mayBeInSecureEnclave ? "exported without its bytes, so it may be in the Secure Enclave" : nil,
      labels.isEmpty ? nil : "holds the canary “\(labels.joined(separator: "”, “"))”",
    ]
    return parts.compactMap(\.self).joined(separator: "; ")
  }

  /// Returns the item as a record for `extract`. The service, account and secret are included only if
  /// `revealing`.
  func record(revealing: Bool) -> Record {
    var fields = [Field("kind", text: item.kind), Field("protection", text: description(canaries: []))]
    if revealing {
      fields += [Field("service", bytes: item.service), Field("account", bytes: item.account)]
      fields += item.secret.map { [Field("secret", bytes: $0)] } ?? []
    }
    return Record(identity: [revealing ? name : PersonalText.masked(in: name)], fields: fields)
  }
}
