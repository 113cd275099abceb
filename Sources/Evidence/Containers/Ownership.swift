/// Assigns app groups and plug-ins to their app, and gives each app the name and version from its bundle.
///
/// A group belongs to an app whose entitlements list it, or else to the app that it is named after:
/// `group.com.example.bank.shared` belongs to `com.example.bank`.
struct Ownership {
  /// The limit on the total size of executables that are read on a guess, when the bundle's id shares no word
  /// with a group that needs an owner. Entitlements are at the end of an executable, so reading them from an
  /// archive decompresses the whole file.
  private static let maxSpeculativeBytes: Int = 256 << 20
  private static let commonWords: Set<String> = ["com", "group", "org", "net", "app", "ios", "apple"]

  let bundles: [AppBundle]
  /// The ids of the apps that use each group, if a forensic tool recorded them.
  let listedUsers: [String: [String]]
  let reader: any FileStoreReader

  func assignOwners(_ containers: [Container]) -> [Container] {
    let apps = Set(containers.filter { $0.isIdentified && ($0.kind == .app || $0.kind == .bundle) }.map(\.id))
    let bundlesByID = Dictionary(bundles.map { ($0.id, $0) }) { first, _ in first }
    let entitled = entitledOwners(of: containers.filter { $0.kind == .group && !$0.belongsToApple }.map(\.id))
    return containers.map { container in
      var container = container
      if container.kind == .app || container.kind == .bundle {
        container.name = bundlesByID[container.id]?.name
        container.version = bundlesByID[container.id]?.version
        container.sharesFiles = bundlesByID[container.id]?.sharesFiles == true
      } else {
        let byID = Self.idPrefixes(of: container.id).first(where: apps.contains)
        let claimants = entitled[container.id] ?? listedUsers[container.id] ?? []
        container.owner = claimants.first { $0 == byID } ?? claimants.min() ?? byID
      }
      return container
    }
  }

  /// Returns the app ids that a container could be named after, longest first. For `group.com.example.bank`
  /// these are `com.example.bank`, `com.example` and `com`.
  static func idPrefixes(of id: String) -> [String] {
    let words = (id.removing(prefix: "group.") ?? id).split(separator: ".")
    return words.indices.reversed().map { words[...$0].joined(separator: ".") }
  }

  /// Returns the parts of an id that could identify a vendor or app: `example` and `bank` in
  /// `com.example.bank`.
  static func distinctiveWords(in id: String) -> Set<String> {
    Set(id.lowercased().split(separator: ".").map(String.init).filter { $0.count > 2 }).subtracting(
      commonWords)
  }

  /// Returns the ids of the apps whose entitlements list each app group. Returns nothing if each of `groups`
  /// is named after a bundle, as `group.com.example.bank` is, since the names then give the owners.
  private func entitledOwners(of groups: [String]) -> [String: [String]] {
    let ids = Set(bundles.map(\.id))
    let unclaimed = groups.filter { !Self.idPrefixes(of: $0).contains(where: ids.contains) }
    guard !unclaimed.isEmpty else { return [:] }
    let words = Set(unclaimed.flatMap(Self.distinctiveWords))
    var budget = Self.maxSpeculativeBytes
    var owners: [String: [String]] = [:]
    for bundle in bundles.sorted(by: { $0.id < $1.id }) where !bundle.id.hasPrefix("com.apple.") {
      if words.isDisjoint(with: Self.distinctiveWords(in: bundle.id)) {
        guard budget > 0 else { continue }
        budget -= bundle.executable.flatMap { try? reader.open($0).source.size } ?? 0
      }
      for group in bundle.entitlements(reader: reader)?.appGroups ?? [] {
        owners[group, default: []].append(bundle.id)
      }
    }
    return owners
  }
}
