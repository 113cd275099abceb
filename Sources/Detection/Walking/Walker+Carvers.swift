import ResidueFormats
import ResidueModel

/// Passes embedded files and stores to their carvers, and counts the data that nothing can read.
extension Walker {
  /// The size in bytes below which a value cannot be a store that any carver reads.
  private static let smallestStore: Int = 24

  /// Walks the files of an archive. Each file's name is searched, then its carver runs, and then its raw
  /// bytes are searched.
  func walkArchive(_ files: [ArchivedFile], _ context: Context) -> [Match] {
    let byPath = Dictionary(files.map { ($0.name.string, $0.open) }) { _, last in last }
    let notes = FolderCache()
    var found: [Match] = []
    for file in files where !budget.isSpent {
      let neighbours = InMemoryNearbyFiles(of: file.name.string, among: byPath, cache: notes)
      found.add(
        position.at(.key(file.name)) {
          searchKey(named: file.name, context) + walkArchivedFile(file, among: neighbours, context)
        })
    }
    return found
  }

  private func walkArchivedFile(
    _ file: ArchivedFile, among neighbours: InMemoryNearbyFiles, _ context: Context
  ) -> [Match] {
    do {
      let source = try file.open()
      guard budget.spend(source.size) else { return [] }
      return try carveAndWalk(source, at: file.name, among: neighbours, context)
    } catch {
      budget.giveUp(.sanitizing(error), in: context)
      return []
    }
  }

  /// Walks a streamed value, such as the output of a decompressor. A large stream is offered to the carvers
  /// here. A small stream is loaded, and reaches the carvers like any other binary value.
  func walkStream(from source: any ByteSource, _ context: Context) -> [Match] {
    guard source.size > Limits.parsedBytes else { return walkFile(source, context) }
    do { return try carveAndWalk(source, at: "", among: InMemoryNearbyFiles(), context) } catch {
      budget.giveUp(error)
      return []
    }
  }

  /// Runs the carver that claims `source`, if any, and then searches the raw bytes for anything it missed.
  private func carveAndWalk(
    _ source: any ByteSource, at path: Bytes, among neighbours: any NearbyFiles, _ context: Context
  ) throws(FormatError) -> [Match] {
    let carved = try runCarver(on: source, at: path, among: neighbours, context)
    let rest =
      carved.isWhole
      ? searchInPieces(source, onlyForCanaries: true, context)
      : walkFile(source, context.with { $0.isCarved = carved.isRecognised })
    return reconciler.merge(carved.matches, adding: rest)
  }

  /// Counts unrecognised data as not read if it is audio, video or a file that looks encrypted, since a
  /// search of raw bytes cannot see its content. Returns whether the data was counted.
  func countUnread(head: Bytes, size: Int, _ context: Context) -> Bool {
    guard !context.isCarved else { return false }
    var item: UnreadContentLedger.Item { UnreadContentLedger.Item(size: size, sample: head.slice(upTo: 512)) }
    if FileType.isRecording(head) {
      ledger.recordUnread(item, as: .media)
    } else if context.isFile, Entropy.looksEncrypted(head.slice(upTo: 64 << 10)),
      !ExpectedNoise.isKnownFormat(head)
    {
      ledger.recordUnread(item, as: .opaque)
    } else {
      return false
    }
    return true
  }

  /// Records data that is known to be encrypted. If the data is the scanned file itself, the file is reported
  /// as encrypted. If it is embedded, it is counted as an unread part of that file.
  func countEncrypted(source: any ByteSource, _ context: Context) {
    if isTopLevelFile(context) {
      ledger.isEncrypted = true
    } else {
      ledger.recordUnread(UnreadContentLedger.Item(source), as: .opaque)
    }
  }

  /// Passes a value to a carver if the value is an embedded store, such as a database, a Realm or a cookie
  /// jar.
  func carve(value bytes: Bytes, _ context: Context) -> DecodingResult {
    guard bytes.count >= Self.smallestStore, !context.isCarved else { return DecodingResult() }
    do {
      return try runCarver(on: MemorySource(bytes), at: "", among: InMemoryNearbyFiles(), context)
    } catch {
      budget.giveUp(error, in: context)
      return DecodingResult()
    }
  }

  private func runCarver(
    on source: any ByteSource, at path: Bytes, among neighbours: @autoclosure () -> any NearbyFiles,
    _ context: Context
  ) throws(FormatError) -> DecodingResult {
    guard let entry = try runner.carver(for: path.isEmpty ? [] : path.parts(separatedBy: "/"), source) else {
      return DecodingResult()
    }
    var isWhole = false
    let matches = descend(through: LayerFormat(entry.descriptor.id), cost: source.size, context) { outer in
      let context = outer.with {
        $0.name = nil
        $0.showsLines = false
      }
      var found: [Match] = []
      let sink = RecordSink { [self] record in
        found.add(position.inside(nested: record) { walkFields(of: record, isNested: true, context) })
      }
      runner.run(entry, on: source, at: path.string, among: neighbours(), ledger: ledger, into: sink)
      setEmbeddedPicturesAside(readBy: entry, on: source, context)
      if sink.isEncrypted { countEncrypted(source: source, context) }
      for problem in sink.problems.errors { budget.giveUp(problem, in: context) }
      isWhole = sink.damage.isEmpty && entry.descriptor.recoversFreeSpace
      return found + matchers.matches(for: sink.facts, context)
    }
    return DecodingResult(matches: matches, isWhole: isWhole, isRecognised: true)
  }
}
