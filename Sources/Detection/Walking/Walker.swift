import ResidueFormats
import ResidueModel

/// Takes a file apart down to its leaves and returns what the matchers make of them. Each worker owns one.
///
/// It has no matches of its own to edit: each step returns those of what it covered, and the ``Reconciler``
/// joins them. Whatever it gives up on goes to the ``Budget``, and from there into ``damage``.
///
/// This file has the ways in. `+Records` and `+Trees` follow structure, `+Layers` opens wrappings,
/// `+Text` and `+Binary` search what is left, `+Files` reads what is too large to hold, and `+Carvers`
/// hands over what has a carver.
package final class Walker {
  /// How much of a file the raw pass has left to find.
  package enum RawPass {
    /// No carver read it: decode it as any other value.
    case everything
    /// As `everything`, but a carver has read what it shows.
    case besidesAppearance
    /// As `everything`, but its carver has already said what is wrong with it.
    case salvage
    /// A carver read some of it: search its bytes without parsing them again.
    case flat
    /// A carver read all its content: only values that need no context count, in what lies around it.
    case unambiguous
    /// A carver emitted every byte of it.
    case canaries
    /// It is of no use to the scan.
    case nothing
  }

  /// The least that the walk looks for. Each includes those before it.
  package enum Focus: Comparable {
    /// Nothing, since an ``Observer`` only lists the values.
    case nothing
    /// Canaries and other known values.
    case knownValues
    /// What the rules take.
    case rules
    /// The columns that the judge takes, which are a third of a walk's work.
    case columns
  }

  /// A file up to this size may be one value, which its name then names: `access_token.txt`.
  private static let largestNamedFile: Int = 4096

  /// What the file in hand holds that is searched only as bytes.
  package private(set) var ledger: ReadingLedger = .init()

  /// The pictures in the file that look worth reading, and have not had their turn.
  package internal(set) var waitingPictures: [WaitingPicture] = []

  /// What in the file looks encrypted.
  package internal(set) var ciphertexts: CiphertextQueue = .init()
  var seenCiphertexts: HashSet = .init()

  /// The keys that are known for the file, with which the walk opens its ciphertexts.
  package var keys: FileKeys?

  let runner: CarverRunner
  let wrappings: WrappingTable = .builtIn
  let position: Position = .init()
  let budget: Budget = .init()
  let cleanValues: CleanValueCache = .init()
  let usesCaches: Bool
  let locator: Locator
  let names: NameCache
  let interest: Interest
  let matchers: Matchers
  let reconciler: Reconciler
  let profiler: Profiler
  let marks: MarkReader
  private var markedInLikeFiles: [[MarkedColumn]] = []

  package init(_ detector: Detector) {
    let names = NameCache(detector.names)
    self.names = names
    runner = detector.runner
    usesCaches = detector.usesCaches
    locator = Locator(position, names: names, budget: budget, detector: detector)
    matchers = Matchers(detector, names: names, locator: locator, budget: budget)
    reconciler = Reconciler(detector)
    profiler = Profiler(detector, at: position, locator: locator, names: names, budget: budget)
    let marks = MarkReader(detector, at: position, locator: locator, names: names, budget: budget)
    self.marks = marks
    interest = Interest(
      budget: budget, wantsShortValues: detector.canarySet.hasShort,
      wantsBackslashes: detector.canarySet.hasBackslash
    ) { names.entry(for: $0).meaning.isTelling || marks.wants(column: $0) }
  }

  /// Starts on a file of `size` bytes.
  package func begin(
    size: Int, path: @autoclosure @escaping () -> String = "", queue: SDK.Queue? = nil,
    ledger: ReadingLedger = .init()
  ) {
    self.ledger = ledger
    waitingPictures = []
    ciphertexts = CiphertextQueue()
    if seenCiphertexts.count > 0 { seenCiphertexts = HashSet() }
    cleanValues.removeAll()
    budget.begin(size: size)
    locator.begin()
    position.begin(path: path, queue: queue)
    marks.begin(marks: [], app: nil)
    focus = .columns
  }

  /// It may change from one record to the next.
  package var focus: Focus = .columns {
    didSet {
      // A value that held nothing for a narrower search may hold something now.
      if focus > oldValue { cleanValues.removeAll() }
      profiler.isActive = focus == .columns
    }
  }

  /// Whether the file in hand has rows that were not profiled.
  package var hasSkippedRows: Bool { profiler.hasSkippedRows }

  /// Also takes the values at these places of the file in hand, which lies in the container of `app`.
  package func take(marked places: [MarkedPlace], in app: String?) { marks.begin(marks: places, app: app) }

  /// Allows for a companion.
  package func extendBudget(forSize size: Int) { budget.extend(forSize: size) }

  /// Why part of the file went unread.
  package var damage: [String] { budget.problems.reasons }

  /// The personal data and the marked values in the file.
  package func takeJudgement() -> Judgement {
    endLikeFile()
    return takeJudgements()[0]
  }

  /// Says that the file which has just begun is one of several that are judged together. See ``Profiler``.
  package func beginLikeFile() { profiler.beginLikeFile() }

  package func endLikeFile() { markedInLikeFiles.append(marks.takeColumns()) }

  /// One for each of the like files that have ended.
  package func takeJudgements() -> [Judgement] {
    defer { markedInLikeFiles = [] }
    return zip(profiler.takeJudgements(), markedInLikeFiles).map { judgement, marked in
      var judgement = judgement
      judgement.marked = marked
      return judgement
    }
  }

  package func matches(in record: Record) -> [Match] {
    budget.resetMatches()
    return locator.namingStatements(
      of: position.inside(record) { walk(fieldsOf: record, isNested: false, Context()) })
  }

  package func matches(for facts: [Fact]) -> [Match] {
    budget.resetMatches()
    return matchers.matches(for: facts, Context())
  }

  package func matches(inFile source: any ByteSource, named name: String = "", _ pass: RawPass) -> [Match] {
    budget.resetMatches()
    return locator.namingStatements(of: walk(file: source, named: name, pass))
  }

  private func walk(file source: any ByteSource, named name: String, _ pass: RawPass) -> [Match] {
    switch pass {
    case .everything, .besidesAppearance, .salvage:
      let meaning = meaning(ofFile: name, source)
      return walk(
        source,
        Context(SearchMode(isGuess: pass == .salvage, isCarved: pass == .besidesAppearance), name: meaning))
    case .flat: return search(source, Context(SearchMode(isGuess: true, isCounted: false)))
    case .unambiguous:
      return Judge.keep(
        search(source, Context(SearchMode(isGuess: true, isCounted: false))), from: .bytesAroundRecords,
        by: reconciler.detector)
    case .canaries: return search(source, onlyForCanaries: true, Context(SearchMode(isGuess: true)))
    case .nothing: return []
    }
  }

  package func matches(inName name: String, ofFolder: Bool = false) -> [Match] {
    budget.resetMatches()
    let text = Bytes(utf8: name)
    let found = position.searching(name: text, .path(.part(ofFolder ? "folder name" : "file name"))) {
      walk(text, isText: true, Context(SearchMode(isGuess: true, showsLines: false, isCounted: false)))
    }
    return Judge.keep(found, from: .fileName, by: reconciler.detector)
  }

  private func meaning(ofFile name: String, _ source: any ByteSource) -> NameMeaning? {
    guard source.size <= Self.largestNamedFile else { return nil }
    let name = Bytes(utf8: name)
    let isJSONText = name.hasSuffix(".json") && (try? source.read(at: 0, upTo: 1)) == "\""
    let endings: [Bytes] = isJSONText ? [".json"] : [".txt", ".dat"]
    let stem = name.slice(upTo: name.count - (endings.first(where: name.hasSuffix)?.count ?? 0))
    return stem.contains(where: \.isDigit) ? nil : names.entry(for: stem).meaning
  }
}
