import ResidueFormats
import ResidueModel

/// Maps the names that iOS's own stores use for an app back to the app's id.
extension Evidence {
  /// Builds an ``AppDirectory``, which finds an app by its id, the SHA-1 of its id, its bundle folder or its
  /// executable's UUID. Only the executables of the `selected` apps are opened to read a UUID.
  package func appDirectory(selected: Set<String>) -> AppDirectory {
    var directory = AppDirectory()
    directory.ids = Set(containers.filter(\.isIdentified).map(\.id))
    for id in directory.ids {
      directory.idsByHash[Bytes(utf8: HashFunction.sha1.hash(Bytes(utf8: id)).hex.uppercased())] = id
    }
    for (name, sameNamed) in Dictionary(grouping: bundles, by: \.folderName) {
      if Set(sameNamed.map(\.id)).count == 1 { directory.idsByBundle[Bytes(utf8: name)] = sameNamed[0].id }
      for bundle in sameNamed {
        directory.idsByBundle[Bytes(utf8: "\(bundle.parentName)/\(name)")] = bundle.id
      }
    }
    let reader = store.makeReader()
    for bundle in bundles where selected.contains(bundle.id) {
      // An unreadable executable is skipped here, and becomes a gap when the file itself is scanned.
      let uuid = bundle.executable.flatMap { try? MachO(reader.open($0).source).uuid }
      if let uuid { directory.idsByExecutable[uuid.detached] = bundle.id }
    }
    return directory
  }

  /// Returns the id of the app that owns each Keychain access group. `groups` are given without their team id
  /// prefix. A group that several apps share is assigned to an app in `preferred` if possible.
  package func owners(ofAccessGroups groups: Set<String>, preferred: Set<String>) -> [String: String] {
    let families = Dictionary(
      containers.filter(\.isIdentified).map { ($0.id, $0.owner ?? $0.id) }, uniquingKeysWith: min)
    var owners: [String: String] = [:]
    for group in groups {
      owners[group] = ([group] + Ownership.idPrefixes(of: group)).lazy.compactMap { families[$0] }.first
    }
    let words = Set(groups.filter { owners[$0] == nil }.flatMap(Ownership.distinctiveWords))
    let reader = store.makeReader()
    for bundle in bundles.sorted(by: { $0.id < $1.id }) where !groups.isEmpty {
      let isPreferred = preferred.contains(bundle.id)
      guard isPreferred || !words.isDisjoint(with: Ownership.distinctiveWords(in: bundle.id)) else {
        continue
      }
      let entitlements = bundle.entitlements(reader: reader)
      let entitled = (entitlements?.keychainGroups ?? []).map { KeychainItem.split(accessGroup: $0).name }
      for group in entitled + (entitlements?.appGroups ?? []) where groups.contains(group) {
        if owners[group].map({ isPreferred && !preferred.contains($0) }) ?? true { owners[group] = bundle.id }
      }
    }
    return owners
  }
}
