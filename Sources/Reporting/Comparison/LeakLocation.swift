import ResidueDetection
import ResidueModel
import ResiduePlatform

/// The most precise location of a leak that a report records: a key, column, request, event or log statement.
///
/// ``MoveDetector`` compares each location that has appeared with those that have vanished. For example, the
/// preference `account_holder` may be the renamed `lastSignedIn`, because both are in the same file.
struct LeakLocation {
  /// The kinds of store whose content and protection the app controls. A leak that turns up in another kind
  /// of store counts as moved only if that kind is one of these: preferences to SQLite, but not to a log.
  private static let ownStores: Set<String> = Set(
    [StoreKind.file, .preferences, .propertyList, .sqlite, .realm, .keyValue].map(\.id))

  private static let genericKeys: Set<String> = [
    "value", "values", "data", "text", "content", "string", "items",
  ]

  let finding: Finding
  let occurrence: Occurrence
  let file: DiffSide.LocationKey
  /// Whether the file's path has the word "log" or "cache" in it, regardless of the file's format.
  let pathMentions: (log: Bool, cache: Bool)
  /// For a location of the old report, the file's path in the new build if it was renamed. Otherwise nil.
  private var newFileName: String?
  /// The last key of the key path, in lower case and without separators. Nil if there is none, or if it is
  /// only an id or a mask.
  private let key: String?
  /// The host, without its port, of the request, cookie or web storage that holds the value.
  private let host: String?
  /// The request's path without ids and the API version. Nil if the value is not in a request.
  private let route: String?
  /// The source file that a log statement names, such as `Login.swift`. Nil for any other location.
  private let sourceFile: String?

  init(_ occurrence: Occurrence, of finding: Finding, in side: DiffSide, references: SourceReference) {
    self.finding = finding
    self.occurrence = occurrence
    file = side.locationKey(occurrence.path, in: finding.app)
    let words = file.name.split(separator: "/").flatMap { Lexicon.split(String($0)) }
    pathMentions = (
      words.contains("log") || words.contains("logs"), words.contains("cache") || words.contains("caches")
    )
    key = Self.key(of: occurrence)
    let steps = occurrence.structuredLocation.steps
    let url = steps.first { $0.hostOfURL != nil }
    host = (occurrence.structuredLocation.host ?? url?.hostOfURL).map {
      String($0.prefix { $0 != ":" }.drop { $0 == "." })
    }
    route = url.flatMap { Self.route(of: $0.text) }
    let line = occurrence.statement == nil ? nil : occurrence.excerpt?.first
    sourceFile = line.flatMap(references.file(namedIn:))
  }

  /// The file and the key path or event, as shown to the user.
  var description: String {
    [occurrence.path, occurrence.event ?? occurrence.location].filter { !$0.isEmpty }.joined(separator: " › ")
  }

  func withFile(renamedTo name: String?) -> LeakLocation {
    var location = self
    location.newFileName = name
    return location
  }

  /// Scores how similar this location is to `old`, from 1 up. Returns nil if the leak cannot have moved from
  /// `old` to here.
  func similarity(to old: LeakLocation) -> Int? {
    guard isInCompatibleStore(as: old), hasServer(of: old) else { return nil }
    let sharesFile = file.name == old.newFileName ?? old.file.name
    let sharesKey = key != nil && key == old.key
    let score = 1 + (sharesFile ? 2 : 0) + (sharesKey ? 3 : 0)
    guard occurrence.statement == nil, old.occurrence.statement == nil else {
      let isReworded = sharesFile && sourceFile != nil && sourceFile == old.sourceFile
      return hasStatement(of: old) ? score + 1 : isReworded ? score : nil
    }
    // A finding about a whole store, such as an unencrypted Realm, has no key to compare.
    let isWholeFile = key == nil && old.key == nil && (isAboutWholeStore || name == old.name)
    return sharesFile || sharesKey || isWholeFile || route != nil ? score : nil
  }

  /// Returns whether `old` is the same request on another host, and libpsl is not installed to tell whether
  /// the two hosts share a domain.
  func lacksPublicSuffixList(for old: LeakLocation) -> Bool {
    host != old.host && route != nil && route == old.route && !PublicSuffixList.isInstalled
  }

  private var isAboutWholeStore: Bool { finding.subject == nil && finding.ruleID != .keptData }

  var isOfRequest: Bool { route != nil }

  private var name: Substring? { file.name.split(separator: "/").last }

  private func isInCompatibleStore(as old: LeakLocation) -> Bool {
    guard isBundlePath(file.name) == isBundlePath(old.file.name),
      finding.sdk == nil || finding.sdk == old.finding.sdk,
      finding.carver == old.finding.carver || Self.ownStores.contains(finding.carver)
    else { return false }
    guard finding.queue != nil || old.finding.queue != nil else { return true }
    // An SDK deletes events once it has sent them, so a missing event does not imply a rename. A value can
    // move only within the same event.
    return finding.queue == old.finding.queue && occurrence.eventName != nil
      && occurrence.eventName == old.occurrence.eventName
  }

  private func hasServer(of old: LeakLocation) -> Bool {
    guard route == old.route else { return false }
    guard let host, host != old.host else { return true }
    // IP addresses are ruled out, because their last two numbers would be mistaken for a registrable domain.
    guard let oldHost = old.host, host.last?.isLetter == true else { return false }
    let domain = PublicSuffixList.registrableDomain(of: host)
    return domain != nil && domain == PublicSuffixList.registrableDomain(of: oldHost)
  }

  /// Returns whether both locations are the same log statement, possibly in a renamed log. A statement that
  /// logs only a value has no words to compare, so then the file names must match.
  private func hasStatement(of old: LeakLocation) -> Bool {
    guard let own = occurrence.statementWords.map(StatementWords.init(printed:)),
      let theirs = old.occurrence.statementWords.map(StatementWords.init(printed:))
    else { return false }
    return own.isAlike(theirs) && (!own.codes.isEmpty || name == old.name)
  }

  /// Returns the normalised last key of an occurrence. A generic key identifies nothing alone, so it gets its
  /// parent as a prefix: `email › value` gives `emailvalue`.
  private static func key(of occurrence: Occurrence) -> String? {
    let event = occurrence.event.map { Location(printed: $0).words }
    guard let last = (event?.last ?? occurrence.key).flatMap(normalized) else { return nil }
    guard genericKeys.contains(last) else { return last }
    let names =
      event ?? occurrence.structuredLocation.steps.filter { $0.kind == .key || $0.kind == .table }.map(\.text)
    return (names.dropLast().last.flatMap(normalized) ?? "") + last
  }

  /// Normalises a key so that `lastEmail`, `last_email` and Core Data's `ZLASTEMAIL` are equal. Returns nil
  /// if no letter is left.
  private static func normalized(_ key: String) -> String? {
    let isOfCoreData = key.hasPrefix("Z") && !key.contains(where: \.isLowercase)
    let template = LocationTemplate.of(LocationTemplate.replacingMasksWithIDs(key)).dropFirst(
      isOfCoreData ? 1 : 0)
    let normalized = template.lowercased().filter { $0.isLetter || $0.isNumber }
    return normalized.contains(where: \.isLetter) ? normalized : nil
  }

  /// Returns a request's path without ids and version, such as `me/orders/*` for the URL
  /// `https://api.shop.example/v2/me/orders/1042`. Returns nil for an origin, which has no path.
  private static func route(of request: String) -> String? {
    let parts = request.split(separator: "://", maxSplits: 1).last?.split(
      separator: "/", omittingEmptySubsequences: false)
    guard let segments = parts?.dropFirst(), !segments.isEmpty else { return nil }
    let path = segments.filter { !$0.isEmpty && !isVersion($0) }.joined(separator: "/")
    return LocationTemplate.of(LocationTemplate.replacingMasksWithIDs(path))
  }

  /// Returns whether a path segment is an API version, such as `v2`, `v2.1` or `v1beta1`.
  private static func isVersion(_ segment: Substring) -> Bool {
    guard segment.first?.lowercased() == "v", segment.dropFirst().first?.isNumber == true else {
      return false
    }
    return ["", "alpha", "beta"].contains(segment.dropFirst().filter(\.isLetter))
  }
}
