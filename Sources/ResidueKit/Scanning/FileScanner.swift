import ResidueEvidence
import ResidueFormats

/// Scans one file at a time, together with its companions. Each worker owns one scanner.
///
/// The file's carver runs first, and its records are matched as they arrive. A raw pass then searches the
/// bytes for anything that the records do not explain, such as a token in a database's free pages.
final class FileScanner {
  /// How much of the usual work to skip. Each time a file crashes or hangs a worker, it is retried with the
  /// next case.
  enum Caution: Int, Codable { case none, rawOnly, canariesOnly }

  /// A file to scan, and how to scan it.
  private struct Request {
    let file: FileID
    var caution: Caution = .none
    /// The decrypted contents to scan in place of the stored ones.
    var decrypted: (any ByteSource)?
    /// The number of pictures to read with OCR at once. With 0, they are set aside for a ``PictureJob``.
    var pictures: Int = 0
    var hasSimilarFiles: Bool = false
  }

  /// The state of the file being scanned.
  private struct FileState {
    var result: FileResult
    let caution: Caution
    var matches: FileObservations
    /// What the search of the raw bytes has to look for, once the carver has run.
    var pass: Walker.RawPass = .everything
    /// Whether a carver read all the live data, so that anything else the raw pass finds is deleted data.
    var isFullyCarved: Bool = false
    /// The size of each neighbouring file that the carver opened.
    var opened: [FileID: Int] = [:]
    /// The app that the whole file belongs to, if its carver named one.
    var owner: String?
    /// Outlines the file's contents for a logout's comparison. Nil in any other scan.
    var contents: ContentReader?
    /// The file's bytes before any decryption, for its hash. Nil if the file could not be opened.
    var stored: (any ByteSource)?
    var isInBundle: Bool = false
    /// What the walker looks for in the file. In one of iOS's stores, a selected app's records are searched
    /// for everything, whatever this is.
    var focus: Walker.Focus = .columns
    /// Whether the file is classified together with files like it, such as `people/*.json`, as one row of a
    /// table.
    var isGrouped: Bool = false
    /// The size of the file and of the companions that were read with it.
    var totalSize: Int = 0
    /// The files that looked like companions, but that the carver does not read.
    var unclaimed: [FileID] = []
  }

  /// The largest file that is loaded into memory once and shared by the carver, the raw pass and the hash.
  private static let sharedReadLimit: Int = 8 << 20

  /// The largest file that is classified together with similar files. A larger one is more than a single
  /// record.
  private static let largestSimilarFile: Int = 64 << 10

  /// The extensions for which random-looking contents mean that the file is an encrypted store.
  private static let storeExtensions: [Bytes] = [
    ".plist", ".json", ".store", ".archive", ".enc", ".encrypted",
  ]

  let plan: WorkPlan
  let reader: EvidenceReader
  let walker: Walker
  /// Called with the size of each file as it is opened, so that the worker can extend its deadline.
  var willRead: (Int) -> Void = { _ in }
  /// Called before each picture is read, since a picture gets the same time limit as a file.
  var willReadPicture: () -> Void = {}
  /// The files of a series such as `people/*.json` that have been read. They are classified together once the
  /// series ends.
  private var similarFiles: [FileState] = []
  /// Cached lookups for the previous file's folder, since the next file is usually in the same one.
  private var folder: (index: Int, components: [Bytes], dispatch: CarverDispatch, notes: FolderCache)

  init(_ plan: WorkPlan) {
    self.plan = plan
    reader = plan.evidence.makeReader()
    walker = Walker(plan.detector)
    folder = (-1, [], plan.runner.dispatch, FolderCache())
  }

  /// Scans a file with its companions, and then any files that only looked like its companions.
  ///
  /// With `hasSimilarFiles`, the file's result may be held back until ``classifySimilarFiles(into:)``.
  func scan(
    _ id: FileID, caution: Caution = .none, hasSimilarFiles: Bool = false, into batch: inout BatchResult
  ) {
    let request = Request(file: id, caution: caution, hasSimilarFiles: hasSimilarFiles)
    var unclaimed = Array(process(request, into: &batch).reversed())
    while let next = unclaimed.popLast() {
      unclaimed += process(Request(file: next, caution: caution), into: &batch).reversed()
    }
  }

  /// Scans one file and its companions again, and returns the result if there is anything to report.
  ///
  /// - Parameters:
  ///   - decrypted: The contents to scan in place of the stored ones, or nil.
  ///   - pictures: The number of pictures in the file that may be read with OCR.
  @discardableResult
  func rescan(_ id: FileID, decrypted: (any ByteSource)?, pictures: Int) -> FileResult? {
    var batch = BatchResult()
    _ = process(Request(file: id, decrypted: decrypted, pictures: pictures), into: &batch)
    return batch.results.first
  }

  /// Scans a file and adds its result to `batch`. Returns any files that looked like its companions, but that
  /// its carver did not read.
  private func process(_ request: Request, into batch: inout BatchResult) -> [FileID] {
    var work = walk(request, inFull: false, batch: &batch)
    if needsFullPass(work) {
      _ = walker.takeColumns()
      work = walk(request, inFull: true, batch: &batch)
    }
    batch.files += work.result.files
    batch.bytes += work.totalSize
    if request.caution == .none {
      work.matches.add(walker.searchPathComponent(named: plan.name(of: request.file)))
    }
    let waiting = request.pictures == 0 ? walker.waitingPictures : []
    batch.pictures += waiting.map { PictureJob(file: request.file, picture: $0) }
    finish(&work, waiting: waiting)
    if work.isGrouped {
      walker.endSimilarFile()
      similarFiles.append(work)
    } else {
      report(work, judgedAs: walker.takeColumns(), into: &batch)
    }
    return work.unclaimed
  }

  /// Opens a file and walks it with its companions. `inFull` looks for everything, even where
  /// ``WorkPlan/focus(on:isInBundle:)`` asks for less. Unless the file joins the waiting ``similarFiles``,
  /// their results are added to `batch` first.
  private func walk(_ request: Request, inFull: Bool, batch: inout BatchResult) -> FileState {
    let id = request.file
    var work = FileState(
      result: FileResult(file: id), caution: request.caution, matches: FileObservations(plan.detector))
    work.stored = open(id, for: &work.result)
    work.totalSize = work.result.size
    work.isGrouped = request.hasSimilarFiles && !inFull && work.result.size <= Self.largestSimilarFile
    if !work.isGrouped { classifySimilarFiles(into: &batch) }
    let pictures = plan.runner.options.pictureReading == .all ? .max : request.pictures
    begin(id, size: work.result.size, pictures: pictures)
    work.isInBundle = walker.ledger.isInBundle
    // Similar files form one table, so the classifier needs the columns of each of them.
    work.focus =
      inFull || work.isGrouped
      ? .columns : walker.observer?.focus ?? plan.focus(on: id, isInBundle: work.isInBundle)
    walker.focus = work.focus
    if work.isGrouped { walker.beginSimilarFile() }
    let attachments = plan.attachments(of: id)
    guard let source = request.decrypted ?? work.stored, source.size > 0 else {
      work.unclaimed = attachments.map(\.file)
      return work
    }
    let wanted = readMainFile(source, &work)
    work.unclaimed = attachments.filter { !wanted.contains($0.companion) }.map(\.file)
    for companion in attachments where wanted.contains(companion.companion) {
      let size = readCompanion(companion, &work)
      work.result.files += 1
      work.totalSize += size
      work.unclaimed += plan.attachments(of: companion.file).map(\.file)
    }
    return work
  }

  /// Returns whether a file that was searched for only some kinds of data has to be searched again for all.
  ///
  /// Once a file has a match, the skipped values matter too. They show whether an e-mail address in a bundle
  /// is a business contact, and which names have to be masked in a canary's location.
  private func needsFullPass(_ work: FileState) -> Bool {
    guard walker.observer == nil else { return false }
    return work.focus == .knownValues && work.matches.hasKnownValue
      || work.focus == .rules && walker.hasSkippedRows && work.matches.hasContact
  }

  /// Classifies the waiting similar files as one table, and adds their results to `batch`.
  func classifySimilarFiles(into batch: inout BatchResult) {
    guard !similarFiles.isEmpty else { return }
    for (work, columns) in zip(similarFiles, walker.takeColumnsOfSimilarFiles()) {
      report(work, judgedAs: columns, into: &batch)
    }
    similarFiles = []
  }

  /// Prepares the walker for a file, and gives it the configuration's marks that apply there.
  func begin(_ id: FileID, size: Int, pictures: Int) {
    let ledger = UnreadContentLedger(isInBundle: plan.isInBundle(id), picturesAllowed: pictures)
    ledger.didAdmit = willReadPicture
    let path = plan.path(of: id)
    walker.begin(size: size, path: path, queue: SDK.owning(path)?.queue, ledger: ledger)
    guard !plan.detector.marks.isEmpty else { return }
    let container = plan.container(of: id)
    let app = plan.containerID(of: id)
    // In one of iOS's stores, each record may belong to a different app, so every app's marks apply.
    let marks = plan.detector.marks.filter {
      ($0.isOf(app: app) || plan.scope.isSystemOwned(container)) && $0.isIn(file: path)
    }
    walker.setMarks(to: marks, in: app)
  }

  /// Runs the carver and the raw pass on a file. Returns the kinds of companion that the carver reads with
  /// it.
  private func readMainFile(_ source: any ByteSource, _ work: inout FileState) -> [Companion] {
    let id = work.result.file
    let isIntact = work.result.damage.isEmpty
    let entry = carver(for: &work.result, source)
    guard entry?.descriptor.namesApps == true || !plan.isFilteredByApp(id) else { return [] }
    work.result.carver = entry?.descriptor.id
    work.contents = plan.contentReader(for: id, carver: work.result.carver)
    if work.caution != .none {
      work.pass = work.caution == .rawOnly ? .flat : .canaries
    } else {
      if let entry { carve(source, with: entry, &work) }
      if isIntact, isOpaqueStore(id, source, work.result, entry) { work.result.markEncrypted() }
    }
    let wasRead = work.caution == .none && [.read, .partial].contains(work.result.status)
    work.result.storedLocations = work.contents?.finish(with: source, wasRead: wasRead) ?? []
    work.matches.addRaw(
      matches: walker.searchRawBytes(of: source, named: plan.name(of: id), work.pass),
      asDeleted: work.isFullyCarved
    )
    return entry?.descriptor.companions ?? []
  }

  /// Runs the raw pass on a companion file, and returns the file's size.
  private func readCompanion(_ attachment: WorkPlan.Attachment, _ work: inout FileState) -> Int {
    let file = attachment.file
    let isSuffix = attachment.companion.isSuffix
    // A file in a companion folder, such as a cached body, needs no raw pass if the carver has emitted it.
    if work.isFullyCarved, !isSuffix, let size = work.opened[file] { return size }
    var part = FileResult(file: file)
    if let source = open(file, for: &part) {
      work.matches.addRaw(
        matches: walker.searchRawBytes(of: source, isSuffix ? work.pass : .salvage),
        asDeleted: work.isFullyCarved)
    }
    work.result.add(damage: part.damage.map { "\(plan.name(of: file)): \($0)" })
    return part.size
  }

  /// Opens a file and records its size and attributes in `result`. On failure, records the damage and returns
  /// whatever can be salvaged.
  func open(_ id: FileID, for result: inout FileResult) -> (any ByteSource)? {
    do {
      let file = try reader.open(folder: id.folder, file: id.file)
      result.size = file.source.size
      result.modified = file.modified
      result.protectionClass = file.protectionClass
      willRead(result.size)
      return result.size <= Self.sharedReadLimit ? MemorySource(try file.source.readAll()) : file.source
    } catch {
      result.add(damage: [error.description])
      return reader.salvage(folder: id.folder, file: id.file)
    }
  }

  /// Returns the first carver that claims the file, or nil if none does. A read error is recorded in
  /// `result`.
  func carver(for result: inout FileResult, _ source: any ByteSource) -> CarverDispatch.Entry? {
    let id = result.file
    if folder.index != id.folder {
      let components = Bytes(utf8: plan.evidence.folders[id.folder].path).parts(separatedBy: "/")
      folder = (id.folder, components, plan.runner.dispatch.narrowed(toFolder: components), FolderCache())
    }
    folder.components.append(Bytes(utf8: plan.name(of: id)))
    defer { folder.components.removeLast() }
    do {
      return try plan.runner.carver(
        for: folder.components, source, among: folder.dispatch,
        companions: plan.attachments(of: id).map(\.companion))
    } catch {
      result.add(damage: [error.description])
      return nil
    }
  }

  /// Returns whether a file looks encrypted although its carver or its extension says that it is a store.
  private func isOpaqueStore(
    _ id: FileID, _ source: any ByteSource, _ result: FileResult, _ entry: CarverDispatch.Entry?
  ) -> Bool {
    let isExpected =
      result.carver != nil
      ? !result.damage.isEmpty && entry?.descriptor.kind.isWrittenBySystem == false
      : Self.storeExtensions.contains(where: Bytes(utf8: plan.name(of: id)).hasSuffix)
    guard isExpected, let start = try? source.read(at: 0, upTo: 64 << 10), Entropy.looksEncrypted(start)
    else { return false }
    // A file with a known signature is damaged or compressed, not encrypted, however random the rest looks.
    return !Unwrapping.hasSignature(start)
      && plan.runner.contentDispatch.entry(for: [], start: start, size: source.size) == nil
  }

  /// Runs a carver, matches its records, and chooses the raw pass that follows.
  private func carve(_ source: any ByteSource, with entry: CarverDispatch.Entry, _ work: inout FileState) {
    let neighbours = EvidenceNearbyFiles(
      of: work.result.file, in: plan.evidence, reader: reader, notes: folder.notes)
    neighbours.didOpen = { [self] in
      willRead($0)
      walker.extendBudget(forSize: $0)
    }
    var matches = work.matches
    // iOS's stores mix the records of all apps, so the focus is chosen again for each record.
    let hasOtherApps = work.focus == .knownValues
    func focus(onRecordOf app: String?) {
      walker.focus = plan.scope.includes(app: app) ? .columns : .knownValues
    }
    weak var ownSink: RecordSink?
    let sink = RecordSink { [walker, contents = work.contents] record in
      if hasOtherApps { focus(onRecordOf: record.owner ?? ownSink?.owner) }
      matches.add(walker.searchFields(of: record))
      contents?.add(record)
    }
    ownSink = sink
    if plan.isFilteredByApp(work.result.file) { sink.wants = plan.scope.includes(app:) }
    plan.runner.run(
      entry, on: source, at: plan.path(of: work.result.file), among: neighbours, ledger: walker.ledger,
      into: sink)
    if hasOtherApps { focus(onRecordOf: sink.owner) }
    walker.setPicturesAside(readBy: entry)
    matches.add(walker.matchFacts(in: sink.facts))
    work.matches = matches
    work.opened = neighbours.opened
    work.owner = sink.owner
    work.result.applyCarverOutput(sink)
    guard sink.wants(sink.owner) else {
      work.pass = .nothing
      return
    }
    guard !entry.descriptor.readsAppearance else {
      work.pass = .besidesAppearance
      return
    }
    // A custom carver may not emit everything in a file, so what it leaves out is not necessarily deleted.
    work.isFullyCarved = work.result.status == .read && !plan.customCarverIDs.contains(entry.descriptor.id)
    if work.isFullyCarved {
      work.pass = entry.descriptor.recoversFreeSpace ? .canaries : .unambiguous
    } else {
      work.pass = work.result.status == .unreadable ? .salvage : .flat
    }
  }

  /// Copies the walker's damage, unread parts, notes and ciphertexts into the file's result.
  private func finish(_ work: inout FileState, waiting: [WaitingPicture]) {
    var result = work.result
    defer { work.result = result }
    result.add(damage: walker.damage + work.matches.damage)
    if !result.damage.isEmpty, result.status != .unreadable {
      result.status = work.stored == nil ? .unreadable : .partial
    }
    if walker.ledger.isEncrypted, result.carver == nil, result.damage.isEmpty { result.markEncrypted() }
    let waitingItems = Set(waiting.flatMap(\.items))
    if result.status == .read { result.notRead = walker.ledger.notRead { !waitingItems.contains($0) } }
    // Undecoded parts of web caches and of iOS's own files are not listed, since the app did not encode them.
    if result.notRead.contains(where: \.isPart),
      [StoreKind.urlCache, .webCache].contains(where: result.is)
        || plan.scope.isSystemOwned(plan.container(of: result.file))
          && (plan.container(of: result.file) != nil
            || plan.path(of: result.file).contains("mobile/Library/"))
    {
      result.notRead.removeAll(where: \.isPart)
    }
    result.hasWaitingPictures = !waiting.isEmpty
    result.notes = walker.ledger.notes.sorted()
    // Skip the key search in web caches and logs, whose ciphertexts come from servers, and in bundles, which
    // have no user data.
    if !walker.ledger.isInBundle, ![StoreKind.urlCache, .webCache, .log].contains(where: result.is) {
      result.ciphertexts = walker.ciphertexts.entries
      // The walker reads a large file in pieces and never queues it as a ciphertext, so record that it was
      // too large.
      if result.carver == nil, result.size > Limits.parsedBytes, result.looksEncrypted {
        result.ciphertexts.append(Ciphertext(size: result.size, state: .overLimit))
      }
    }
  }

  /// Applies the ``Judge``'s tests that need only one file, and adds the result to `batch`.
  private func report(_ work: FileState, judgedAs columns: ClassifiedColumns, into batch: inout BatchResult) {
    var result = work.result
    // Only iOS's stores may attribute a record to an app. In an app's container, everything belongs to that
    // app.
    let isSystemOwned = plan.scope.isSystemOwned(plan.container(of: result.file))
    let isInBundle = work.isInBundle
    if !isInBundle { result.cellHashes = columns.cellHashes }
    result.matches = work.matches.judged(with: columns, isInBundle: isInBundle).map { match in
      let owner = isSystemOwned ? match.owner ?? work.owner : nil
      return owner == match.owner ? match : match.updatingProvenance { $0.owner = owner }
    }
    if !result.matches.isEmpty {
      result.backup = reader.backupReach(ofFile: result.file)
    }
    // A file with a match is hashed only with `--reveal`, since its hash could confirm a guess at the value.
    if result.matches.isEmpty ? result.isArtifact && !result.is(.picture) : plan.reveal {
      result.sha256 = work.stored.flatMap(Self.sha256)
    }
    if result.isWorthReporting {
      batch.results.append(result)
    } else {
      batch.unremarkable += result.files
    }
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
