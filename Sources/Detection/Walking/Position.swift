import ResidueModel

/// The walker's current location: the record, the keys and the encodings that lead to the current value.
///
/// Each method changes the location only while its closure runs. Inside
/// `at(.key("user")) { at(.index(0)) { … } }`, `moves` holds the key `user` and the index 0. Keys stay as
/// bytes until a match needs them as strings.
///
/// Every read of the ``State`` is counted. A result that was computed without any read does not depend on the
/// location, so the walker may cache it.
@dynamicMemberLookup
final class Position {
  /// One step from a record, map or list to a value inside it.
  enum Move {
    case key(Bytes)
    /// A key that only identifies one of many similar records, such as the user ids in
    /// `{"u1": {…}, "u2": {…}}`. Like a list index, it is not part of a column's name.
    case entry(Bytes)
    /// A name that a sibling value supplies, such as `pin` in `{"name": "pin", "value": 1234}`.
    case label(Bytes)
    /// The name of a record's field, or a name that leads to a record in an embedded store, such as its
    /// table.
    case name(String)
    /// A field that residue names itself, such as "request body".
    case part(String)
    case index(Int)
    /// A protobuf field, which has a number and no name.
    case field(Int)
    /// A step that was restored from a ``WalkBookmark``.
    case earlier(LocationStep)

    var step: LocationStep {
      switch self {
      case .key(let key), .entry(let key): .key(key.string)
      case .label(let text): LocationStep(.label, text.string)
      case .name(let name): .key(name)
      case .part(let text): .part(text)
      case .index(let index): .index(index)
      case .field(let number): .key("#\(number)")
      case .earlier(let step): step
      }
    }

    /// The step as part of a column's key path, in which the key of an `entry` becomes `*`.
    var columnStep: LocationStep { if case .entry = self { .key("*") } else { step } }
  }

  /// A key, file name or folder name that is being searched as if it were a value.
  struct SearchedName {
    enum Kind {
      case key(isFragment: Bool)
      case path(LocationStep)
    }

    let text: Bytes
    let kind: Kind
    /// The number of encodings that were already open when the search of the name began.
    let formatsAbove: Int
  }

  /// The sibling values in one map or record.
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

  /// The number of moves and the number of encodings that lead to a value.
  typealias Depth = (moves: Int, formats: Int)

  struct State {
    var filePath: () -> String = { "" }
    var moves: [Move] = []
    /// The encodings around the current value, outermost first. `keysAbove` counts the moves made before
    /// each.
    var formats: [(format: LayerFormat, keysAbove: Int, isInParts: Bool)] = []
    var record: Record?
    /// The number of records that the walker has entered, across all files.
    var recordCount: Int = 0
    /// The index of the current field in ``record``.
    var fieldIndex: Int?
    /// The maps and records that contain the current value, outermost first.
    var groups: [(values: Group, depth: Depth)] = []
    /// The innermost enclosing list, and the index of its current item.
    var list: (items: [Value], index: Int, depth: Depth)?
    /// The encoded passage that is being searched, as a range in the undecoded text around it. Matches in the
    /// decoded bytes are reported at this range.
    var origin: (text: Bytes, range: Range<Int>)?
    var lines: LineIndex?
    /// The current record of a store that is embedded in a value, such as a database in a blob.
    var nestedRecord: Record?
    var searchedName: SearchedName?
    /// The attributes of the current cookie, while a cookie header is being read.
    var headerCookie: CookieAttributes?
    /// The URL whose query is being read.
    var url: Bytes?
    /// The file offset of the current piece, while a large file is searched in pieces. Otherwise 0.
    var offset: Int = 0

    var cookie: CookieAttributes? { headerCookie ?? (nestedRecord ?? record)?.cookie }
  }

  @exclusivity(unchecked) private var state: State = .init()
  /// The number of reads of the state so far. See ``Walker/sideEffectCount``.
  @exclusivity(unchecked) private(set) var accessCount: Int = 0
  /// If the current file is an SDK's queue of events, the format of that queue. Otherwise nil.
  /// ``CleanValueCache`` is not used in such a file.
  @exclusivity(unchecked) private(set) var queue: SDK.Queue?
  @exclusivity(unchecked) var observer: Walker.Observer?

  @inline(__always)
  subscript<Member>(dynamicMember member: KeyPath<State, Member>) -> Member {
    accessCount += 1
    return state[keyPath: member]
  }

  /// The current nesting depth, for checking limits. Reading it does not raise ``accessCount``, so it does
  /// not keep a value out of ``CleanValueCache``. That is safe, because a value that reaches a limit records
  /// a gap, and such a value is never cached.
  var depth: Depth { (state.moves.count, state.formats.count) }

  func isDirectlyInside(_ format: LayerFormat) -> Bool { state.formats.last?.format == format }

  func isDirectly(in outer: Depth) -> Bool { depth == (outer.moves + 1, outer.formats) }

  func begin(path: @escaping () -> String, queue: SDK.Queue?) {
    state.filePath = path
    self.queue = queue
  }

  /// Runs `body` at the location that an earlier walk of the file saved in `bookmark`.
  func resuming<Result>(at bookmark: WalkBookmark, _ body: () -> Result) -> Result {
    var record = Record(identity: bookmark.identity, location: bookmark.label, fields: [], encodings: [])
    record.owner = bookmark.owner
    state.moves = bookmark.keyPath.map(Move.earlier)
    state.formats = bookmark.decodings.map { (LayerFormat($0.format), $0.keysAbove, $0.isInParts) }
    defer {
      state.moves = []
      state.formats = []
    }
    return inside(record, body)
  }

  func inCookie<Result>(_ attributes: CookieAttributes, _ body: () -> Result) -> Result {
    let outer = state.headerCookie
    state.headerCookie = attributes
    defer { state.headerCookie = outer }
    return body()
  }

  /// Runs `body` with `move` appended to the key path.
  @inline(__always)
  func at<Result>(_ move: Move, _ body: () -> Result) -> Result {
    state.moves.append(move)
    defer { state.moves.removeLast() }
    return body()
  }

  /// Runs `body` with `format` appended to the encodings.
  @inline(__always)
  func through<Result>(_ format: LayerFormat, isInParts: Bool = false, _ body: () -> Result) -> Result {
    state.formats.append((format, state.moves.count, isInParts))
    defer { state.formats.removeLast() }
    return body()
  }

  /// Runs `body` with `values` as the innermost map or record.
  @inline(__always)
  func among<Result>(_ values: Group, _ body: () -> Result) -> Result {
    state.groups.append((values, depth))
    defer { state.groups.removeLast() }
    return body()
  }

  /// Runs `body` at each item of a list. `first` is the index of `items[0]`, which is not 0 when a large list
  /// is read in parts.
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

  /// Runs `body` inside a top-level record of the file.
  @inline(__always)
  func inside<Result>(_ record: Record, _ body: () -> Result) -> Result {
    state.record = record
    state.recordCount += 1
    defer { state.record = nil }
    return body()
  }

  /// Runs `body` inside the field at `index` of the current top-level record.
  @inline(__always)
  func inField<Result>(_ index: Int, _ body: () -> Result) -> Result {
    state.fieldIndex = index
    defer { state.fieldIndex = nil }
    return body()
  }

  /// Runs `body` inside a record of an embedded store. The record's identity, such as its table, is appended
  /// to the key path.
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

  /// Runs `body`, which searches the decoded form of `range` in `text`, and reports its matches at that
  /// range. In nested calls the outermost range wins.
  @inline(__always)
  func decoding<Result>(_ range: Range<Int>?, of text: Bytes, _ body: () -> Result) -> Result {
    guard let range, state.origin == nil else { return body() }
    state.origin = (text, range)
    defer { state.origin = nil }
    return body()
  }

  /// Runs `body` with line numbers taken from `text`, unless `text` was itself decoded from part of another
  /// text. A reader could not find the lines of decoded text in the file.
  @inline(__always)
  func countingLines<Result>(of text: Bytes, isShown: Bool, _ body: () -> Result) -> Result {
    guard state.origin == nil else { return body() }
    state.lines = LineIndex(text, isShown: isShown)
    defer { state.lines = nil }
    return body()
  }

  /// Runs `body`, which searches a key or a file's name as if it were a value.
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

  /// Returns the number, counted from 1, of the line that contains `offset` in the outermost text.
  func line(at offset: Int) -> Int? { state.lines?.line(at: offset) }
}
