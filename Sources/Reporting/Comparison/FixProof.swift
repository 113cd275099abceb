import ResidueDetection
import ResidueModel

/// Decides whether a finding that the new scan lacks is `fixed`, or `unverified` because the new scan could
/// not have found it.
///
/// For example, a token in `Cache.db` is fixed if the new scan read that file in full. It is unverified if
/// the new evidence is a backup, which never contains `Library/Caches`. Each `doubtAbout…` method returns the
/// reason for `unverified`, or nil if its check passes.
struct FixProof {
  private typealias LocationKey = DiffSide.LocationKey
  private typealias ContainerID = DiffSide.ContainerID

  private static let caches: String = "Library/Caches/"

  private let before: DiffSide
  private let after: DiffSide
  /// The locations where the new scan matched a rule or canary that the old scan did not look for.
  private let newlySearchedLocations: Set<LocationKey>
  private let ciphertexts: CiphertextProof
  private let missingParts: MissingParts
  private let oldBundles: Set<ContainerID>
  private let newBundles: Set<ContainerID>
  private let newData: Set<ContainerID>
  private let unreadPictures: Set<ContainerID>
  private let onlyInBackup: Set<ContainerID>
  /// The new scan's opaque files, which hold bytes that no decoder recognised. A file is left out if it was
  /// opaque in the old scan too and the app's total of opaque bytes has not grown.
  private let opaqueFiles: Set<LocationKey>
  private let opaqueFolders: Set<LocationKey>
  /// The `Library/Caches` folders that the new evidence is known to include.
  private let newCaches: Set<LocationKey>

  private var options: SearchDescription { after.report.options }
  private var sources: [SourceDescription] { after.report.sources }

  init(before: DiffSide, after: DiffSide) {
    self.before = before
    self.after = after
    newlySearchedLocations = Set(
      after.report.findings.filter { !before.searched(for: $0) }.flatMap {
        after.valueLocations(of: $0)
      })
    ciphertexts = CiphertextProof(before: before, after: after)
    missingParts = MissingParts(of: before.report, in: after.report)
    unreadPictures = Set(
      (after.report.coverage.notRead ?? []).filter { $0.kind == NotRead.Kind.picture.rawValue }.map {
        after.container($0.app)
      })
    func opaque(_ side: DiffSide) -> [LocationKey] {
      (side.report.coverage.notRead ?? []).flatMap { entry in
        (entry.paths ?? []).map { side.locationKey($0, in: entry.app) }
      }
    }
    func opaqueBytes(_ side: DiffSide) -> [ContainerID: Int] {
      let entries = (side.report.coverage.notRead ?? []).filter { $0.kind == NotRead.Kind.opaque.rawValue }
      return Dictionary(grouping: entries) { side.container($0.app) }.mapValues {
        $0.map(\.bytes).saturatingSum
      }
    }
    // A report records opaque bytes only as a total for each app, so any of the app's opaque files may be the
    // one that grew.
    let oldBytes = opaqueBytes(before)
    let newBytes = opaqueBytes(after)
    opaqueFiles = Set(opaque(after)).subtracting(
      opaque(before).filter { newBytes[$0.container] ?? 0 <= oldBytes[$0.container] ?? 0 })
    opaqueFolders = Set(opaqueFiles.compactMap(Self.folder))
    onlyInBackup = Set(after.report.apps.filter { $0.onlyInBackup == true }.map { after.container($0.id) })
    let withoutCaches = Set(after.report.apps.filter { $0.hasCaches == false }.map { after.container($0.id) })
    // `hasCaches` is not recorded outside containers or in some reports. There, any listed file inside the
    // folder shows that the folder was copied.
    newCaches = Set(
      after.report.apps.filter { $0.hasCaches == true }.map { after.locationKey(Self.caches, in: $0.id) }
        + after.artifacts.keys.compactMap(Self.caches(holding:))
    ).filter { !withoutCaches.contains($0.container) }
    oldBundles = Set(before.artifacts.keys.filter(Self.isInBundle).map(\.container))
    newBundles = Set(after.artifacts.keys.filter(Self.isInBundle).map(\.container))
    newData = Set(after.artifacts.keys.filter { !Self.isInBundle($0) }.map(\.container))
  }

  /// Returns a `fixed` or `unverified` change, with its reason, for an old finding that the new scan lacks.
  func verify(_ finding: Finding) -> FindingChange {
    let isKeychainItem = finding.isStored(in: .keychain) && finding.subject == nil
    let files = isKeychainItem ? [] : before.files(of: finding)
    let doubt =
      doubtAboutSearch(for: finding) ?? doubtAboutSystemVolume(for: finding) ?? doubtAboutContainer(
        of: finding) ?? doubtAboutKeychain(for: finding)
      ?? files.lazy.compactMap { doubtAboutFile(at: $0, of: finding) }.first
    if let doubt { return FindingChange(finding: finding, status: .unverified, reason: doubt) }
    guard !isKeychainItem else {
      return FindingChange(
        finding: finding, status: .fixed, reason: "The Keychain was read and no longer has it.")
    }
    let statuses = files.flatMap { after.artifacts[$0] ?? [] }.map(\.status)
    let proof =
      statuses.contains(.encrypted)
      ? "The store is now encrypted\(files.contains { after.artifacts[$0]?.first?.keyIn != nil } ? ", with its key in the Keychain" : "")."
      : statuses.isEmpty
        ? "The file is gone, and the new evidence would include it if it still existed."
        : "The file was read and no longer holds it."
    let cautions = [
      finding.canary != nil && options.controls == nil
        ? "This is unproven, because nothing shows that the test typed the value. Use --control to name a canary that the app should store."
        : nil,
      finding.queue.map {
        "\($0) deletes queued events once it has sent them, so keep the SDK offline during the test."
      },
    ]
    return FindingChange(
      finding: finding, status: .fixed, reason: ([proof] + cautions.compactMap(\.self)).joined(separator: " ")
    )
  }

  private func doubtAboutSearch(for finding: Finding) -> String? {
    guard after.report.missingControls == nil else {
      return "A control canary is missing, so the new test did not run."
    }
    if missingParts.mayHaveHad(finding), let parts = missingParts.phrase {
      return "The new run lacks \(parts), which may still have it."
    }
    guard after.searched(for: finding) else {
      guard finding.mark == nil else {
        return "The new scan's configuration lacks the mark that produced this finding."
      }
      return "The new scan did not look for this \(finding.canary == nil ? "rule" : "canary")."
    }
    if before.report.options.valuesFrom != nil, options.valuesFrom == nil,
      finding.occurrences.contains(where: { $0.knownValue == true })
    {
      return "The value came from --values-from, which the new scan did not use."
    }
    if before.report.options.carvers.contains(finding.carver), !options.carvers.contains(finding.carver) {
      return "The new scan ran without the \(finding.carver) carver."
    }
    let wasReadByOCR = finding.isStored(in: .snapshot) && finding.ruleID != .unobscuredSnapshot
    if wasReadByOCR, before.report.options.ocr, !options.ocr {
      return "The new scan did not read the text in snapshots."
    }
    if finding.wasReadFromPicture, unreadPictures.contains(before.container(finding.app)),
      mayStillBeThere(finding)
    {
      return "The new scan left some of the app's pictures unread."
    }
    if before.migration?.classifiedDifferently(finding) == true, after.migration == nil,
      mayStillBeThere(finding)
    {
      return
        "This release of residue classifies personal data differently from the one that wrote the old report. Write the baseline again."
    }
    // A value is reported only under its most specific rule, so a new rule or canary can replace the old
    // finding while the value is still there.
    if !newlySearchedLocations.isEmpty,
      !newlySearchedLocations.isDisjoint(with: before.valueLocations(of: finding))
    {
      return "A rule or canary that the old scan lacked now matches at this location."
    }
    if sources.count > 1, !options.apps.isEmpty, Set(options.apps) != Set(before.report.options.apps) {
      return "A shard of the new report was scanned with a different --app than the old report."
    }
    return nil
  }

  /// Returns whether the finding's file may still exist. A file that the new report does not list is gone,
  /// with two exceptions: clean files that no carver claims are never listed, and `--omit-clean` drops
  /// others.
  private func mayStillBeThere(_ finding: Finding) -> Bool {
    finding.isStored(in: .file) || after.report.omittedArtifacts != nil
      || finding.occurrences.contains { after.artifacts[before.locationKey($0.path, in: finding.app)] != nil }
  }

  /// Checks that the new scan searched iOS's system volume, if the finding was there. Release 1.2 did not
  /// record which folders belong to that volume, so the path is also compared with the new report's folders.
  private func doubtAboutSystemVolume(for finding: Finding) -> String? {
    guard finding.app == nil || finding.outsideContainer == true else { return nil }
    func holdsIt(_ side: DiffSide) -> Bool {
      let roots = (side.report.coverage.systemVolumeRoots ?? []).map { LocationTemplate.of($0) }
      return !roots.isEmpty && SystemVolume.contains(LocationTemplate.of(finding.path), below: roots)
    }
    guard holdsIt(after) else { return holdsIt(before) ? "The new evidence lacks the system volume." : nil }
    return options.systemVolume == true
      ? nil : "The new scan left the system volume out; pass --system-volume."
  }

  private func doubtAboutContainer(of finding: Finding) -> String? {
    let container = before.container(finding.app)
    // The finding may be in no container that the old report lists, for example in one of Apple's app groups.
    // The new scan then searched its location too, unless a different `--app` excluded it.
    guard container != .outside, before.containers[container] != nil else {
      let isAlwaysSearched = finding.canary != nil && before.report.storeKind(finding.carver).home == .device
      return options.apps.isEmpty || isAlwaysSearched || Set(options.apps) == Set(before.report.options.apps)
        ? nil : "--app left this location out of the new scan."
    }
    let count = after.containers[container] ?? 0
    let expected = container == .unidentified ? before.containers[container] ?? 1 : 1
    guard count < expected else { return nil }
    return options.apps.isEmpty
      ? "The app is not in the new evidence." : "--app left this app out of the new scan."
  }

  private func doubtAboutKeychain(for finding: Finding) -> String? {
    guard finding.traits.contains(.isAboutKeychain) else { return nil }
    let old = before.report.artifacts.filter { $0.is(.keychain) }
    let new = after.report.artifacts.filter { $0.is(.keychain) }
    guard !new.isEmpty else { return "The new evidence has no Keychain." }
    guard new.allSatisfy({ $0.status == .read }) else {
      return "The new scan could not read all of the Keychain."
    }
    let kinds = Set(new.map(\.detail))
    guard kinds == Set(old.map(\.detail)) else {
      return "The new Keychain comes from a different kind of evidence, which shows different items."
    }
    return kinds == ["backup"] && finding.ruleID != .migratingItem && finding.isStored(in: .keychain)
      ? "The Keychain in a backup does not show ThisDeviceOnly items." : nil
  }

  private func doubtAboutFile(at file: LocationKey, of finding: Finding) -> String? {
    if let gap = gap(over: file) { return "The new scan could not read the whole file: \(gap.reason)." }
    let artifacts = after.artifacts[file] ?? []
    guard artifacts.allSatisfy({ $0.status == .read || $0.status == .encrypted }) else {
      return "The new scan could not read all of the file."
    }
    // A file of random-looking bytes may not be encrypted, but compressed in a format that residue cannot
    // read.
    if artifacts.contains(where: { $0.status == .encrypted && $0.is(.file) && $0.detail == nil }) {
      return
        "The file is now random-looking bytes of no known format, which may be compressed rather than encrypted."
    }
    if opaqueFiles.contains(file) {
      return
        "The file now holds random-looking bytes of no known format, which may be compressed rather than encrypted."
    }
    // AsyncStorage moves a long value out of its manifest, into a file beside it.
    if finding.isStored(in: .keyValue), let folder = Self.folder(of: file), opaqueFolders.contains(folder) {
      return
        "A file of the same store now holds random-looking bytes, which may be compressed rather than encrypted."
    }
    if let doubt = ciphertexts.doubt(about: finding, at: file) { return doubt }
    if finding.ruleID == .unprotectedFile, artifacts.isEmpty, after.report.omittedArtifacts != nil {
      return "The new report omits the files without findings, so their protection classes are unknown."
    }
    if finding.ruleID == .unprotectedFile, artifacts.contains(where: { $0.protectionClass == nil }) {
      return "The new evidence does not record protection classes."
    }
    if [.exposedRealmKey, .exposedDatabaseKey, .exposedKey, .sharedFile].contains(finding.ruleID),
      oldBundles.contains(file.container),
      !newBundles.contains(file.container)
    {
      return
        "The \(finding.ruleID == .sharedFile ? "setting is" : "key may be") in the app's bundle, which the new evidence lacks."
    }
    // Every site's web storage has the same path once ids become `*`. So a file at that path in the backup
    // may be another site's, and does not prove that this finding is gone.
    if isInBackup(file), before.report.storeKind(finding.carver).isLeftOutOfBackups(finding.path),
      finding.backup != .certain || artifacts.count < before.artifacts[file]?.count ?? 1,
      artifacts.isEmpty || finding.isStored(in: .webStorage)
    {
      return "The new evidence is a backup, which may leave this store out."
    }
    // Check a merged report even if it lists the file: one shard may have it while another, such as a backup,
    // could not.
    return artifacts.isEmpty || sources.count > 1 ? doubtAboutEvidence(holding: file, of: finding) : nil
  }

  private func doubtAboutEvidence(holding file: LocationKey, of finding: Finding) -> String? {
    let coverage = after.report.coverage
    if coverage.notInSource.contains(finding.carver) {
      return "The new evidence cannot hold \(finding.carver) artifacts."
    }
    if let folder = coverage.folderNotInSource(holding: file.name) {
      return "The new evidence leaves out \(folder)."
    }
    if isInBackup(file), finding.backup == .excluded {
      return "The new evidence is a backup, which leaves this file out."
    }
    if isInBackup(file), after.artifacts[file] == nil {
      return "The new evidence is a backup, so the file may only be excluded from backups rather than gone."
    }
    if sources.contains(where: { $0.evidenceKind == .file && !Self.isFile($0, at: finding) }) {
      return "The new evidence is a single file, and not the file that held this finding."
    }
    if let gap = gapAroundContainer(of: file) {
      return "The new scan could not read \(gap.path): \(gap.reason)."
    }
    if options.controls == nil, let caches = Self.caches(holding: file), !newCaches.contains(caches) {
      return
        "The new evidence has no Library/Caches folder, and no --control canary shows that it was copied after the test."
    }
    if before.containers[file.container] == nil {
      func kinds(_ sources: [SourceDescription]) -> Set<String> {
        Set(sources.map { "\($0.kind) \($0.encrypted)" })
      }
      return kinds(sources) == kinds(before.report.sources)
        ? nil : "The new evidence is of a different kind than the old."
    }
    if Self.isInBundle(file) {
      return newBundles.contains(file.container) ? nil : "The new evidence lacks the app's bundle."
    }
    let isBundleOnly =
      sources.allSatisfy { $0.evidenceKind == .bundle }
      || newBundles.contains(file.container) && !newData.contains(file.container)
    return isBundleOnly ? "The new evidence holds the app's bundle but not its data." : nil
  }

  private func isInBackup(_ file: LocationKey) -> Bool {
    onlyInBackup.contains(file.container) || sources.contains { $0.evidenceKind == .backup }
  }

  /// Returns a gap that covers a file: at the file itself, a companion file, a folder above it or the whole
  /// evidence.
  private func gap(over file: LocationKey) -> Gap? {
    guard !after.gaps.isEmpty else { return nil }
    let names =
      ["", "-wal", "-journal", ".crc"].map { file.name + $0 } + Self.folders(above: file.name) + ["."]
    return names.lazy.compactMap { after.gaps[LocationKey(container: file.container, name: $0)] }.first
      ?? after.gaps[LocationKey(container: .outside, name: ".")]
  }

  /// Returns a gap at a folder that held the file's container in the old evidence, such as an unreadable
  /// `Containers/Data/`.
  private func gapAroundContainer(of file: LocationKey) -> Gap? {
    guard !after.gaps.isEmpty, let path = before.artifacts[file]?.first?.evidencePath else { return nil }
    return Self.folders(above: LocationTemplate.of(path)).lazy
      .compactMap { after.gaps[LocationKey(container: .outside, name: $0)] }.first
  }

  /// Returns the outermost `Library/Caches` folder above a file, or nil if there is none.
  private static func caches(holding file: LocationKey) -> LocationKey? {
    let path = Bytes(utf8: "/" + file.name)
    return path.find(Bytes(utf8: "/" + caches)).map {
      LocationKey(container: file.container, name: path.slice(1..<$0 + 1).string + caches)
    }
  }

  private static func folder(of file: LocationKey) -> LocationKey? {
    folders(above: file.name).last.map { LocationKey(container: file.container, name: $0) }
  }

  private static func folders(above path: String) -> [String] {
    path.indices.filter { path[$0] == "/" }.map { String(path[...$0]) }
  }

  private static func isFile(_ source: SourceDescription, at finding: Finding) -> Bool {
    LocationTemplate.of(source.name)
      == LocationTemplate.of(String(finding.path.split(separator: "/").last ?? ""))
  }

  private static func isInBundle(_ file: LocationKey) -> Bool { isBundlePath(file.name) }
}

extension Finding {
  fileprivate var wasReadFromPicture: Bool {
    occurrences.contains {
      $0.trail.contains("barcode") || ($0.trail.contains("ocr") && !isStored(in: .snapshot))
    }
  }
}

extension Coverage {
  func folderNotInSource(holding path: String) -> String? {
    foldersNotInSource.first { path.hasPrefix($0.hasSuffix("/") ? $0 : $0 + "/") }
  }
}
