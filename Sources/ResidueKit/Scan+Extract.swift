extension Scan {
  /// Writes what the carvers read into `folder` as files that a person can open. They hold secrets.
  ///
  /// - Returns: How much was written, how many files no carver reads, and what could not be read.
  /// - Throws: If the source cannot be opened, or the folder is in use or cannot be written.
  package func extract(to folder: String) throws -> (files: Int, records: Int, unclaimed: Int, gaps: [Gap]) {
    let plan = try makePlan(isExtracting: true)
    let extractor = try Extractor(folder: folder)
    let scanner = FileScanner(plan)
    var damaged: [FileResult] = []
    var files = 0
    var bytes = 0
    var unclaimed = 0
    var waiting = Array(plan.units.reversed())
    while let id = waiting.popLast() {
      var result = FileResult(file: id)
      let companions = try extract(&result, with: scanner, to: extractor)
      let attachments = plan.attachments(of: id)
      let strays = attachments.filter { !companions.contains($0.companion) }
      waiting += strays.map(\.file)
      if !result.damage.isEmpty { damaged.append(result) } else if result.carver == nil { unclaimed += 1 }
      (files, bytes) = (files + 1 + attachments.count - strays.count, bytes + result.size)
      progress?(ScanProgress(files: files, totalFiles: plan.fileCount, bytes: bytes))
    }
    let written = try extractor.finish()
    return (written.files, written.records, unclaimed, plan.gaps(among: damaged) + extractor.gaps)
  }

  /// Returns the kinds of companion that were read with the file.
  private func extract(
    _ result: inout FileResult, with scanner: FileScanner, to extractor: Extractor
  ) throws -> [Companion] {
    let (plan, id) = (scanner.plan, result.file)
    guard let stored = scanner.open(id, for: &result), let entry = scanner.carver(for: &result, stored),
      !entry.descriptor.readsAppearance
    else {
      return []
    }
    result.carver = entry.descriptor.id
    try extractor.begin(
      app: plan.container(of: id).map { plan.evidence.containers[$0].id }, store: entry.descriptor.kind,
      path: plan.path(of: id), evidencePath: scanner.reader.evidencePath(folder: id.folder, file: id.file),
      sha256: FileScanner.sha256(of: stored))
    let opened = entry.descriptor.kind == .realm ? RealmKeySearch.decrypt(id, with: scanner) : nil
    let sink = RecordSink(extractor.add)
    let neighbours = EvidenceNeighbourhood(of: id, in: plan.evidence, reader: scanner.reader)
    let source = opened?.source ?? stored
    if let error = plan.runner.run(entry, on: source, at: plan.path(of: id), among: neighbours, into: sink) {
      throw error
    }
    try extractor.end(picture: sink.picture)
    result.add(damage: sink.damage + (opened?.damage.map { [$0.description] } ?? []))
    return entry.descriptor.companions
  }
}
