import ResidueModel

/// Where the walk stands. Each change lasts for one closure, and strings are made only when something is found.
///
/// Every reading of its ``State`` is counted, so that the walker knows which results depend on the place.
@dynamicMemberLookup
final class Position {
  enum Move {
    case key(Bytes)
    /// The key of one of many like records, which stands for it as an index would.
    case entry(Bytes)
    /// The text of a neighbour, which names the value. See ``Step/Kind/label``.
    case label(Bytes)
    /// A field of a record, or of the record of a store that lies inside a value.
    case name(String)
    /// Our own wording for such a field.
    case part(String)
    case index(Int)
    /// A message's field that has only a number.
    case field(Int)
    /// One that was made before a ``Bookmark``.
    case earlier(Step)

    var step: Step {
      switch self {
      case .key(let key), .entry(let key): .key(key.string)
      case .label(let text): Step(.label, text.string)
      case .name(let name): .key(name)
      case .part(let text): .part(text)
      case .index(let index): .index(index)
      case .field(let number): .key("#\(number)")
      case .earlier(let step): step
      }
    }

    /// The step to all the records that are like this one.
    var columnStep: Step { if case .entry = self { .key("*") } else { step } }
  }

  /// A name that is being searched as if it were a value.
  struct SearchedName {
    enum Kind {
      case key(isFragment: Bool)
      case path(Step)
    }

    let text: Bytes
    let kind: Kind
    let formatsAbove: Int
  }

  /// The values that stand side by side in a map or a record.
  enum Group {
    case members([Value.Member])
    case fields([Field])

    func members(upTo count: Int = .max) -> [Value.Member] {
      switch self {
      case .members(let members): members.count <= count ? members : Array(members.prefix(count))
      case .fields(let fields): fields.prefix(count).map { Value.Member(Bytes(utf8: $0.name), $0.value) }
      }
    }
  }

  /// How many moves and formats lead somewhere.
  typealias Depth = (moves: Int, formats: Int)

  struct State {
    var filePath: () -> String = { "" }
    var moves: [Move] = []
    var formats: [(format: Format, keysAbove: Int, isInParts: Bool)] = []
    var record: Record?
    /// How many records the walk has come to, in all files.
    var recordCount: Int = 0
    var fieldIndex: Int?
    /// The groups around the value in hand, outermost first.
    var groups: [(values: Group, depth: Depth)] = []
    /// The innermost list, and which of its items is in hand.
    var list: (items: [Value], index: Int, depth: Depth)?
    /// The part of the outermost text that is being decoded, which is where matches inside it lie.
    var origin: (text: Bytes, range: Range<Int>)?
    var lines: LineIndex?
    var nestedRecord: Record?
    var searchedName: SearchedName?
    /// The cookie in a header that is being read.
    var headerCookie: CookieTerms?
    /// The URL whose query is being read.
    var url: Bytes?
    /// The offset of the piece of a large file that is being read.
    var offset: Int = 0

    var cookie: CookieTerms? { headerCookie ?? (nestedRecord ?? record)?.cookie }
  }

  @exclusivity(unchecked) private var state: State = .init()
  @exclusivity(unchecked) private(set) var readings: Int = 0
  /// Set in a file of an SDK's queue, where nothing is cached.
  @exclusivity(unchecked) private(set) var queue: SDK.Queue?
  @exclusivity(unchecked) var observer: Walker.Observer?

  @inline(__always)
  subscript<Member>(dynamicMember member: KeyPath<State, Member>) -> Member {
    readings += 1
    return state[keyPath: member]
  }

  /// For the limits on nesting, which change no result but by a gap.
  var depth: Depth { (state.moves.count, state.formats.count) }

  func isDirectlyInside(_ format: Format) -> Bool { state.formats.last?.format == format }

  func isDirectly(in outer: Depth) -> Bool { depth == (outer.moves + 1, outer.formats) }

  func begin(path: @escaping () -> String, queue: SDK.Queue?) { (state.filePath, self.queue) = (path, queue) }

  /// Stands where an earlier walk of the file stood.
  func resuming<Result>(at bookmark: Bookmark, _ body: () -> Result) -> Result {
    var record = Record(identity: bookmark.identity, place: bookmark.label, fields: [], trail: [])
    record.owner = bookmark.owner
    state.moves = bookmark.keyPath.map(Move.earlier)
    state.formats = bookmark.decodings.map { (Format($0.format), $0.keysAbove, $0.isInParts) }
    defer { (state.moves, state.formats) = ([], []) }
    return inside(record, body)
  }

  func inCookie<Result>(_ terms: CookieTerms, _ body: () -> Result) -> Result {
    let outer = state.headerCookie
    state.headerCookie = terms
    defer { state.headerCookie = outer }
    return body()
  }

  @inline(__always)
  func at<Result>(_ move: Move, _ body: () -> Result) -> Result {
    state.moves.append(move)
    defer { state.moves.removeLast() }
    return body()
  }

  @inline(__always)
  func through<Result>(_ format: Format, isInParts: Bool = false, _ body: () -> Result) -> Result {
    state.formats.append((format, state.moves.count, isInParts))
    defer { state.formats.removeLast() }
    return body()
  }

  @inline(__always)
  func among<Result>(_ values: Group, _ body: () -> Result) -> Result {
    state.groups.append((values, depth))
    defer { state.groups.removeLast() }
    return body()
  }

  /// Runs `body` for each item of a list whose first has the index `first`.
  @inline(__always)
  func forEach(of items: [Value], from first: Int, _ body: (Value) -> Void) {
    let outer = state.list
    state.list = (items, 0, depth)
    defer { state.list = outer }
    for index in items.indices {
      state.list?.index = index
      at(.index(first + index)) { body(items[index]) }
    }
  }

  /// A record of the file itself.
  @inline(__always)
  func inside<Result>(_ record: Record, _ body: () -> Result) -> Result {
    state.record = record
    state.recordCount += 1
    defer { state.record = nil }
    return body()
  }

  /// One of that record's fields.
  @inline(__always)
  func inField<Result>(_ index: Int, _ body: () -> Result) -> Result {
    state.fieldIndex = index
    defer { state.fieldIndex = nil }
    return body()
  }

  /// A record of a store that lies inside a value. Its identity joins the way to its values.
  func inside<Result>(nested record: Record, _ body: () -> Result) -> Result {
    let outer = state.nestedRecord
    state.nestedRecord = record
    state.moves += record.identity.map(Move.name)
    defer {
      state.moves.removeLast(record.identity.count)
      state.nestedRecord = outer
    }
    return body()
  }

  /// Runs `body` on what `range` of `text` decodes to.
  @inline(__always)
  func decoding<Result>(_ range: Range<Int>?, of text: Bytes, _ body: () -> Result) -> Result {
    guard let range, state.origin == nil else { return body() }
    state.origin = (text, range)
    defer { state.origin = nil }
    return body()
  }

  /// Only the outermost text has lines that a reader could count.
  @inline(__always)
  func countingLines<Result>(of text: Bytes, isShown: Bool, _ body: () -> Result) -> Result {
    guard state.origin == nil else { return body() }
    state.lines = LineIndex(text, isShown: isShown)
    defer { state.lines = nil }
    return body()
  }

  func searching<Result>(name: Bytes, _ kind: SearchedName.Kind, _ body: () -> Result) -> Result {
    guard state.searchedName == nil else { return body() }
    state.searchedName = SearchedName(text: name, kind: kind, formatsAbove: state.formats.count)
    defer { state.searchedName = nil }
    return body()
  }

  func inQuery<Result>(of url: Bytes?, _ body: () -> Result) -> Result {
    let outer = state.url
    state.url = url
    defer { state.url = outer }
    return body()
  }

  func inPiece<Result>(at start: Int, _ body: () -> Result) -> Result {
    let outer = state.offset
    state.offset = start > 0 ? start : outer
    defer { state.offset = outer }
    return body()
  }

  /// The line that holds a byte of the outermost text, counted from 1.
  func line(at offset: Int) -> Int? { state.lines?.line(at: offset) }
}

/// Finds a text's line breaks when the first match asks for them.
struct LineIndex {
  let isShown: Bool
  private let text: Bytes
  private var breaks: [Int]?

  init(_ text: Bytes, isShown: Bool) {
    self.text = text
    self.isShown = isShown
  }

  mutating func line(at offset: Int) -> Int {
    let breaks = breaks ?? Array(sequence(first: -1) { [text] in text.find("\n", from: $0 + 1) })
    self.breaks = breaks
    return breaks.partitionPoint { $0 < offset }
  }
}
