import ResidueFormats
import ResidueModel

/// The names by which the system's own stores refer to an app.
extension Evidence {
  /// `selected` are the apps whose executables are worth opening for their UUID.
  package func appDirectory(selected: Set<String>) -> AppDirectory {
    var directory = AppDirectory()
    directory.ids = Set(containers.filter(\.isIdentified).map(\.id))
    for id in directory.ids {
      directory.idsByHash[Bytes(utf8: HashFunction.sha1.hash(Bytes(utf8: id)).hex.uppercased())] = id
    }
    for (name, twins) in Dictionary(grouping: bundles, by: \.folderName) {
      if Set(twins.map(\.id)).count == 1 { directory.idsByBundle[Bytes(utf8: name)] = twins[0].id }
      for bundle in twins { directory.idsByBundle[Bytes(utf8: "\(bundle.parentName)/\(name)")] = bundle.id }
    }
    let reader = store.makeReader()
    for bundle in bundles where selected.contains(bundle.id) {
      // An executable that cannot be read is a gap when it is scanned.
      let uuid = bundle.executable.flatMap { try? MachO(reader.open($0).source).uuid }
      if let uuid { directory.idsByExecutable[uuid.detached] = bundle.id }
    }
    return directory
  }

  /// The app that each of these Keychain access groups belongs to. The groups have lost their team id.
  ///
  /// A group that several apps share goes to one of `preferred`.
  package func owners(ofAccessGroups groups: Set<String>, preferred: Set<String>) -> [String: String] {
    let families = Dictionary(
      containers.filter(\.isIdentified).map { ($0.id, $0.owner ?? $0.id) }, uniquingKeysWith: min)
    var owners: [String: String] = [:]
    for group in groups {
      owners[group] = ([group] + Ownership.stems(of: group)).lazy.compactMap { families[$0] }.first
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
