import ResidueEssentials
import ResidueEvidence

/// Turns the workers' results into a report that holds no found value unless it was asked to.
struct ReportBuilder {
  private let scan: Scan
  private let plan: WorkPlan
  private let totals: (files: Int, bytes: Int, unremarkable: Int)
  let results: [FileResult]
  let files: [FileMatches]
  private let redaction: Redaction
  /// See ``Identification/didPlace``.
  var didPlace: ((String, FileID, Match) -> Void)?
  /// The labels of the canaries that were found, controls among them.
  let foundLabels: Set<String>
  let apps: [App]
  private let stores: [StoreKind]
  private let appIDs: [Printable<String>]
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
      // A file with a finding has no hash in a redacted report.
      if !plan.reveal { batch.results[position].sha256 = nil }
    }
    results = batch.results
    apps = AppList.of(plan.evidence, selection: plan.selection, printer: printer)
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
        report.findings[index].wordAsSurvivor(in: store)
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
    // An archive may end within a file that still reads without complaint.
    let cut = Set(report.coverage.gaps.map { [$0.app, $0.path] })
    for index in report.artifacts.indices
    where !cut.isEmpty && report.artifacts[index].status == .read
      && cut.contains([report.artifacts[index].app, report.artifacts[index].path])
    {
      report.artifacts[index].status = .partial
    }
    report.printedNotes = printer.notes(notes(for: report))
    scan.configuration?.label(&report)
    scan.configuration?.accept(in: &report, afterLogout: scan.options.known.isLogout)
    return report
  }

  private func notes(for report: Report) -> [Note] {
    var notes = plan.evidence.notes.map { Note($0) }
    if plan.isOneUnknownFile(results) {
      notes.append(
        "The source is one file, and no known store or archive. It was searched as text and bytes.")
    }
    if plan.filesOnSystemVolume > 0 {
      notes.append(
        Note(
          "iOS's read-only system volume, where no app can write, was left out. Files on it: \(plan.filesOnSystemVolume).",
          hint: "Pass --system-volume to read it."))
    }
    if case let known = scan.options.known, !known.sources.isEmpty {
      let scope = known.isLogout ? "Only canaries and the values of" : "The search included the values of"
      notes.append(
        "\(scope) \(known.sources.map(\.wrappedValue).joined(separator: ", "))\(known.isLogout ? " are reported" : "")."
      )
    }
    notes += scan.options.known.notesOnCaptures
    if report.isOfLogout { notes += scan.options.known.notesOnLogout(installs: plan.installs, by: printer) }
    if !plan.selection.groupsLeftOut.isEmpty {
      let groups = plan.selection.groupsLeftOut.map { printer.appID($0).wrappedValue }.joined(separator: ", ")
      // A client is not told of the other apps on the device.
      notes.append(
        Note("App groups left out: \(groups). Add any that the app uses with --app.", forClient: ""))
    }
    if !plan.selection.nameless.isEmpty {
      let search = scan.canaries.isEmpty ? "were left out" : "were searched for canaries only"
      let names = plan.selection.nameless.sorted().map { appIDs[$0].wrappedValue }
      let more = names.count > 5 ? " and \(names.count - 5) more" : ""
      notes.append(
        Note(
          "Containers that nothing names \(search): \(names.prefix(5).joined(separator: ", "))\(more).",
          hint: "Add any that is the app's with --app."))
    }
    notes += Set(results.flatMap(\.notes)).sorted() + plan.keychain.notes
    notes += KeySearchLimit.allCases.compactMap(note)
    for artifact in report.artifacts.filter({ $0.status == .encrypted && ($0.is(.realm) || $0.is(.sqlite)) })
      .prefix(10)
    {
      notes.append(
        "\([artifact.app, artifact.path].compactMap(\.self).joined(separator: " › ")): \(artifact.detail ?? "encrypted")."
      )
    }
    let links = plan.evidence.bareEntries.count {
      !$0.path.hasSuffix("/") && plan.selection.includes($0.container)
        && !plan.selection.leavesOut($0.path, in: $0.container)
    }
    if links > 0 { notes.append("Links and special files, which are not followed: \(links).") }
    return notes
  }

  private func note(about limit: KeySearchLimit) -> Note? {
    let files = results.filter { $0.keySearchLimits.contains(limit) }.map(\.file)
    guard !files.isEmpty else { return nil }
    // A found word is masked only as a whole name, which it no longer is once the path stands in a sentence.
    let names = files.prefix(3).map { file in
      [app(of: plan.container(of: file)), printer.text(plan.path(of: file))].compactMap { $0?.wrappedValue }
        .joined(separator: " › ")
    }
    let more = files.count > names.count ? " and \(files.count - names.count) more" : ""
    return
      "The search for keys reached a limit, so \(limit.rawValue) in \(names.joined(separator: ", "))\(more)."
  }

  private func app(of container: Int?) -> Printable<String>? {
    container.map { appIDs[$0] }
  }

  private var mediaFiles: [String?: Int] {
    results.reduce(into: [:]) { counts, result in
      let isSound = result.carver == nil && result.notRead.contains { $0.kind == NotRead.Kind.media.rawValue }
      guard result.is(.picture) || isSound, !plan.isInBundle(result.file) else { return }
      counts[app(of: plan.container(of: result.file))?.wrappedValue, default: 0] += result.files
    }
  }

  private func rank(_ app: String?) -> Int { appOrder[app] ?? .max }

  private var options: SearchDescription {
    var options = SearchDescription()
    options.canaries = Set(scan.canaries.map(\.label)).subtracting(scan.controlLabels).sorted()
    options.controls = scan.controlLabels.isEmpty ? nil : scan.controlLabels.sorted()
    // Without a fresh install, a diff must not take the lack of `logout.kept` for a fix.
    let comparesContents = scan.options.known.freshContents != nil
    options.rules = plan.detector.rules.filter { comparesContents || $0.ruleID != .keptData }.map(\.id)
      .sorted()
    options.customRules = plan.detector.rules.filter { $0.origin == .team || $0.origin == .plugIn }.map(\.id)
      .sorted()
    options.valuesFrom =
      scan.options.known.sources.isEmpty ? nil : scan.options.known.sources.map(\.wrappedValue)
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
    var identification = Identification(
      plan: plan, redaction: redaction, stores: stores, showsEnds: scan.options.partial)
    identification.didPlace = didPlace.map { didPlace in { didPlace($0, results[$1].file, $2) } }
    for file in files { identification.add(file) }
    return identification.findings(rankingAppsBy: rank)
  }

  private var artifacts: [ArtifactSummary] {
    let reader = plan.evidence.makeReader()
    var artifacts: [ArtifactSummary] = []
    artifacts.reserveCapacity(results.count)
    var picturePlaces: Set<[String?]> = []
    for result in results where result.isArtifact {
      guard
        !plan.isReadByApp(result.file) || !result.matches.isEmpty || !result.damage.isEmpty
          || result.records > 0
      else { continue }
      // A cache has thousands of pictures, and one of them is enough to show a diff that it exists.
      if result.is(.picture), result.matches.isEmpty, result.damage.isEmpty {
        let app = app(of: plan.container(of: result.file))?.wrappedValue
        let place = PlaceTemplate.of(path: plan.path(of: result.file), app: app)
        guard !plan.isInBundle(result.file), picturePlaces.insert([app, place]).inserted else { continue }
      }
      let path = plan.path(of: result.file)
      var artifact = ArtifactSummary(
        carver: result.carver ?? StoreKind.file.id, app: app(of: plan.container(of: result.file)),
        path: printer.text(path))
      let stored = reader.evidencePath(folder: result.file.folder, file: result.file.file)
      if stored.utf8.reversed().starts(with: "/\(path)".utf8.reversed()) {
        // The way to the container is the same for all its files, and the printer remembers it.
        let lead = String(decoding: stored.utf8.dropLast(path.utf8.count), as: UTF8.self)
        artifact.$evidencePath = printer.text(lead).map { [path = artifact.path] in $0 + path }
      } else {
        artifact.$evidencePath = printer.text(stored)
      }
      // A backup names each file by the hash of its path.
      if PlaceTemplate.isMasked(artifact.path), !PlaceTemplate.isMasked(artifact.evidencePath) {
        artifact.$evidencePath = printer.text(Scrubber.mask)
      }
      artifact.status = result.status
      artifact.records = result.records
      artifact.size = result.size
      artifact.modified = result.modified.flatMap(Timestamp.iso8601)
      artifact.sha256 = result.sha256
      artifact.protectionClass = result.protectionClass
      (artifact.picture, artifact.keyIn) = (result.picture, result.keyIn)
      artifact.$detail = Printable(result.detail.map(printer.text))
      artifact.$inventory = Printable(result.inventory.map(printer.inventory))
      artifacts.append(artifact)
    }
    artifacts += plan.keychain.files.map { plan.keychain.artifact(for: $0, by: printer) }
    let keys = artifacts.map { (rank($0.app), $0.path, $0.evidencePath) }
    return artifacts.indices.sorted { keys[$0] < keys[$1] }.map { artifacts[$0] }
  }

  private var coverage: Coverage {
    var coverage = Coverage()
    (coverage.files, coverage.bytes) = (totals.files, totals.bytes)
    var outcomes = FileOutcomes()
    outcomes.read = totals.unremarkable
    for result in results { outcomes[keyPath: result.outcome] += result.files }
    for file in plan.keychain.files {
      let count = max(file.files.count, 1)
      (coverage.files, coverage.bytes) = (coverage.files + count, coverage.bytes + file.size)
      if file.damage.isEmpty { outcomes.read += count } else { outcomes.gap += count }
    }
    coverage.outcomes = outcomes
    coverage.notRead = NotRead.totals(
      of: results.flatMap { result in
        NotRead.reported(ofFile: result.notRead).map { entry in
          var entry = entry
          entry.$app = Printable(app(of: plan.container(of: result.file)))
          if entry.kind == NotRead.Kind.opaque.rawValue {
            entry.$paths = Printable(printer.texts([plan.path(of: result.file)]))
          }
          return entry
        }
      })
    // A container may have a keyboard cache of its own. Of the device's other stores, a backup has only stray files.
    let isBackup = plan.evidence.description.sourceKind == .backup
    let fed = Set(results.compactMap(\.carver)).filter { !isBackup || $0 == StoreKind.keyboard.id }
    coverage.notInSource = stores.filter { store in
      guard store != .keychain else { return plan.keychain.files.isEmpty }
      return plan.evidence.homesNotInSource.contains(store.home)
        && !(store.isOutsideContainers && fed.contains(store.id))
    }.map(\.id)
    coverage.foldersNotInSource = plan.evidence.foldersNotInSource
    if case let roots = plan.evidence.systemVolumeRoots, !roots.isEmpty {
      coverage.$systemVolumeRoots = Printable(printer.texts(roots))
    }
    coverage.ciphertexts = CiphertextPlaces.all(in: results, plan: plan, printer: printer, app: app)
    coverage.gaps =
      gaps + scan.options.known.gaps + (scan.canaries.isEmpty ? [] : scan.options.known.gapsOfCaptures)
      + scan.options.known.gaps(ofSignedOut: plan.evidence.description.sourceKind, apps: apps)
    return coverage
  }

  var gaps: [Gap] {
    plan.gaps(among: results, by: printer).sorted {
      (rank($0.app), $0.path, $0.reason) < (rank($1.app), $1.path, $1.reason)
    }
  }
}
