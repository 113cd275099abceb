import ResidueModel

/// Decides a MASTG test that has no relevant finding. The test passes only if the stores that it covers were
/// in the evidence and were read. Each `obstacle…` member gives the reason why a test cannot pass, or nil.
struct TestCoverage {
  /// For each system store, by carver id, the text that identifies its folders in a path. For example, an
  /// unread file below `Keyboard` may belong to the keyboard's cache.
  private static let folders: [String: [String]] = [
    StoreKind.keyboard.id: ["Keyboard"], StoreKind.pasteboard.id: ["Pasteboard", "pboard"],
    StoreKind.log.id: ["diagnostics", ".logarchive"], StoreKind.snapshot.id: ["Snapshots"],
  ]

  private let report: Report
  /// The containers under test. Apple's own containers are left out, unless the evidence has no others.
  private let apps: [App]
  private let appIDs: Set<String?>

  init(of report: Report) {
    self.report = report
    let others = report.apps.filter { !App.belongsToApple($0.id) }
    apps = others.isEmpty ? report.apps : others
    appIDs = Set(apps.map(\.id))
  }

  func outcome(for subject: MASTGTest.Subject) -> (TestOutcome, String) {
    if let obstacle = obstacleToAnyTest ?? obstacle(to: subject) { return (.notTested, obstacle) }
    switch subject {
    case .store(let kind):
      let search = report.options.canaries.isEmpty ? "" : " and no canary"
      return (
        .passed, "No finding\(search) in \(counted(artifacts(of: kind).count, "file")), all read in full."
      )
    case .keys: return (.passed, "No key was found in the app's bundle or its data.")
    case .protectionClasses: return (.passed, "No file with a finding has the protection class None.")
    case .appData, .backups, .appGroups, .sharedDocuments: return outcomeOfAppData(subject)
    }
  }

  private func outcomeOfAppData(_ subject: MASTGTest.Subject) -> (TestOutcome, String) {
    let unread = (report.coverage.notRead ?? []).filter { appIDs.contains($0.app) }
    let opaque = unread.flatMap { $0.paths ?? [] }.filter { !isBundlePath($0) }
    if let path = opaque.first {
      return (
        .review,
        "There is no relevant finding, but data of an unknown format may be compressed rather than encrypted. See \(path)."
      )
    }
    let files = counted(apps.map(\.files).saturatingSum, "file")
    let media = unread.filter { $0.kind != NotRead.Kind.opaque.rawValue }.map(\.files).saturatingSum
    let remark =
      media > 0 ? " Pictures, sound and video that were searched only as bytes: \(grouped(media))." : ""
    let fact =
      if case .backups = subject { "Nothing that reaches backups was found" } else { "Nothing was found" }
    return (.passed, "\(fact) in \(files) of \(counted(apps.count, "container")).\(remark)")
  }

  private var obstacleToAnyTest: String? {
    if report.missingControls != nil { return "A control canary is missing, so the test did not run." }
    if report.isOfLogout {
      return "A logout report lists only the data that survived the logout, so it cannot decide this test."
    }
    return report.coverage.gaps.contains { $0.app == nil && $0.path == "." }
      ? "Part of the evidence could not be read." : nil
  }

  private func obstacle(to subject: MASTGTest.Subject) -> String? {
    switch subject {
    case .store(let kind): return obstacle(toStore: kind)
    case .keys:
      let withBundle = Set(report.artifacts.filter { isBundlePath($0.path) }.map(\.app))
      guard !withBundle.isEmpty, apps.allSatisfy({ $0.kind != "app" || withBundle.contains($0.id) }) else {
        return "The app's bundle is not in the evidence."
      }
      return unread(among: report.coverage.gaps.filter { appIDs.contains($0.app) })
    case .backups:
      // Backups never include caches, so this test does not need them in the evidence.
      return obstacleToAppData(needsCaches: false)
    case .protectionClasses:
      let files = report.artifacts.filter {
        appIDs.contains($0.app) && !isBundlePath($0.path) && !$0.is(.keychain)
      }
      guard !files.isEmpty, files.allSatisfy({ $0.protectionClass != nil }) else {
        return "The evidence does not record the files' protection classes."
      }
      return obstacleToAppData(needsCaches: true)
    case .appData, .appGroups, .sharedDocuments: return obstacleToAppData(needsCaches: true)
    }
  }

  private func obstacleToAppData(needsCaches: Bool) -> String? {
    let own = report.artifacts.filter { appIDs.contains($0.app) }
    let isOnlyBundles =
      !own.isEmpty && own.allSatisfy { isBundlePath($0.path) } && !apps.contains { $0.hasCaches == true }
    guard !apps.isEmpty, !isOnlyBundles,
      report.sources.allSatisfy({ ![.bundle, .file].contains($0.evidenceKind) })
    else { return "The evidence is not an app's whole data container." }
    let stores = report.carversNotChecked.map(report.storeKind).filter {
      $0.id != StoreKind.keychain.id && !$0.isOutsideContainers && (needsCaches || $0.home != .caches)
    }
    let lacksCaches = apps.contains { $0.onlyInBackup == true || $0.kind == "app" && $0.hasCaches == false }
    let folders =
      needsCaches ? report.coverage.foldersNotInSource + (lacksCaches ? ["Library/Caches"] : []) : []
    if case let missing = (stores.map(\.title) + folders).uniqued(), !missing.isEmpty {
      return "There is no relevant finding, but the evidence lacks: \(missing.joined(separator: ", "))."
    }
    // An unreadable folder outside every container may itself contain a container.
    let gaps = report.coverage.gaps.filter {
      appIDs.contains($0.app) || $0.app == nil && $0.path.hasSuffix("/")
    }
    return unread(among: gaps, or: own.filter { $0.status != .encrypted })
  }

  private func obstacle(toStore kind: StoreKind) -> String? {
    guard !report.carversNotChecked.contains(kind.id) else {
      return "This kind of evidence cannot contain the store that this test covers."
    }
    let files = artifacts(of: kind)
    let paths = Set(files.map { [$0.app, $0.path] })
    let folders = Self.folders[kind.id] ?? []
    func isInStore(_ path: String) -> Bool { folders.contains { path.contains($0) } }
    let gaps = report.coverage.gaps.filter {
      paths.contains([$0.app, $0.path]) || isInStore($0.path)
        || $0.path.hasSuffix("/")
          && (kind.id == StoreKind.snapshot.id ? appIDs.contains($0.app) : $0.app == nil)
    }
    let opaque = (report.coverage.notRead ?? []).flatMap { $0.paths ?? [] }.filter(isInStore)
    if let doubt = unread(among: gaps, or: files, paths: opaque) { return doubt }
    guard !files.isEmpty else { return "The store that this test covers is not in the evidence." }
    switch kind.id {
    case StoreKind.keyboard.id where report.options.canaries.isEmpty:
      return "The keyboard keeps single words, so the test needs canaries, and none were given."
    case StoreKind.keyboard.id where report.sources.allSatisfy({ $0.evidenceKind == .backup }):
      return "A backup holds only some of the keyboard's files."
    case StoreKind.keyboard.id where files.allSatisfy({ $0.records == 0 }):
      return "No learned word could be read from the keyboard's files."
    case StoreKind.pasteboard.id where report.options.canaries.isEmpty:
      return
        "A value on the pasteboard has no key that identifies it, so the test needs canaries, and none were given."
    case StoreKind.log.id where files.allSatisfy({ $0.app != nil }):
      return "The app's own log files hold no finding, but the evidence lacks the system's log."
    default: return nil
    }
  }

  /// Returns the files of a kind of store. Snapshots are limited to the apps under test, while the other
  /// stores are shared by all apps.
  private func artifacts(of kind: StoreKind) -> [ArtifactSummary] {
    report.artifacts.filter { $0.is(kind) && (kind.id != StoreKind.snapshot.id || appIDs.contains($0.app)) }
  }

  private func unread(among gaps: [Gap], or files: [ArtifactSummary] = [], paths: [String] = []) -> String? {
    let all = (gaps.map(\.path) + files.filter { $0.status != .read }.map(\.path) + paths).uniqued()
    return all.first.map {
      "There is no relevant finding, but \($0)\(all.count > 1 ? " and \(grouped(all.count - 1)) more" : "") could not be read in full."
    }
  }
}
