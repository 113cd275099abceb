import ResidueFormats

/// Runs the second pass of `extract`, which reads each file again after the scan.
///
/// A file's records go to the ``RecordExporter``, which also copies the file if it has a finding. Its decoded
/// values go to the ``Viewer`` and the ``ValueDatabase``.
final class Extraction {
  private(set) var damaged: [FileResult] = []

  private let plan: WorkPlan
  private let scanner: FileScanner
  private let leaking: Set<FileID>
  private let keys: [FileID: FileKeys]
  private let extractor: RecordExporter
  private let viewer: Viewer
  private let findings: ViewerFindings
  private let checksums: ChecksumList

  /// Prepares the pass. `scanned` is the scan's result, which says which files have matches and has the keys
  /// that decrypt encrypted files.
  init(
    _ plan: WorkPlan, scanned: BatchResult, findings: ViewerFindings, to extractor: RecordExporter,
    _ viewer: Viewer
  ) throws {
    self.plan = plan
    self.findings = findings
    self.extractor = extractor
    self.viewer = viewer
    leaking = Set(scanned.results.filter { !$0.matches.isEmpty }.map(\.file))
    keys = scanned.keys
    checksums = try ChecksumList(in: extractor.root)
    scanner = FileScanner(plan)
    scanner.walker.observer = .leavesAndStoredForms { leaf in
      if !leaf.isStoredForm { extractor.values.add(leaf) }
      viewer.add(leaf)
    }
  }

  func run(withMedia: Bool, progress: ((ScanProgress) -> Void)?) throws {
    var files: Int = 0
    var bytes: Int = 0
    var waiting = Array(plan.units.reversed())
    while let id = waiting.popLast() {
      // A file outside the selected containers is mostly other apps' data. Skip it unless it has a match, or
      // is a keyboard cache or a pasteboard.
      guard
        plan.scope.includes(plan.container(of: id)) || leaking.contains(id)
          || ScanScope.isInputStore(plan.path(of: id))
      else { continue }
      var result = FileResult(file: id)
      var wanted: [Companion] = []
      let damage = try scanner.unlocking(id, with: keys[id]) { wanted = try extract(&result, decrypted: $0) }
      if let damage { result.add(damage: [damage.description]) }
      let attachments = plan.attachments(of: id)
      let companions = attachments.filter { wanted.contains($0.companion) }.map(\.file)
      waiting += attachments.filter { !wanted.contains($0.companion) }.map(\.file)
      // Copy the companions too, since the finding may be in a database's `-wal` or in a cached body.
      let isCopied = leaking.contains(id) || withMedia && isMedia(id)
      for file in isCopied ? [id] + companions : [] {
        var ignored = FileResult(file: file)
        guard let source = scanner.open(file, for: &ignored) else { continue }
        try extractor.copy(source, app: plan.containerID(of: file), path: plan.path(of: file))
      }
      try viewer.end(damage: result.damage)
      for file in [id] + companions { try addChecksum(of: file) }
      if !result.damage.isEmpty { damaged.append(result) }
      files += 1 + companions.count
      bytes += result.size
      progress?(ScanProgress(files: files, totalFiles: plan.fileCount, bytes: bytes))
    }
    try extractKeychain()
    for file in plan.keychain.files.flatMap(\.files) { try addChecksum(of: file) }
    try checksums.finish()
  }

  /// Adds a file's hash to `SHA256SUMS`. An unreadable file is skipped, since it is already reported as a
  /// gap.
  private func addChecksum(of id: FileID) throws {
    guard let stored = scanner.reader.storedContent(folder: id.folder, file: id.file),
      let sha256 = FileScanner.sha256(of: stored)
    else { return }
    try checksums.add(sha256, of: scanner.reader.evidencePath(ofFile: id))
  }

  private func isMedia(_ id: FileID) -> Bool {
    guard !plan.isInBundle(id),
      let head = try? scanner.reader.contents(ofFile: id).read(at: 0, upTo: 1024)
    else { return false }
    return FileType.isPicture(head) || FileType.isRecording(head)
  }

  private func extractKeychain() throws {
    let groups = Dictionary(grouping: plan.keychain.entries) { "\($0.app ?? "") \($0.file)" }
    for (_, entries) in groups.sorted(by: { $0.key < $1.key }) {
      let path = plan.keychain.files[entries[0].file].path
      try extractor.begin(app: entries[0].app, store: .keychain, path: path, evidencePath: path, sha256: nil)
      viewer.begin(Viewer.File(app: entries[0].app, path: path, store: .keychain))
      for record in entries.map({ $0.record(revealing: plan.reveal) }) {
        try extractor.add(record)
        viewer.add(record)
      }
      try viewer.end()
    }
  }

  /// Extracts one file, and returns the kinds of companion that its carver read with it.
  private func extract(_ result: inout FileResult, decrypted: (any ByteSource)?) throws -> [Companion] {
    let id = result.file
    let opened = scanner.open(id, for: &result)
    let entry = opened.flatMap { scanner.carver(for: &result, decrypted ?? $0) }
    viewer.begin(
      Viewer.File(
        app: plan.containerID(of: id), path: plan.path(of: id), store: entry?.descriptor.kind ?? .file,
        size: result.size, modified: result.modified, isInBundle: plan.isInBundle(id),
        findings: findings.entries(for: id)))
    guard let stored = opened else { return [] }
    let source = decrypted ?? stored
    // A snapshot's only values come from OCR, which this pass does not run.
    if entry?.descriptor.kind != .snapshot {
      if FileType.isPicture(source.head), let picture = source.bytes(upTo: Limits.loadedBytes) {
        viewer.add(picture: picture)
      }
      try extractor.values.begin(app: plan.containerID(of: id), path: plan.path(of: id))
      let scanned = scanner.rescan(id, decrypted: decrypted, pictures: 0)
      if entry == nil { result.add(damage: scanned?.damage ?? []) }
    }
    guard let entry, !entry.descriptor.readsAppearance else { return [] }
    result.carver = entry.descriptor.id
    try extractor.begin(
      app: plan.containerID(of: id), store: entry.descriptor.kind, path: plan.path(of: id),
      evidencePath: scanner.reader.evidencePath(ofFile: id),
      sha256: FileScanner.sha256(of: stored), modified: result.modified)
    let sink = RecordSink(extractor.add)
    if plan.isFilteredByApp(id) { sink.wants = plan.scope.includes(app:) }
    let neighbours = EvidenceNearbyFiles(of: id, in: plan.evidence, reader: scanner.reader)
    if let error = plan.runner.run(entry, on: source, at: plan.path(of: id), among: neighbours, into: sink) {
      throw error
    }
    if let file = try extractor.end(picture: sink.picture) { viewer.add(pictureFile: file) }
    result.add(damage: sink.damage)
    return entry.descriptor.companions
  }
}
