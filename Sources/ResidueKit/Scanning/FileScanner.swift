import ResidueEvidence
import ResidueFormats

/// Scans files with their companions: the carver first, then the raw pass. Each worker owns one.
final class FileScanner {
  /// How much of the usual work to attempt. Each crash on a file takes a step down.
  enum Caution: Int, Codable { case none, rawOnly, canariesOnly }

  /// Files up to this size are read once, for the carver, the raw pass and the hash.
  private static let sharedReadLimit: Int = 8 << 20

  private static let storeEndings: [String] = [".plist", ".json", ".store", ".archive", ".enc", ".encrypted"]

  let plan: WorkPlan
  let reader: EvidenceReader
  let inspector: Inspector
  /// Told the size of each file as it is opened, so that the time allowed can grow with it.
  var willRead: (Int) -> Void = { _ in }
  private var folder: (index: Int, components: [Bytes]) = (-1, [])

  init(_ plan: WorkPlan) {
    self.plan = plan
    reader = plan.evidence.makeReader()
    inspector = Inspector(plan.detector)
  }

  /// `decrypted` stands in for the file's own content.
  func scan(
    _ id: FileID, caution: Caution = .none, decrypted: (any ByteSource)? = nil, into harvest: inout Harvest
  ) {
    var result = FileResult(file: id)
    var collector = HitCollector()
    let stored = open(id, for: &result)
    let isIntact = result.damage.isEmpty
    let attachments = plan.attachments(of: id)
    var strays = attachments.map(\.file)
    harvest.files += 1
    harvest.bytes += result.size
    inspector.begin(size: result.size)
    if let source = decrypted ?? stored, source.size > 0 {
      let entry = carver(for: id, source)
      let neighbours = EvidenceNeighbourhood(of: id, in: plan.evidence, reader: reader)
      neighbours.didOpen = { [self] in
        willRead($0)
        inspector.extendBudget(forSize: $0)
      }
      result.carver = entry?.descriptor.id
      var pass: Inspector.RawPass = caution == .none ? .everything : caution == .rawOnly ? .flat : .canaries
      if let entry, caution == .none {
        let file = Artifact(
          path: plan.path(of: id), source: source, neighbours: neighbours, options: plan.options)
        pass = carve(file, with: entry, into: &result, &collector)
      }
      if caution == .none, isIntact, isOpaqueStore(id, source, result) {
        (result.status, result.damage, result.records) = (.encrypted, [], 0)
      }
      let isWhole = entry != nil && caution == .none && result.status == .read && !isPlugIn(entry)
      inspector.inspect(file: source, named: plan.name(of: id), pass)
      collector.add(raw: inspector.takeHits(), asRemnants: isWhole)
      let wanted = attachments.filter { entry?.descriptor.companions.contains($0.companion) == true }
      strays = attachments.filter { entry?.descriptor.companions.contains($0.companion) != true }.map(\.file)
      for (file, companion) in wanted {
        harvest.files += 1
        strays += plan.attachments(of: file).map(\.file)
        // The carver has emitted each body that it opened as a value of its own.
        if isWhole, !companion.isSuffix, let size = neighbours.opened[file] {
          harvest.bytes += size
          continue
        }
        var part = FileResult(file: file)
        if let source = open(file, for: &part) {
          inspector.inspect(file: source, companion.isSuffix ? pass : .salvage)
        }
        collector.add(raw: inspector.takeHits(), asRemnants: isWhole)
        result.add(damage: part.damage.map { "\(plan.name(of: file)): \($0)" })
        harvest.bytes += part.size
      }
    }
    if caution == .none { inspector.inspect(fileName: plan.name(of: id)) }
    collector.add(inspector.takeHits())
    finish(&result, collector, source: stored)
    if result.isWorthReporting { harvest.results.append(result) }
    for stray in strays { scan(stray, caution: caution, into: &harvest) }
  }

  func open(_ id: FileID, for result: inout FileResult) -> (any ByteSource)? {
    do {
      let file = try reader.open(folder: id.folder, file: id.file)
      (result.size, result.modified, result.protectionClass) = (
        file.source.size, file.modified, file.protectionClass
      )
      willRead(result.size)
      return result.size <= Self.sharedReadLimit ? MemorySource(try file.source.readAll()) : file.source
    } catch {
      result.add(damage: [error.description])
      return reader.salvage(folder: id.folder, file: id.file)
    }
  }

  func carver(for id: FileID, _ source: any ByteSource) -> CarverDispatch.Entry? {
    guard let head = try? source.read(at: 0, upTo: Claim.headSize), !head.isEmpty, !head.isAppleDouble else {
      return nil
    }
    if folder.index != id.folder {
      folder = (id.folder, Bytes(utf8: plan.evidence.folders[id.folder].path).parts(separatedBy: 0x2F))
    }
    folder.components.append(Bytes(utf8: plan.name(of: id)))
    defer { folder.components.removeLast() }
    return plan.detector.dispatch.entry(for: folder.components, start: head, size: source.size)
  }

  /// Whether a file is ciphertext where a store was expected, by its carver or its name.
  private func isOpaqueStore(_ id: FileID, _ source: any ByteSource, _ result: FileResult) -> Bool {
    let isExpected =
      result.carver.map { $0 != "snapshot" && !result.damage.isEmpty }
      ?? Self.storeEndings.contains(where: plan.name(of: id).hasSuffix)
    guard isExpected, let start = try? source.read(at: 0, upTo: 64 << 10), Entropy.looksEncrypted(start)
    else { return false }
    // A known signature means damage or compression, however random the rest is.
    return !Inspector.hasKnownSignature(start)
      && plan.detector.dispatch.entry(for: [], start: start, size: source.size) == nil
  }

  /// A plug-in need not emit all that a file holds, so what it leaves out may well be live.
  private func isPlugIn(_ entry: CarverDispatch.Entry?) -> Bool {
    entry.map { plan.plugIns.contains($0.descriptor.id) } == true
  }

  /// Returns what is left for the raw pass.
  private func carve(
    _ file: Artifact, with entry: CarverDispatch.Entry, into result: inout FileResult,
    _ collector: inout HitCollector
  ) -> Inspector.RawPass {
    var gathered = HitCollector()
    let sink = RecordSink { [inspector] record in
      inspector.inspect(record)
      if inspector.hasHits { gathered.add(inspector.takeHits()) }
    }
    sink.run(entry.carver, on: file)
    gathered.add(sink.facts.compactMap(plan.detector.hit))
    collector = gathered
    result.add(damage: sink.damage)
    (result.records, result.detail, result.picture) = (sink.liveRecords, sink.detail, sink.picture)
    result.inventory =
      sink.inventory.isEmpty ? nil : sink.inventory.sorted { ($0.kind, $0.name) < ($1.kind, $1.name) }
    guard result.damage.isEmpty else {
      result.status = sink.hasRecords || sink.picture != nil ? .partial : .unreadable
      return sink.hasRecords ? .flat : .salvage
    }
    if sink.isEncrypted { result.status = .encrypted }
    if sink.isEncrypted || isPlugIn(entry) { return .flat }
    return entry.descriptor.recoversFreeSpace ? .canaries : .unambiguous
  }

  private func finish(_ result: inout FileResult, _ collector: HitCollector, source: (any ByteSource)?) {
    result.sightings = collector.sightings
    result.add(
      damage: inspector.damage
        + (collector.isOverflowing ? [FormatError.limit("findings per file").description] : []))
    if !result.damage.isEmpty, result.status != .unreadable {
      result.status = source == nil ? .unreadable : .partial
    }
    if !result.sightings.isEmpty {
      result.backup = reader.backupReach(folder: result.file.folder, file: result.file.file)
    }
    guard result.sightings.isEmpty ? result.isArtifact : plan.reveal else { return }
    result.sha256 = source.flatMap(Self.sha256)
  }

  static func sha256(of source: any ByteSource) -> String? {
    let digest = Digest(.sha256)
    for offset in stride(from: 0, to: source.size, by: 1 << 20) {
      guard let chunk = try? source.read(at: offset, upTo: 1 << 20) else { return nil }
      digest.update(chunk)
    }
    return digest.finish().hex
  }
}

extension Companion {
  fileprivate var isSuffix: Bool { if case .suffix = kind { true } else { false } }
}
