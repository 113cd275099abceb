import ResidueFormats

/// Takes each file of a plan to the ``Extractor``: its records, its decoded values, and itself if it leaks.
final class Extraction {
  private(set) var damaged: [FileResult] = []
  /// The files that no carver reads and that have no finding.
  private(set) var leftOut: Int = 0

  private let plan: WorkPlan
  private let scanner: FileScanner
  private let leaking: Set<FileID>
  private let keys: [FileID: FileKeys]
  private let extractor: Extractor

  init(_ plan: WorkPlan, leaking: Set<FileID>, keys: [FileID: FileKeys], to extractor: Extractor) {
    (self.plan, self.leaking, self.keys, self.extractor) = (plan, leaking, keys, extractor)
    scanner = FileScanner(plan)
    scanner.walker.observer = .leaves(extractor.values.add)
  }

  func run(withMedia: Bool, progress: ((ScanProgress) -> Void)?) throws {
    var (files, bytes): (Int, Int) = (0, 0)
    var waiting = Array(plan.units.reversed())
    while let id = waiting.popLast() {
      // The system's stores are mostly other apps' data.
      guard
        plan.selection.includes(plan.container(of: id)) || leaking.contains(id)
          || Selection.isInputStore(plan.path(of: id))
      else { continue }
      var result = FileResult(file: id)
      var wanted: [Companion] = []
      let damage = try scanner.unlocking(id, with: keys[id]) { wanted = try extract(&result, decrypted: $0) }
      if let damage { result.add(damage: [damage.description]) }
      let attachments = plan.attachments(of: id)
      let companions = attachments.filter { wanted.contains($0.companion) }.map(\.file)
      waiting += attachments.filter { !wanted.contains($0.companion) }.map(\.file)
      // A database's finding may lie in its log, and a cache's in one of its bodies.
      let isCopied = leaking.contains(id) || withMedia && isMedia(id)
      for file in isCopied ? [id] + companions : [] {
        var ignored = FileResult(file: file)
        guard let source = scanner.open(file, for: &ignored) else { continue }
        try extractor.copy(source, app: app(of: file), path: plan.path(of: file))
      }
      if !result.damage.isEmpty {
        damaged.append(result)
      } else if result.carver == nil, !isCopied {
        leftOut += 1
      }
      (files, bytes) = (files + 1 + companions.count, bytes + result.size)
      progress?(ScanProgress(files: files, totalFiles: plan.fileCount, bytes: bytes))
    }
    try extractKeychain()
  }

  private func isMedia(_ id: FileID) -> Bool {
    guard !plan.isInBundle(id),
      let head = try? scanner.reader.open(folder: id.folder, file: id.file).source.read(at: 0, upTo: 1024)
    else { return false }
    return FileType.isPicture(head) || FileType.isRecording(head)
  }

  private func extractKeychain() throws {
    let groups = Dictionary(grouping: plan.keychain.entries) { "\($0.app ?? "") \($0.file)" }
    for (_, entries) in groups.sorted(by: { $0.key < $1.key }) {
      let path = plan.keychain.files[entries[0].file].path
      try extractor.begin(app: entries[0].app, store: .keychain, path: path, evidencePath: path, sha256: nil)
      for entry in entries { try extractor.add(entry.record(revealing: plan.reveal)) }
    }
  }

  private func app(of file: FileID) -> String? {
    plan.container(of: file).map { plan.evidence.containers[$0].id }
  }

  /// Returns the kinds of companion that were read with the file.
  private func extract(_ result: inout FileResult, decrypted: (any ByteSource)?) throws -> [Companion] {
    let id = result.file
    guard let stored = scanner.open(id, for: &result) else { return [] }
    let entry = scanner.carver(for: &result, decrypted ?? stored)
    // Text in pictures is for OCR, which extraction does not keep.
    if entry?.descriptor.kind != .snapshot {
      try extractor.values.begin(app: app(of: id), path: plan.path(of: id))
      var batch = BatchResult()
      scanner.scan(id, decrypted: decrypted, withStrays: false, into: &batch)
      if entry == nil { result.add(damage: batch.results.flatMap(\.damage)) }
    }
    guard let entry, !entry.descriptor.readsAppearance else { return [] }
    result.carver = entry.descriptor.id
    try extractor.begin(
      app: app(of: id), store: entry.descriptor.kind, path: plan.path(of: id),
      evidencePath: scanner.reader.evidencePath(folder: id.folder, file: id.file),
      sha256: FileScanner.sha256(of: stored))
    let sink = RecordSink(extractor.add)
    if plan.isReadByApp(id) { sink.wants = plan.selection.includes(app:) }
    let neighbours = EvidenceNeighbourhood(of: id, in: plan.evidence, reader: scanner.reader)
    let source = decrypted ?? stored
    if let error = plan.runner.run(entry, on: source, at: plan.path(of: id), among: neighbours, into: sink) {
      throw error
    }
    try extractor.end(picture: sink.picture)
    result.add(damage: sink.damage)
    return entry.descriptor.companions
  }
}
