import ResidueEvidence
import ResidueFormats

/// The Keychain items of the selected apps.
///
/// The Keychain is read before the files, so that the files can be searched for copies of its secrets, and
/// the secrets can be tried as encryption keys.
struct KeychainAudit: Sendable {
  /// A Keychain item, with the app that it belongs to and what was found in it.
  struct Entry: Sendable {
    let item: KeychainItem
    /// The index in ``KeychainAudit/files`` of the Keychain that the item is in.
    let file: Int
    /// The id of the item's app. Nil for one of iOS's access groups whose name is not a bundle id.
    let app: String?
    /// Whether the app has a container in the evidence.
    let isInstalled: Bool
    /// The indices of the canaries found in the item's secret, and in its account or service.
    var canaries: (secret: Set<Int>, elsewhere: Set<Int>) = ([], [])
    /// The item's secret and the tokens inside it, if they are distinctive enough that a copy in a file
    /// cannot be a coincidence.
    var distinctiveSecrets: [Bytes] = []

    var allCanaries: Set<Int> { canaries.secret.union(canaries.elsewhere) }

    /// Whether this is one of iOS's own items, of which there are thousands that no app developer can change.
    var isSystemOwned: Bool { !isInstalled && KeychainItem.split(accessGroup: item.accessGroup).team == nil }

    /// Returns whether the app with the id `family` could read the item. An item whose access group belongs
    /// to no installed app could be any app's.
    func mayBelong(to family: String?) -> Bool { !isInstalled || family == nil || family == app }
  }

  /// The length from which any secret is searched for in files. A shorter one must look like a password.
  private static let shortestSecret: Int = 16

  let files: [KeychainFile]
  private(set) var entries: [Entry] = []
  /// The access groups that have the same developer team as a selected app, but were left out because nothing
  /// ties them to an installed app.
  private(set) var groupsLeftOut: [String] = []
  /// The values to search the files for: first the canaries, each with the items that contain it, and then
  /// the distinctive secrets.
  private(set) var known: [KnownValue]

  init(_ evidence: Evidence, exports: [String], scope: ScanScope, detector: Detector) throws(UsageError) {
    let found = KeychainFile.all(in: evidence)
    let given = try exports.map(KeychainFile.init(exportAt:))
    files = found + given.filter { !found.contains(where: $0.isCopy) }
    known = detector.known
    guard !files.isEmpty else { return }
    let groups = Set(files.flatMap(\.items).map { KeychainItem.split(accessGroup: $0.accessGroup).name })
    let owners = evidence.owners(ofAccessGroups: groups, preferred: scope.ids)
    let all = Self.withoutSealedDuplicates(files).map { file, item in
      let group = KeychainItem.split(accessGroup: item.accessGroup).name
      return Entry(
        item: item, file: file, app: owners[group] ?? AppDirectory.bundleID(Bytes(utf8: group)),
        isInstalled: owners[group] != nil)
    }
    func team(of entry: Entry) -> String? { KeychainItem.split(accessGroup: entry.item.accessGroup).team }
    let teams = Set(all.filter { scope.includes(app: $0.app) }.compactMap(team))
    entries = all.filter { scope.includes(app: $0.app) }
    let others = all.filter {
      !$0.isInstalled && !scope.includes(app: $0.app) && team(of: $0).map(teams.contains) == true
    }
    groupsLeftOut = Set(others.compactMap(\.app)).sorted()
    let walker = Walker(detector)
    var secrets: [Bytes: [KnownValue.Origin]] = [:]
    for index in entries.indices where !entries[index].isSystemOwned {
      Self.inspect(&entries[index], with: walker, rules: detector.rules)
      let entry = entries[index]
      let origin = KnownValue.Origin.keychain(item: entry.name, app: entry.isInstalled ? entry.app : nil)
      for secret in entry.distinctiveSecrets { secrets[secret, default: []].append(origin) }
      for canary in entry.canaries.secret { known[canary].origins.append(origin) }
    }
    known += secrets.sorted { $0.key.lexicographicallyPrecedes($1.key) }.map {
      KnownValue($0.key, from: $0.value)
    }
  }

  /// Returns the secrets that the app with the id `family` could use as encryption keys. Items of an
  /// installed app come before those whose owner is unknown.
  func keys(for family: String?) -> [Bytes] {
    let usable = entries.filter { !$0.isSystemOwned && !$0.item.isPublic && $0.mayBelong(to: family) }
    return (usable.filter(\.isInstalled) + usable.filter { !$0.isInstalled }).compactMap(\.item.secret)
  }

  /// Returns all items, except each undecryptable item in a phone's database for which an export has a
  /// readable copy. Copies are paired by access group and accessibility class.
  private static func withoutSealedDuplicates(_ files: [KeychainFile]) -> [(file: Int, item: KeychainItem)] {
    func key(_ item: KeychainItem) -> [String?] { [item.accessGroup, item.accessibility?.name] }
    var readableCounts = Dictionary(
      files.filter { $0.form != .database }.flatMap(\.items).map { (key($0), 1) }, uniquingKeysWith: +)
    return files.indices.flatMap { file in
      files[file].items.compactMap { item in
        guard files[file].form == .database, item.secret == nil, readableCounts[key(item), default: 0] > 0
        else {
          return (file, item)
        }
        readableCounts[key(item)]? -= 1
        return nil
      }
    }
  }

  /// Records which canaries and tokens an item contains. They are not findings, since the Keychain is the
  /// right place for secrets.
  private static func inspect(_ entry: inout Entry, with walker: Walker, rules: [Rule]) {
    func matches(in bytes: Bytes) -> [Match] {
      walker.begin(size: bytes.count)
      return walker.searchFields(of: Record(fields: [Field("", bytes: bytes)]))
    }
    entry.canaries.elsewhere = Set(
      [entry.item.account, entry.item.service].flatMap(matches).compactMap(\.canary))
    guard let secret = entry.item.secret, !entry.item.isPublic else { return }
    let found = matches(in: secret)
    entry.canaries.secret = Set(found.compactMap(\.canary))
    let tokens = found.filter {
      $0.canary == nil && rules[$0.rule].severity >= .medium && !rules[$0.rule].has(.isColumn)
    }
    let isCanary = found.contains { $0.canary != nil && $0.value == secret }
    entry.distinctiveSecrets = ((isCanary ? [] : [secret]) + tokens.map(\.value)).filter { value in
      (value.count >= shortestSecret || isPassword(value, of: entry.item)) && !LocationTemplate.isUUID(value)
        && Set(value).count > 2
        && Bytes(utf8: entry.item.accessGroup).find(value) == nil
    }
  }

  /// Returns whether a short secret looks like a password. Apps also keep names, flags and dates in the
  /// Keychain, and those legitimately appear in files.
  private static func isPassword(_ value: Bytes, of item: KeychainItem) -> Bool {
    guard value.count >= 8, value != item.account, PlainText.isText(value),
      !(value.holds("@") && value.holds("."))
    else { return false }
    let hasPasswordName = [item.service, item.account].contains { Lexicon.split($0).has(.password) }
    let hasSymbol = value.contains(where: "!@#$%^&*?".utf8.contains)
    return value.contains(where: \.isLetter)
      && (hasSymbol
        || value.contains(where: \.isDigit)
          && (hasPasswordName || value.contains(where: \.isUpper) && value.contains(where: \.isLower)))
  }
}
