import ResidueEssentials
import ResidueEvidence

/// Builds the report from the workers' results.
///
/// The initialiser collects the values to redact, and applies the ``Judge``'s tests that need all of an app's
/// files. The report contains no found value unless ``ScanOptions/reveal`` is set.
struct ReportBuilder {
  private struct ArtifactOrder: Comparable {
    let app: Int
    let path: String
    let evidencePath: String

    static func < (left: Self, right: Self) -> Bool {
      (left.app, left.path, left.evidencePath) < (right.app, right.path, right.evidencePath)
    }
  }

  let scan: Scan
  let plan: WorkPlan
  private let totals: (files: Int, bytes: Int, unremarkable: Int)
  let results: [FileResult]
  /// The matches that the judge kept, by file, including those of the Keychain and of a logout's comparison.
  let files: [FileMatches]
  private let redaction: Redaction
  /// Called for each match, with the fingerprint of its finding and its file.
  var didAssign: ((String, FileID, Match) -> Void)?
  /// The labels of the canaries that were found, including control canaries.
  let foundLabels: Set<String>
  let apps: [App]
  private let stores: [StoreKind]
  /// The id of each container as the report prints it.
  let appIDs: [Printable<String>]
  private let appOrder: [String?: Int]

  init(scan: Scan, plan: WorkPlan, results batch: consuming BatchResult) {
    self.scan = scan
    self.plan = plan
    totals = (batch.files, batch.bytes, batch.unremarkable)
    stores = scan.allCarvers.map(\.kind).sorted { $0.id < $1.id }
    var files = plan.fileMatches(in: batch.results, stores: stores)
    let canaries = Set(files.lazy.flatMap(\.matches).compactMap(\.canary)).union(
      plan.keychain.entries.flatMap(\.allCanaries))
    foundLabels = Set(canaries.map { scan.canaries[$0].label })
    redaction = Redaction(of: files, plan: plan)
    let printer = redaction.printer
    plan.judge(&files, controls: scan.controlLabels, otherSources: scan.options.known)
    let kept = plan.keptContents(in: batch.results, besides: files, known: scan.options.known)
    self.files = files + kept + plan.keychain.matches(by: plan.detector, known: scan.options.known)
    for file in files { file.result.map { batch.results[$0].matches = file.matches } }
    for file in kept {
      guard let position = file.result else { continue }
      batch.results[position].matches += file.matches
      // A redacted report omits the hash of a file with a finding, since a hash could confirm a guess at the
      // value.
      if !plan.reveal { batch.results[position].sha256 = nil }
    }
    results = batch.results
    apps = AppSummaries.all(plan.evidence, scope: plan.scope, printer: printer)
    appIDs = plan.evidence.containers.map { $0.reportedID(printer) }
    appOrder = Dictionary(uniqueKeysWithValues: apps.enumerated().map { ($1.id, $0) })
  }

  var printer: Printer { redaction.printer }

  func report(startedAt time: String) -> Report {
    var report = Report()
    var source = plan.evidence.description
    source.scannedAt = time
    report.$sources = printer.sources([source])
    report.command = scan.options.command?.printed(source: report.sources[0].name, by: printer)
    report.options = options
    report.stores = stores
    report.apps = apps
    for (app, count) in mediaFiles { appOrder[app].map { report.apps[$0].mediaFiles = count } }
    report.findings = findings
    if report.isOfLogout {
      report.title = "\(report.sources[0].name) after logout"
      for index in report.findings.indices {
        let store = report.storeKind(report.findings[index].carver)
        report.findings[index].rewordForLogout(in: store)
      }
    }
    report.canariesNotInCapture = scan.options.known.canariesNotInCapture(
      among: Set(scan.canaries.map(\.label)))
    let kept = Set(plan.keychain.entries.flatMap(\.allCanaries).map { scan.canaries[$0].label })
    report.canariesInKeychain = kept.isEmpty ? nil : kept.sorted()
    let missing = scan.controlLabels.subtracting(foundLabels)
    report.missingControls = missing.isEmpty ? nil : missing.sorted()
    report.artifacts = artifacts
    report.coverage = coverage
    // A truncated archive can end inside a file that still parses, so mark any artifact with a gap as
    // partial.
    let filesWithGaps = Set(report.coverage.gaps.map { [$0.app, $0.path] })
    for index in report.artifacts.indices
    where !filesWithGaps.isEmpty && report.artifacts[index].status == .read
      && filesWithGaps.contains([report.artifacts[index].app, report.artifacts[index].path])
    {
      report.artifacts[index].status = .partial
    }
    report.printedNotes = printer.notes(notes(for: report))
    scan.configuration?.annotate(&report)
    scan.configuration?.accept(in: &report)
    return report
  }

  func appID(of file: FileID) -> Printable<String>? { plan.container(of: file).map { appIDs[$0] } }

  /// The number of pictures and recordings outside bundles, by app id.
  private var mediaFiles: [String?: Int] {
    results.reduce(into: [:]) { counts, result in
      let isSound = result.carver == nil && result.notRead.contains { $0.kind == NotRead.Kind.media.rawValue }
      guard result.is(.picture) || isSound, !plan.isInBundle(result.file) else { return }
      counts[appID(of: result.file)?.wrappedValue, default: 0] += result.files
    }
  }

  private func rank(_ app: String?) -> Int { appOrder[app] ?? .max }

  private var options: SearchDescription {
    var options = SearchDescription()
    options.canaries = Set(scan.canaries.map(\.label)).subtracting(scan.controlLabels).sorted()
    options.controls = scan.controlLabels.isEmpty ? nil : scan.controlLabels.sorted()
    // List `logout.kept` only if it ran. Otherwise a diff would take the absence of its findings for a fix.
    let comparesContents = scan.options.known.freshContents != nil
    options.rules = plan.detector.rules.filter { comparesContents || $0.ruleID != .keptData }.map(\.id)
      .sorted()
    options.customRules = plan.detector.rules.filter { $0.origin == .team || $0.origin == .plugIn }.map(\.id)
      .sorted()
    options.valuesFrom =
      scan.options.known.evidenceNames.isEmpty ? nil : scan.options.known.evidenceNames.map(\.wrappedValue)
    options.logout = scan.options.known.isLogout ? true : nil
    options.carvers = stores.map(\.id)
    options.apps = scan.options.apps.map { printer.appID($0).wrappedValue }
    options.systemVolume = scan.options.readsSystemVolume ? true : nil
    options.failOn = scan.options.failOn
    options.allowGaps = scan.options.allowGaps
    options.reveal = scan.options.reveal
    options.partial = scan.options.partial ? true : nil
    options.ocr = scan.options.ocrLanguage != nil
    return options
  }

  private var findings: [Finding] {
    var grouper = FindingGrouper(
      plan: plan, redaction: redaction, stores: stores, showsEnds: scan.options.partial)
    grouper.didAssign = didAssign.map { callback in { callback($0, results[$1].file, $2) } }
    for file in files { grouper.add(file) }
    return grouper.findings(rankingAppsBy: rank)
  }

  private var artifacts: [ArtifactSummary] {
    let reader = plan.evidence.makeReader()
    var artifacts: [ArtifactSummary] = []
    artifacts.reserveCapacity(results.count)
    var picturePaths: Set<[String?]> = []
    for result in results where result.isArtifact {
      guard
        !plan.isFilteredByApp(result.file) || !result.matches.isEmpty || !result.damage.isEmpty
          || result.records > 0
      else { continue }
      // A cache has thousands of pictures. Listing one for each pattern, such as `images/*.jpg`, is enough
      // for a diff.
      if result.is(.picture), result.matches.isEmpty, result.damage.isEmpty {
        let app = appID(of: result.file)?.wrappedValue
        let pattern = LocationTemplate.of(path: plan.path(of: result.file), app: app)
        guard !plan.isInBundle(result.file), picturePaths.insert([app, pattern]).inserted else { continue }
      }
      let path = plan.path(of: result.file)
      var artifact = ArtifactSummary(
        carver: result.carver ?? StoreKind.file.id, app: appID(of: result.file),
        path: printer.text(path))
      let stored = reader.evidencePath(ofFile: result.file)
      if stored.utf8.reversed().starts(with: "/\(path)".utf8.reversed()) {
        // Mask the container's path separately: all its files share it, and the printer caches the result.
        let containerPath = String(decoding: stored.utf8.dropLast(path.utf8.count), as: UTF8.self)
        artifact.$evidencePath = printer.text(containerPath).map { [path = artifact.path] in $0 + path }
      } else {
        artifact.$evidencePath = printer.text(stored)
      }
      // A backup names each file by the hash of its path, which could confirm a guess at the masked part.
      if LocationTemplate.isMasked(artifact.path), !LocationTemplate.isMasked(artifact.evidencePath) {
        artifact.$evidencePath = printer.text(Scrubber.mask)
      }
      artifact.status = result.status
      artifact.records = result.records
      artifact.size = result.size
      artifact.modified = result.modified.flatMap(Timestamp.iso8601)
      artifact.sha256 = result.sha256
      artifact.protectionClass = result.protectionClass
      artifact.picture = result.picture
      artifact.keyIn = result.keyIn
      artifact.$detail = Printable(result.detail.map(printer.text))
      artifact.$inventory = Printable(result.inventory.map(printer.inventory))
      artifacts.append(artifact)
    }
    artifacts += plan.keychain.files.map { plan.keychain.artifact(for: $0, by: printer) }
    return artifacts.sorted(byKey: {
      ArtifactOrder(app: rank($0.app), path: $0.path, evidencePath: $0.evidencePath)
    })
  }

  private var coverage: Coverage {
    var coverage = Coverage()
    coverage.files = totals.files
    coverage.bytes = totals.bytes
    var outcomes = FileOutcomes()
    outcomes.read = totals.unremarkable
    for result in results { outcomes[keyPath: result.outcome] += result.files }
    for file in plan.keychain.files {
      let count = max(file.files.count, 1)
      coverage.files += count
      coverage.bytes += file.size
      if file.damage.isEmpty { outcomes.read += count } else { outcomes.gap += count }
    }
    coverage.outcomes = outcomes
    coverage.notRead = NotRead.totals(
      of: results.flatMap { result in
        NotRead.reported(ofFile: result.notRead).map { entry in
          var entry = entry
          entry.$app = Printable(appID(of: result.file))
          if entry.kind == NotRead.Kind.opaque.rawValue {
            entry.$paths = Printable(printer.texts([plan.path(of: result.file)]))
          }
          return entry
        }
      })
    // One of iOS's own stores is not missing if any file of its kind was read. A backup has only stray files
    // of those stores, so there this holds only for the keyboard cache, of which a container may have its
    // own.
    let isBackup = plan.evidence.description.evidenceKind == .backup
    let carversUsed = Set(results.compactMap(\.carver)).filter { !isBackup || $0 == StoreKind.keyboard.id }
    coverage.notInSource = stores.filter { store in
      guard store != .keychain else { return plan.keychain.files.isEmpty }
      return plan.evidence.missingHomes.contains(store.home)
        && !(store.isOutsideContainers && carversUsed.contains(store.id))
    }.map(\.id)
    coverage.foldersNotInSource = plan.evidence.missingFolders
    if case let roots = plan.evidence.systemVolumeRoots, !roots.isEmpty {
      coverage.$systemVolumeRoots = Printable(printer.texts(roots))
    }
    coverage.ciphertexts = CiphertextLocations.all(in: results, plan: plan, printer: printer, app: appID)
    coverage.gaps =
      gaps + scan.options.known.gaps + (scan.canaries.isEmpty ? [] : scan.options.known.gapsOfCaptures)
      + scan.options.known.gaps(ofSignedOut: plan.evidence.description.evidenceKind, apps: apps)
    return coverage
  }

  var gaps: [Gap] {
    plan.gaps(among: results, by: printer).sorted {
      (rank($0.app), $0.path, $0.reason) < (rank($1.app), $1.path, $1.reason)
    }
  }
}
