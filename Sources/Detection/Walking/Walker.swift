import ResidueFormats
import ResidueModel

/// Decodes a file or a record down to its innermost values, and runs the matchers on each value. Each worker
/// owns one walker.
///
/// For example, given a record whose field `data` holds gzipped `{"password": "Fake-Horse-7"}`,
/// ``searchFields(of:)`` returns a match with the key path `data › password` and the encodings `gzip` and
/// `json`.
///
/// The walker stores no matches. Each method returns the matches in the data that it was given, and
/// ``Reconciler`` removes duplicates. Anything that cannot be read is recorded in the ``Budget`` and listed
/// in ``damage``.
///
/// This file has the entry points. The extensions do the rest:
///
/// - `+Records` and `+Trees` follow the fields of records, lists and maps.
/// - `+Layers` decodes wrappings such as base64 and gzip.
/// - `+Text` and `+Binary` search the values that cannot be decoded any further.
/// - `+Files` reads files that are too large to hold in memory.
/// - `+Carvers` passes embedded files and databases to their carvers.
package final class Walker {
  /// How thoroughly to search a file's raw bytes, which depends on how much of the file its carver has read.
  package enum RawPass {
    /// No carver read the file, so it is decoded like any other value.
    case everything
    /// Like `everything`, but a carver has already read what the file displays, such as a picture's text, so
    /// no carver runs on the file again.
    case besidesAppearance
    /// Like `everything`, for a file that its carver found damaged. The damage is not reported a second time.
    case salvage
    /// A carver read part of the file, so the bytes are searched without being parsed again.
    case flat
    /// A carver read all the records. In the bytes around them, only known values and secrets with an
    /// unmistakable format, such as a JWT, are reported.
    case unambiguous
    /// A carver emitted every byte of the file, so the raw bytes are searched only for known values.
    case canaries
    /// The raw bytes are not searched at all.
    case nothing
  }

  /// The minimum that a walk must look for. Each case includes the cases before it.
  package enum Focus: Comparable {
    /// No matches are needed, because an ``Observer`` only lists the values.
    case nothing
    /// Canaries and other known values.
    case knownValues
    /// Values that match a rule.
    case rules
    /// Columns of personal data. Profiling columns for the classifier is a third of a walk's work.
    case columns
  }

  /// The size of the largest file whose name says what its content is, as `access_token.txt` does.
  private static let largestNamedFile: Int = 4096

  /// The parts of the current file that could only be searched as raw bytes, such as recordings.
  package private(set) var ledger: UnreadContentLedger = .init()

  /// The pictures in the current file that look worth reading and are left for a follow-up job.
  package internal(set) var waitingPictures: [WaitingPicture] = []

  /// The values in the current file that look encrypted, for the key search.
  package internal(set) var ciphertexts: CiphertextQueue = .init()
  /// The hashes of the values already considered for ``ciphertexts``, so that repeats can be skipped.
  var seenCiphertexts: HashSet = .init()

  /// The cipher keys with which the walk decrypts values in the current file. Nil if no key is known.
  package var keys: FileKeys?

  let runner: CarverRunner
  let wrappings: WrappingTable = .builtIn
  let position: Position = .init()
  let budget: Budget = .init()
  let cleanValues: CleanValueCache = .init()
  let usesCaches: Bool
  let locator: Locator
  let names: NameCache
  let interest: ScanNeeds
  let matchers: Matchers
  let reconciler: Reconciler
  let profiler: Profiler
  let marks: MarkReader
  private var markedInSimilarFiles: [[MarkedColumn]] = []

  package init(_ detector: Detector) {
    let names = NameCache(detector.names)
    self.names = names
    runner = detector.runner
    usesCaches = detector.usesCaches
    locator = Locator(position, names: names, budget: budget, detector: detector)
    matchers = Matchers(detector, names: names, locator: locator, budget: budget)
    reconciler = Reconciler(detector: detector)
    profiler = Profiler(detector, at: position, locator: locator, names: names, budget: budget)
    let marks = MarkReader(detector, at: position, locator: locator, names: names, budget: budget)
    self.marks = marks
    interest = ScanNeeds(
      budget: budget, wantsShortValues: detector.canarySet.hasShortForms,
      wantsBackslashes: detector.canarySet.hasBackslash
    ) { names.entry(for: $0).meaning.affectsValue || marks.wants(column: $0) }
  }

  /// Resets the walker for a new file of `size` bytes.
  package func begin(
    size: Int, path: @autoclosure @escaping () -> String = "", queue: SDK.Queue? = nil,
    ledger: UnreadContentLedger = .init()
  ) {
    self.ledger = ledger
    waitingPictures = []
    ciphertexts = CiphertextQueue()
    if seenCiphertexts.count > 0 { seenCiphertexts = HashSet() }
    cleanValues.removeAll()
    budget.begin(size: size)
    locator.beginFile()
    position.begin(path: path, queue: queue)
    marks.begin(marks: [], app: nil)
    focus = .columns
  }

  /// The minimum that the walk looks for. A caller may change the focus between records.
  package var focus: Focus = .columns {
    didSet {
      // A value that was clean for a narrower search may have matches for a wider search.
      if focus > oldValue { cleanValues.removeAll() }
      profiler.isActive = focus == .columns
    }
  }

  /// Whether the current file has rows that were not profiled because ``focus`` excluded columns.
  package var hasSkippedRows: Bool { profiler.hasSkippedRows }

  /// Sets the marks that apply to the current file. `app` is the app whose container holds the file.
  package func setMarks(to locations: [MarkedLocation], in app: String?) {
    marks.begin(marks: locations, app: app)
  }

  /// Raises the decoding budget to allow for a companion file of `size` bytes, such as a write-ahead log.
  package func extendBudget(forSize size: Int) { budget.extend(forSize: size) }

  /// The reasons why parts of the current file could not be read. Each reason becomes a gap.
  package var damage: [String] { budget.problems.reasons }

  /// Ends the current file, and returns its classified columns of personal data and its marked columns.
  package func takeColumns() -> ClassifiedColumns {
    endSimilarFile()
    return takeColumnsOfSimilarFiles()[0]
  }

  /// Declares that the file which has just begun is one of several similar files, whose columns are
  /// classified together. See ``Profiler``.
  package func beginSimilarFile() { profiler.beginSimilarFile() }

  package func endSimilarFile() { markedInSimilarFiles.append(marks.takeColumns()) }

  /// Returns the classified and marked columns of each similar file that has ended since the last call.
  package func takeColumnsOfSimilarFiles() -> [ClassifiedColumns] {
    defer { markedInSimilarFiles = [] }
    return zip(profiler.takeClassifiedColumns(), markedInSimilarFiles).map { classified, marked in
      var columns = classified
      columns.marked = marked
      return columns
    }
  }

  /// Returns the matches in the fields of a record that a carver has emitted.
  package func searchFields(of record: Record) -> [Match] {
    budget.resetMatches()
    return locator.addingStatements(
      to: position.inside(record) { walkFields(of: record, isNested: false, Context()) })
  }

  /// Returns a match for each fact that a carver has reported about its store.
  package func matchFacts(in facts: [Fact]) -> [Match] {
    budget.resetMatches()
    return matchers.matches(for: facts, Context())
  }

  /// Returns the matches in a file's raw bytes. `name` is the last component of the file's path.
  package func searchRawBytes(of source: any ByteSource, named name: String = "", _ pass: RawPass) -> [Match]
  {
    budget.resetMatches()
    return locator.addingStatements(to: runRawPass(on: source, named: name, pass))
  }

  private func runRawPass(on source: any ByteSource, named name: String, _ pass: RawPass) -> [Match] {
    switch pass {
    case .everything, .besidesAppearance, .salvage:
      let meaning = meaning(ofFile: name, source)
      return walkFile(
        source,
        Context(SearchMode(isGuess: pass == .salvage, isCarved: pass == .besidesAppearance), name: meaning))
    case .flat, .unambiguous:
      let found = searchInPieces(source, Context(SearchMode(isGuess: true, isCounted: false)))
      return pass == .flat ? found : Judge.keep(found, from: .bytesAroundRecords, by: reconciler.detector)
    case .canaries: return searchInPieces(source, onlyForCanaries: true, Context(SearchMode(isGuess: true)))
    case .nothing: return []
    }
  }

  /// Returns the matches in the name of a file or folder.
  package func searchPathComponent(named name: String, ofFolder: Bool = false) -> [Match] {
    budget.resetMatches()
    let text = Bytes(utf8: name)
    let found = position.searching(name: text, .path(.part(ofFolder ? "folder name" : "file name"))) {
      walkBytes(text, isText: true, Context(SearchMode(isGuess: true, showsLines: false, isCounted: false)))
    }
    return Judge.keep(found, from: .fileName, by: reconciler.detector)
  }

  /// Returns what a small file's name says about its content: `password.txt` is read like a JSON key
  /// `password`. Returns nil for a large file and for a name with a digit.
  private func meaning(ofFile name: String, _ source: any ByteSource) -> NameMeaning? {
    guard source.size <= Self.largestNamedFile else { return nil }
    let name = Bytes(utf8: name)
    let isJSONText = name.hasSuffix(".json") && (try? source.read(at: 0, upTo: 1)) == "\""
    let endings: [Bytes] = isJSONText ? [".json"] : [".txt", ".dat"]
    let stem = name.slice(upTo: name.count - (endings.first(where: name.hasSuffix)?.count ?? 0))
    return stem.contains(where: \.isDigit) ? nil : names.entry(for: stem).meaning
  }
}
