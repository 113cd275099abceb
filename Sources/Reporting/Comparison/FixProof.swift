import ResidueDetection
import ResidueModel

/// Decides whether a finding that the new scan lacks is fixed, or was only out of its sight.
struct FixProof {
  private typealias Spot = PlaceIndex.Spot
  private typealias Container = PlaceIndex.Container

  private static let caches: String = "Library/Caches/"

  private let before: PlaceIndex
  private let after: PlaceIndex
  /// Where the new scan found something that the old one did not look for.
  private let newlySearchedPlaces: Set<Spot>
  private let ciphertexts: CiphertextProof
  private let missingParts: MissingParts
  private let oldBundles: Set<Container>
  private let newBundles: Set<Container>
  private let newData: Set<Container>
  private let unreadPictures: Set<Container>
  private let onlyInBackup: Set<Container>
  /// The files with bytes that nothing decoded, unless the old scan shows that those were there already.
  private let opaqueFiles: Set<Spot>
  private let opaqueFolders: Set<Spot>
  /// The `Library/Caches` folders that the new source is known to have.
  private let newCaches: Set<Spot>

  private var options: SearchDescription { after.report.options }
  private var sources: [SourceDescription] { after.report.sources }

  init(before: PlaceIndex, after: PlaceIndex) {
    self.before = before
    self.after = after
    newlySearchedPlaces = Set(
      after.report.findings.filter { !before.searched(for: $0) }.flatMap {
        after.valueSpots(of: $0)
      })
    ciphertexts = CiphertextProof(before: before, after: after)
    missingParts = MissingParts(of: before.report, in: after.report)
    unreadPictures = Set(
      (after.report.coverage.notRead ?? []).filter { $0.kind == NotRead.Kind.picture.rawValue }.map {
        after.container($0.app)
      })
    func opaque(_ side: PlaceIndex) -> [Spot] {
      (side.report.coverage.notRead ?? []).flatMap { entry in
        (entry.paths ?? []).map { side.place($0, in: entry.app) }
      }
    }
    func opaqueBytes(_ side: PlaceIndex) -> [Container: Int] {
      let entries = (side.report.coverage.notRead ?? []).filter { $0.kind == NotRead.Kind.opaque.rawValue }
      return Dictionary(grouping: entries) { side.container($0.app) }.mapValues {
        $0.map(\.bytes).saturatingSum
      }
    }
    // A report has the size only for each app, so any of its opaque files may be the one that grew.
    let (oldBytes, newBytes) = (opaqueBytes(before), opaqueBytes(after))
    opaqueFiles = Set(opaque(after)).subtracting(
      opaque(before).filter { newBytes[$0.container] ?? 0 <= oldBytes[$0.container] ?? 0 })
    opaqueFolders = Set(opaqueFiles.compactMap(Self.folder))
    onlyInBackup = Set(after.report.apps.filter { $0.onlyInBackup == true }.map { after.container($0.id) })
    let withoutCaches = Set(after.report.apps.filter { $0.hasCaches == false }.map { after.container($0.id) })
    // Outside the containers, and in a report that does not record the folder, a listed file shows that it is there.
    newCaches = Set(
      after.report.apps.filter { $0.hasCaches == true }.map { after.place(Self.caches, in: $0.id) }
        + after.artifacts.keys.compactMap(Self.caches(holding:))
    ).filter { !withoutCaches.contains($0.container) }
    oldBundles = Set(before.artifacts.keys.filter(Self.isInBundle).map(\.container))
    newBundles = Set(after.artifacts.keys.filter(Self.isInBundle).map(\.container))
    newData = Set(after.artifacts.keys.filter { !Self.isInBundle($0) }.map(\.container))
  }

  func judge(_ finding: Finding) -> Change {
    let isItem = finding.lies(in: .keychain) && finding.subject == nil
    let places = isItem ? [] : before.files(of: finding)
    let doubt =
      doubtAboutSearch(for: finding) ?? doubtAboutSystemVolume(for: finding) ?? doubtAboutContainer(
        of: finding) ?? doubtAboutKeychain(for: finding)
      ?? places.lazy.compactMap { doubtAboutFile(at: $0, of: finding) }.first
    if let doubt { return Change(finding: finding, status: .unverified, reason: doubt) }
    guard !isItem else {
      return Change(finding: finding, status: .fixed, reason: "The Keychain was read and no longer has it.")
    }
    let statuses = places.flatMap { after.artifacts[$0] ?? [] }.map(\.status)
    let proof =
      statuses.contains(.encrypted)
      ? "The store is now encrypted\(places.contains { after.artifacts[$0]?.first?.keyIn != nil } ? ", with its key in the Keychain" : "")."
      : statuses.isEmpty
        ? "The new source would hold it, and does not." : "The file was read and no longer holds it."
    let cautions = [
      finding.canary != nil && options.controls == nil
        ? "This is unproven, since nothing shows that the test typed the value: name a canary that the app should store with --control."
        : nil,
      finding.queue.map { "\($0) empties its queue as it sends, so keep it offline in the test." },
    ]
    return Change(
      finding: finding, status: .fixed, reason: ([proof] + cautions.compactMap(\.self)).joined(separator: " ")
    )
  }

  private func doubtAboutSearch(for finding: Finding) -> String? {
    guard after.report.missingControls == nil else {
      return "A control is missing, so the new test did not run."
    }
    if missingParts.mayHaveHad(finding), let parts = missingParts.phrase {
      return "The new run lacks \(parts), which may still have it."
    }
    guard after.searched(for: finding) else {
      guard finding.mark == nil else { return "The new scan lacked the mark that made this finding." }
      return "The new scan did not look for this \(finding.canary == nil ? "rule" : "canary")."
    }
    if before.report.options.valuesFrom != nil, options.valuesFrom == nil,
      finding.occurrences.contains(where: { $0.knownValue == true })
    {
      return "The new scan had no --values-from."
    }
    if before.report.options.carvers.contains(finding.carver), !options.carvers.contains(finding.carver) {
      return "The new scan ran without the \(finding.carver) carver."
    }
    let wasReadByOCR = finding.lies(in: .snapshot) && finding.ruleID != .unobscuredSnapshot
    if wasReadByOCR, before.report.options.ocr, !options.ocr {
      return "The new scan did not read the text in snapshots."
    }
    if finding.wasReadFromPicture, unreadPictures.contains(before.container(finding.app)),
      mayStillBeThere(finding)
    {
      return "The new scan left some of the app's pictures unread."
    }
    if before.migration?.judgedDifferently(finding) == true, after.migration == nil, mayStillBeThere(finding)
    {
      return
        "This release judges personal data differently than the old report's did. Write the baseline again."
    }
    // A value is reported under its most specific rule only, so a new canary can take a finding over.
    if !newlySearchedPlaces.isEmpty,
      !newlySearchedPlaces.isDisjoint(with: before.valueSpots(of: finding))
    {
      return "A rule or canary that the old scan lacked now matches at this place."
    }
    if sources.count > 1, !options.apps.isEmpty, Set(options.apps) != Set(before.report.options.apps) {
      return "A shard of the new report used another --app than the old one."
    }
    return nil
  }

  /// A file with no artifact is gone. Any other may hold the picture still.
  private func mayStillBeThere(_ finding: Finding) -> Bool {
    finding.lies(in: .file) || after.report.omittedArtifacts != nil
      || finding.occurrences.contains { after.artifacts[before.place($0.path, in: finding.app)] != nil }
  }

  /// A report of release 1.2 does not say where the volume lay, so the new report's word counts too.
  private func doubtAboutSystemVolume(for finding: Finding) -> String? {
    guard finding.app == nil || finding.outsideContainer == true else { return nil }
    func holdsIt(_ side: PlaceIndex) -> Bool {
      let roots = (side.report.coverage.systemVolumeRoots ?? []).map { PlaceTemplate.of($0) }
      return !roots.isEmpty && SystemVolume.holds(PlaceTemplate.of(finding.path), below: roots)
    }
    guard holdsIt(after) else { return holdsIt(before) ? "The new source lacks the system volume." : nil }
    return options.systemVolume == true
      ? nil : "The new scan left the system volume out; pass --system-volume."
  }

  private func doubtAboutContainer(of finding: Finding) -> String? {
    let container = before.container(finding.app)
    // The same goes for one of Apple's groups, and for an app that only a record names.
    guard container != .outside, before.containers[container] != nil else {
      let isAlwaysSearched = finding.canary != nil && before.report.storeKind(finding.carver).home == .device
      return options.apps.isEmpty || isAlwaysSearched || Set(options.apps) == Set(before.report.options.apps)
        ? nil : "--app left this place out of the new scan."
    }
    let count = after.containers[container] ?? 0
    let expected = container == .unidentified ? before.containers[container] ?? 1 : 1
    guard count < expected else { return nil }
    return options.apps.isEmpty
      ? "The app is not in the new source." : "--app left this app out of the new scan."
  }

  private func doubtAboutKeychain(for finding: Finding) -> String? {
    guard finding.traits.contains(.isAboutKeychain) else { return nil }
    let (old, new) = (
      before.report.artifacts.filter { $0.is(.keychain) }, after.report.artifacts.filter { $0.is(.keychain) }
    )
    guard !new.isEmpty else { return "The new source has no Keychain." }
    guard new.allSatisfy({ $0.status == .read }) else {
      return "The new scan could not read all of the Keychain."
    }
    let kinds = Set(new.map(\.detail))
    guard kinds == Set(old.map(\.detail)) else {
      return "The new Keychain is of another kind, and shows other items."
    }
    return kinds == ["backup"] && finding.ruleID != .migratingItem && finding.lies(in: .keychain)
      ? "A backup's Keychain hides the items that stay on the device." : nil
  }

  private func doubtAboutFile(at place: Spot, of finding: Finding) -> String? {
    if let gap = gap(over: place) { return "The new scan could not read it all: \(gap.reason)." }
    let artifacts = after.artifacts[place] ?? []
    guard artifacts.allSatisfy({ $0.status == .read || $0.status == .encrypted }) else {
      return "The new scan could not read all of the file."
    }
    // Noise under a store's name may be a compression that nothing here reads.
    if artifacts.contains(where: { $0.status == .encrypted && $0.is(.file) && $0.detail == nil }) {
      return "The file is now random-looking bytes of no known format, which may only be compressed."
    }
    if opaqueFiles.contains(place) {
      return "The file now holds random-looking bytes of no known format, which may only be compressed."
    }
    // AsyncStorage moves a long value out of its manifest, into a file beside it.
    if finding.lies(in: .keyValue), let folder = Self.folder(of: place), opaqueFolders.contains(folder) {
      return "A file of the same store now holds random-looking bytes, which may only be compressed."
    }
    if let doubt = ciphertexts.doubt(about: finding, at: place) { return doubt }
    if finding.ruleID == .unprotectedFile, artifacts.isEmpty, after.report.omittedArtifacts != nil {
      return "The new report leaves out its clean artifacts, and their protection classes with them."
    }
    if finding.ruleID == .unprotectedFile, artifacts.contains(where: { $0.protectionClass == nil }) {
      return "The new source does not record protection classes."
    }
    if [.exposedRealmKey, .exposedDatabaseKey, .exposedKey, .sharedFile].contains(finding.ruleID),
      oldBundles.contains(place.container),
      !newBundles.contains(place.container)
    {
      return
        "The \(finding.ruleID == .sharedFile ? "setting is" : "key may be") in the app's bundle, which the new source lacks."
    }
    // Other sites' stores have the same place, so one that is there says nothing for one that is not.
    if isInBackup(place), before.report.storeKind(finding.carver).isLeftOutOfBackups(finding.path),
      finding.backup != .certain || artifacts.count < before.artifacts[place]?.count ?? 1,
      artifacts.isEmpty || finding.lies(in: .webStorage)
    {
      return "The new source is a backup, which may leave this store out."
    }
    // In a merged report, one source that holds the file says nothing for one that cannot.
    return artifacts.isEmpty || sources.count > 1 ? doubtAboutSource(holding: place, of: finding) : nil
  }

  private func doubtAboutSource(holding place: Spot, of finding: Finding) -> String? {
    let coverage = after.report.coverage
    if coverage.notInSource.contains(finding.carver) {
      return "The new source cannot hold \(finding.carver) artifacts."
    }
    if let folder = coverage.folderNotInSource(holding: place.name) {
      return "The new source leaves out \(folder)."
    }
    if isInBackup(place), finding.backup == .excluded {
      return "The new source is a backup, which leaves this file out."
    }
    if isInBackup(place), after.artifacts[place] == nil {
      return "The new source is a backup, which lacks any file that the app excludes from it."
    }
    if sources.contains(where: { $0.sourceKind == .file && !Self.isFile($0, at: finding) }) {
      return "The new source is a single file, and another one."
    }
    if let gap = gapAroundContainer(of: place) {
      return "The new scan could not read \(gap.path): \(gap.reason)."
    }
    if options.controls == nil, let caches = Self.caches(holding: place), !newCaches.contains(caches) {
      return
        "The new source lacks all of Library/Caches, and has no --control to show that it is a copy made after the test."
    }
    if before.containers[place.container] == nil {
      func kinds(_ sources: [SourceDescription]) -> Set<String> {
        Set(sources.map { "\($0.kind) \($0.encrypted)" })
      }
      return kinds(sources) == kinds(before.report.sources) ? nil : "The new source is of another kind."
    }
    if Self.isInBundle(place) {
      return newBundles.contains(place.container) ? nil : "The new source lacks the app's bundle."
    }
    let isBundleOnly =
      sources.allSatisfy { $0.sourceKind == .bundle }
      || newBundles.contains(place.container) && !newData.contains(place.container)
    return isBundleOnly ? "The new source holds the app's bundle but not its data." : nil
  }

  private func isInBackup(_ place: Spot) -> Bool {
    onlyInBackup.contains(place.container) || sources.contains { $0.sourceKind == .backup }
  }

  /// A gap at the file, at a companion, at a folder above it or over the whole source.
  private func gap(over place: Spot) -> Gap? {
    guard !after.gaps.isEmpty else { return nil }
    let names =
      ["", "-wal", "-journal", ".crc"].map { place.name + $0 } + Self.folders(above: place.name) + ["."]
    return names.lazy.compactMap { after.gaps[Spot(container: place.container, name: $0)] }.first
      ?? after.gaps[Spot(container: .outside, name: ".")]
  }

  /// An unreadable folder outside every container, where the old source kept the file.
  private func gapAroundContainer(of place: Spot) -> Gap? {
    guard !after.gaps.isEmpty, let path = before.artifacts[place]?.first?.evidencePath else { return nil }
    return Self.folders(above: PlaceTemplate.of(path)).lazy
      .compactMap { after.gaps[Spot(container: .outside, name: $0)] }.first
  }

  /// The outermost `Library/Caches` folder above a file, if it lies in one.
  private static func caches(holding place: Spot) -> Spot? {
    let path = Bytes(utf8: "/" + place.name)
    return path.find(Bytes(utf8: "/" + caches)).map {
      Spot(container: place.container, name: path.slice(1..<$0 + 1).string + caches)
    }
  }

  private static func folder(of place: Spot) -> Spot? {
    folders(above: place.name).last.map { Spot(container: place.container, name: $0) }
  }

  private static func folders(above path: String) -> [String] {
    path.indices.filter { path[$0] == "/" }.map { String(path[...$0]) }
  }

  private static func isFile(_ source: SourceDescription, at finding: Finding) -> Bool {
    PlaceTemplate.of(source.name) == PlaceTemplate.of(String(finding.path.split(separator: "/").last ?? ""))
  }

  private static func isInBundle(_ place: Spot) -> Bool { isBundlePath(place.name) }
}

extension Finding {
  fileprivate var wasReadFromPicture: Bool {
    occurrences.contains {
      $0.trail.contains("barcode") || ($0.trail.contains("ocr") && !lies(in: .snapshot))
    }
  }
}

extension Coverage {
  func folderNotInSource(holding path: String) -> String? {
    foldersNotInSource.first { path.hasPrefix($0.hasSuffix("/") ? $0 : $0 + "/") }
  }
}
