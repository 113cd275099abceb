import ResidueModel

/// Works out the id and kind of a container from the most reliable indicator that it has.
///
/// The indicators are, in order: the name of a backup domain or of a forensic tool's folder of shared files,
/// the metadata plist, `AppDataInfo.plist`, the bundle's `Info.plist`, a list of installed apps, and the
/// names inside `Library`. With none of these, the container goes by its folder name and counts as
/// unidentified.
struct ContainerNaming {
  /// Container kinds by the `MCMMetadataContentClass` value in a metadata plist.
  private static let contentClasses: [Int: Container.Kind] = [
    1: .bundle, 2: .app, 4: .plugin, 7: .group, 13: .group,
  ]
  /// Id prefixes of third-party SDKs. A name such as `Library/Caches/io.sentry` appears in every app that
  /// uses the SDK, so it does not identify the container.
  private static let libraryPrefixes: [String] = [
    "com.adjust.", "com.amplitude.", "com.appsflyer.", "com.braze.", "com.bugsnag.", "com.crashlytics",
    "com.facebook.sdk", "com.firebase.", "com.google.firebase", "com.google.gmp", "com.google.iid",
    "com.google.uid", "com.hackemist.", "com.mixpanel.", "com.onesignal.", "com.onevcat.",
    "com.plausiblelabs.", "com.revenuecat.", "com.segment.", "com.urbanairship.", "io.branch.", "io.fabric.",
    "io.sentry", "org.alamofire.",
  ]

  let root: ContainerFinder.Root
  let tree: FolderTree

  /// Returns the container with its id and kind. Given a container's folder name, `listed` returns its id
  /// from the device's or a forensic tool's list of installed apps.
  func container(holding bundle: AppBundle?, listed: (String) -> String?) -> Container {
    if case .domain(let id) = root.indicator { return Container(id: id, kind: root.kind) }
    if case .shared(let id, let isDocuments) = root.indicator {
      return Container(
        id: id, kind: .app, isNamedOnlyByVendor: true,
        sharedDocuments: isDocuments ? tree.path(of: root.node) : nil)
    }
    let metadata = tree.plist(ContainerFinder.metadataName, in: root.node)
    var kind = metadata?["MCMMetadataContentClass"]?.int.flatMap { Self.contentClasses[$0] } ?? root.kind
    let declaredID =
      metadata?["MCMMetadataIdentifier"]?.identifier ?? packageInfo?["CFBundleIdentifier"]?.identifier
      ?? bundle?.id
    let guess = declaredID ?? idFromContents()
    let id = declaredID ?? listed(folderName) ?? guess
    if kind == .app, id?.hasPrefix("group.") == true { kind = .group }
    return Container(
      id: id ?? folderName, kind: kind, isIdentified: id != nil,
      hasDamagedMetadata: id == nil && tree.has(file: ContainerFinder.metadataName, in: root.node),
      foldersAbove: id == nil ? tree.path(of: root.node).pathSegments : [],
      isNamedOnlyByDevice: id != nil && guess == nil)
  }

  /// Whether the container is the `AppData` folder of an `.xcappdata` package.
  private var isPackaged: Bool { tree[root.node].name == "AppData" }

  private var packageInfo: Value? {
    tree.plist("AppDataInfo.plist", in: isPackaged ? tree[root.node].parent : nil)
  }

  private var folderName: String { tree.name(above: root.node, by: isPackaged ? 1 : 0) }

  /// Guesses the app's id from paths such as `Library/Caches/com.example.bank`, each of which is a weighted
  /// vote. Names that iOS chooses, as for snapshots and saved state, weigh more than those that any code can
  /// choose.
  private func idFromContents() -> String? {
    guard let library = tree.node("Library", from: root.node) else { return nil }
    var votes: [String: Int] = [:]
    func vote(_ weight: Int, for names: [String]) {
      for name in Set(names) where Self.couldBeAnApp(name) { votes[name, default: 0] += weight }
    }
    func folders(in node: Int?) -> [String] { tree.children(of: node).map { tree[$0].name } }
    let snapshots = [["SplashBoard", "Snapshots"], ["Caches", "Snapshots"]]
      .flatMap { folders(in: tree.node($0[0], $0[1], from: library)) }
    vote(16, for: snapshots.map(Self.id(inSnapshotFolder:)))
    let states = folders(in: tree.node("Saved Application State", from: library))
    vote(16, for: states.compactMap { $0.removing(suffix: ".savedState") })
    let caches = tree.children(of: tree.node("Caches", from: library))
    let urlCaches = caches.filter { tree.has(file: "Cache.db", in: $0) }.map { tree[$0].name }
    let storages = folders(in: tree.node("HTTPStorages", from: library))
    let preferences = (tree.node("Preferences", from: library).map { tree[$0].files } ?? [])
      .compactMap { $0.name.removing(suffix: ".plist") }
    // Apple's frameworks leave their names in every container, so `com.apple.` names get the lowest weight.
    let isThirdParty = { (name: String) in !name.hasPrefix("com.apple.") }
    vote(1, for: urlCaches + storages)
    vote(6, for: (urlCaches + storages).filter(isThirdParty))
    vote(3, for: preferences.filter { isThirdParty($0) && $0.hasPrefix("group.") == (root.kind == .group) })
    vote(2, for: preferences.filter { $0.hasPrefix("group.") })
    vote(2, for: caches.map { tree[$0].name }.filter { isThirdParty($0) && votes[$0] != nil })
    let best = votes.filter { $0.value == votes.values.max() }.keys.sorted()
    if best.contains(folderName) { return folderName }
    // In a tie, an id wins if all the others start with it, as `com.example.bank.settings` starts with
    // `com.example.bank`. Any other tie gives no id.
    return best.first.flatMap { first in
      best.dropFirst().allSatisfy { $0.hasPrefix(first + ".") } ? first : nil
    }
  }

  /// Extracts the app id from a snapshot folder named `ID`, `ID - {DEFAULT GROUP}`, `sceneID:ID-default` or
  /// `sceneID:ID-UUID`.
  private static func id(inSnapshotFolder name: String) -> String {
    guard name.hasPrefix("sceneID") else { return String(name.prefix { $0 != " " }) }
    let scene = String(name.dropFirst("sceneID:".count))
    return scene.removing(suffix: "-default")
      ?? (String(scene.suffix(36)).isUUID ? String(scene.dropLast(37)) : "")
  }

  /// Returns whether `name` has the form of a bundle id and does not belong to a known SDK.
  static func couldBeAnApp(_ name: String) -> Bool {
    name.utf8.first?.isAlphanumeric == true && name.contains(".")
      && name.utf8.allSatisfy { $0.isAlphanumeric || $0.is(".") || $0.is("-") }
      && !libraryPrefixes.contains(where: name.hasPrefix)
  }
}

extension Value {
  /// The value as a string of 1 to 255 bytes, which is short enough to report as an id, a name or a version.
  /// Nil for any other value.
  var identifier: String? { string.flatMap { (1...255).contains($0.utf8.count) ? $0 : nil } }
}
