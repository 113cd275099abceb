import ResidueEvidence
import ResidueFormats

/// Scans files with their companions: the carver first, then the raw pass. Each worker owns one.
final class FileScanner {
  /// How much of the usual work to attempt. Each crash on a file takes a step down.
  enum Caution: Int, Codable { case none, rawOnly, canariesOnly }

  /// One file in progress.
  private struct Work {
    var result: FileResult
    let caution: Caution
    var matches: FileObservations
    /// What is left for the raw pass.
    var pass: Walker.RawPass = .everything
    /// Whether a carver read all that is live, which makes anything else a remnant.
    var isWhole: Bool = false
    /// The neighbours that the carver read, with their sizes.
    var opened: [FileID: Int] = [:]
    /// See ``RecordSink/owner``.
    var owner: String?
    /// Set in a logout's scans.
    var contents: ContentReader?
    /// The file as it is stored, for its hash.
    var stored: (any ByteSource)?
    var isInBundle: Bool = false
    /// What is looked for outside the records of the selected apps.
    var focus: Walker.Focus = .columns
  }

  /// Files up to this size are read once, for the carver, the raw pass and the hash.
  private static let sharedReadLimit: Int = 8 << 20

  /// A larger file is more than one record, and is judged alone.
  private static let largestLikeFile: Int = 64 << 10

  private static let storeEndings: [Bytes] = [".plist", ".json", ".store", ".archive", ".enc", ".encrypted"]

  let plan: WorkPlan
  let reader: EvidenceReader
  let walker: Walker
  /// Told the size of each file as it is opened, so that the time allowed can grow with it.
  var willRead: (Int) -> Void = { _ in }
  /// Told of each picture that gets its turn, which has the time that a file has.
  var willReadPicture: () -> Void = {}
  /// The like files that have been read, and wait for the judge to see the rest of their table.
  private var likeFiles: [Work] = []
  /// The folder of the last file, since the next is usually beside it.
  private var folder: (index: Int, components: [Bytes], dispatch: CarverDispatch, notes: FolderNotes)

  init(_ plan: WorkPlan) {
    self.plan = plan
    reader = plan.evidence.makeReader()
    walker = Walker(plan.detector)
    folder = (-1, [], plan.runner.dispatch, FolderNotes())
  }

  /// `decrypted` stands in for the file's own content. Up to `pictures` of those that look worth it are read
  /// at once, and others are set aside.
  /// Strays are files that were taken for its companions and are not.
  /// With `hasLikes`, its result may wait for ``judgeLikeFiles(into:)``.
  /// With `inFull`, everything is looked for, whatever the plan's focus on the file is.
  func scan(
    _ id: FileID, caution: Caution = .none, decrypted: (any ByteSource)? = nil, pictures: Int = 0,
    withStrays: Bool = true, hasLikes: Bool = false, inFull: Bool = false, into batch: inout BatchResult
  ) {
    var work = Work(result: FileResult(file: id), caution: caution, matches: FileObservations(plan.detector))
    let stored = open(id, for: &work.result)
    let attachments = plan.attachments(of: id)
    var strays = attachments.map(\.file)
    var size = work.result.size
    let isJoined = hasLikes && size <= Self.largestLikeFile
    if !isJoined { judgeLikeFiles(into: &batch) }
    begin(id, size: size, pictures: plan.runner.options.pictureReading == .all ? .max : pictures)
    work.isInBundle = walker.ledger.isInBundle
    // Like files are one table, so each has to give the judge its rows.
    work.focus =
      inFull || isJoined
      ? .columns : walker.observer?.focus ?? plan.focus(on: id, isInBundle: work.isInBundle)
    walker.focus = work.focus
    if isJoined { walker.beginLikeFile() }
    if let source = decrypted ?? stored, source.size > 0 {
      let wanted = read(source, &work)
      strays = attachments.filter { !wanted.contains($0.companion) }.map(\.file)
      for companion in attachments where wanted.contains(companion.companion) {
        work.result.files += 1
        size += read(companion, &work)
        strays += plan.attachments(of: companion.file).map(\.file)
      }
    }
    guard !needsFullReading(work) else {
      _ = walker.takeJudgement()
      return scan(
        id, caution: caution, decrypted: decrypted, pictures: pictures, withStrays: withStrays,
        inFull: true,
        into: &batch)
    }
    batch.files += work.result.files
    batch.bytes += size
    if caution == .none { work.matches.add(walker.matches(inName: plan.name(of: id))) }
    let waiting = pictures == 0 ? walker.waitingPictures : []
    batch.pictures += waiting.map { PictureJob(file: id, picture: $0) }
    work.stored = stored
    finish(&work, waiting: waiting)
    if isJoined {
      walker.endLikeFile()
      likeFiles.append(work)
    } else {
      report(work, judgedAs: walker.takeJudgement(), into: &batch)
    }
    for stray in strays where withStrays { scan(stray, caution: caution, into: &batch) }
  }

  /// Whether the file has to be read a second time, in full. What a narrow focus leaves out still matters beside a
  /// match: it tells whether a bundle's e-mail address is a business's, and which names to mask in a canary's place.
  private func needsFullReading(_ work: Work) -> Bool {
    guard walker.observer == nil else { return false }
    return work.focus == .knownValues && work.matches.hasKnownValue
      || work.focus == .rules && walker.hasSkippedRows && work.matches.hasContact
  }

  func judgeLikeFiles(into batch: inout BatchResult) {
    guard !likeFiles.isEmpty else { return }
    for (work, columns) in zip(likeFiles, walker.takeJudgements()) {
      report(work, judgedAs: columns, into: &batch)
    }
    likeFiles = []
  }

  /// Readies the walker for a file.
  func begin(_ id: FileID, size: Int, pictures: Int) {
    let ledger = ReadingLedger(isInBundle: plan.isInBundle(id), picturesAllowed: pictures)
    ledger.didAdmit = willReadPicture
    let path = plan.path(of: id)
    walker.begin(size: size, path: path, queue: SDK.owning(path)?.queue, ledger: ledger)
    guard !plan.detector.marks.isEmpty else { return }
    let container = plan.container(of: id)
    let app = container.map { plan.evidence.containers[$0].id }
    // In one of the system's stores, each record may name another app.
    let marks = plan.detector.marks.filter {
      ($0.isOf(app: app) || plan.selection.isTheSystems(container)) && $0.isIn(file: path)
    }
    walker.take(marked: marks, in: app)
  }

  /// Returns the kinds of companion that the file's carver reads with it.
  private func read(_ source: any ByteSource, _ work: inout Work) -> [Companion] {
    let (id, isIntact) = (work.result.file, work.result.damage.isEmpty)
    let entry = carver(for: &work.result, source)
    guard entry?.descriptor.namesApps == true || !plan.isReadByApp(id) else { return [] }
    work.result.carver = entry?.descriptor.id
    work.contents = plan.contentReader(for: id, carver: work.result.carver)
    if work.caution != .none {
      work.pass = work.caution == .rawOnly ? .flat : .canaries
    } else {
      if let entry { carve(source, with: entry, &work) }
      if isIntact, isOpaqueStore(id, source, work.result, entry) { work.result.markEncrypted() }
    }
    let wasRead = work.caution == .none && [.read, .partial].contains(work.result.status)
    work.result.places = work.contents?.finish(with: source, wasRead: wasRead) ?? []
    work.matches.add(
      raw: walker.matches(inFile: source, named: plan.name(of: id), work.pass), asRemnants: work.isWhole)
    return entry?.descriptor.companions ?? []
  }

  /// Gives a companion its raw pass, and returns its size.
  private func read(_ attachment: WorkPlan.Attachment, _ work: inout Work) -> Int {
    let (file, isSuffix) = (attachment.file, attachment.companion.isSuffix)
    // The carver has emitted each body that it opened as a value of its own.
    if work.isWhole, !isSuffix, let size = work.opened[file] { return size }
    var part = FileResult(file: file)
    if let source = open(file, for: &part) {
      work.matches.add(
        raw: walker.matches(inFile: source, isSuffix ? work.pass : .salvage), asRemnants: work.isWhole)
    }
    work.result.add(damage: part.damage.map { "\(plan.name(of: file)): \($0)" })
    return part.size
  }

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

  func carver(for result: inout FileResult, _ source: any ByteSource) -> CarverDispatch.Entry? {
    let id = result.file
    if folder.index != id.folder {
      let components = Bytes(utf8: plan.evidence.folders[id.folder].path).parts(separatedBy: "/")
      folder = (id.folder, components, plan.runner.dispatch.narrowed(toFolder: components), FolderNotes())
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

  /// Whether a file is ciphertext where a store was expected, by its carver or its name.
  private func isOpaqueStore(
    _ id: FileID, _ source: any ByteSource, _ result: FileResult, _ entry: CarverDispatch.Entry?
  ) -> Bool {
    let isExpected =
      result.carver != nil
      ? !result.damage.isEmpty && entry?.descriptor.kind.isWrittenBySystem == false
      : Self.storeEndings.contains(where: Bytes(utf8: plan.name(of: id)).hasSuffix)
    guard isExpected, let start = try? source.read(at: 0, upTo: 64 << 10), Entropy.looksEncrypted(start)
    else { return false }
    // A known signature means damage or compression, however random the rest is.
    return !Unwrapping.hasSignature(start)
      && plan.runner.contentDispatch.entry(for: [], start: start, size: source.size) == nil
  }

  private func carve(_ source: any ByteSource, with entry: CarverDispatch.Entry, _ work: inout Work) {
    let neighbours = EvidenceNeighbourhood(
      of: work.result.file, in: plan.evidence, reader: reader, notes: folder.notes)
    neighbours.didOpen = { [self] in
      willRead($0)
      walker.extendBudget(forSize: $0)
    }
    var matches = work.matches
    // The system's stores hold the selected apps' records among those of others.
    let hasOtherApps = work.focus == .knownValues
    func focus(onRecordOf app: String?) {
      walker.focus = plan.selection.includes(app: app) ? .columns : .knownValues
    }
    weak var ownSink: RecordSink?
    let sink = RecordSink { [walker, contents = work.contents] record in
      if hasOtherApps { focus(onRecordOf: record.owner ?? ownSink?.owner) }
      matches.add(walker.matches(in: record))
      contents?.add(record)
    }
    ownSink = sink
    if plan.isReadByApp(work.result.file) { sink.wants = plan.selection.includes(app:) }
    plan.runner.run(
      entry, on: source, at: plan.path(of: work.result.file), among: neighbours, ledger: walker.ledger,
      into: sink)
    if hasOtherApps { focus(onRecordOf: sink.owner) }
    walker.setPicturesAside(readBy: entry)
    matches.add(walker.matches(for: sink.facts))
    work.matches = matches
    (work.opened, work.owner) = (neighbours.opened, sink.owner)
    work.result.take(sink)
    guard sink.wants(sink.owner) else {
      work.pass = .nothing
      return
    }
    guard !entry.descriptor.readsAppearance else {
      work.pass = .besidesAppearance
      return
    }
    // A plug-in need not emit all that a file holds, so what it leaves out may well be live.
    work.isWhole = work.result.status == .read && !plan.plugIns.contains(entry.descriptor.id)
    if work.isWhole {
      work.pass = entry.descriptor.recoversFreeSpace ? .canaries : .unambiguous
    } else {
      work.pass = work.result.status == .unreadable ? .salvage : .flat
    }
  }

  private func finish(_ work: inout Work, waiting: [WaitingPicture]) {
    var result = work.result
    defer { work.result = result }
    result.add(damage: walker.damage + work.matches.damage)
    if !result.damage.isEmpty, result.status != .unreadable {
      result.status = work.stored == nil ? .unreadable : .partial
    }
    if walker.ledger.isEncrypted, result.carver == nil, result.damage.isEmpty { result.markEncrypted() }
    let waitingItems = Set(waiting.flatMap(\.items))
    if result.status == .read { result.notRead = walker.ledger.notRead { !waitingItems.contains($0) } }
    // What servers and iOS itself have packed is not the app's to decode.
    if result.notRead.contains(where: \.isPart),
      [StoreKind.urlCache, .webCache].contains(where: result.is)
        || plan.selection.isTheSystems(plan.container(of: result.file))
          && (plan.container(of: result.file) != nil
            || plan.path(of: result.file).contains("mobile/Library/"))
    {
      result.notRead.removeAll(where: \.isPart)
    }
    result.hasWaitingPictures = !waiting.isEmpty
    result.notes = walker.ledger.notes.sorted()
    // Caches of the web hold what servers encrypted, and a bundle nothing of the user's.
    if !walker.ledger.isInBundle, ![StoreKind.urlCache, .webCache, .log].contains(where: result.is) {
      result.ciphertexts = walker.ciphertexts.entries
      // The walker reads a larger file in pieces, so it never offers one.
      if result.carver == nil, result.size > Limits.parsedBytes, result.looksEncrypted {
        result.ciphertexts.append(Ciphertext(size: result.size, state: .overLimit))
      }
    }
  }

  private func report(_ work: Work, judgedAs columns: Judgement, into batch: inout BatchResult) {
    var result = work.result
    // In an app's own container, every file is the app's.
    let isTheSystems = plan.selection.isTheSystems(plan.container(of: result.file))
    let isInBundle = work.isInBundle
    if !isInBundle { result.cellHashes = columns.cellHashes }
    result.matches = work.matches.judged(with: columns, isInBundle: isInBundle).map { match in
      let owner = isTheSystems ? match.owner ?? work.owner : nil
      return owner == match.owner ? match : match.placed { $0.owner = owner }
    }
    if !result.matches.isEmpty {
      result.backup = reader.backupReach(folder: result.file.folder, file: result.file.file)
    }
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
