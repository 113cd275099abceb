import ResidueModel

/// The position of a row in the viewer: the indices of its file, of its table in the file, and of the row in
/// the table.
struct ViewerLink {
  let file: Int
  let table: Int
  let row: Int

  var value: Value { .list([file, table, row].map { .integer(Int64($0)) }) }
}

/// One row in the viewer: a record, an item of a list, a line of text, or a chunk of a document.
///
/// A row is written as `[location, isDeleted, members]`. Members alternate between keys and values, since a
/// key may repeat, and a nested value is another such list:
/// `["row 3", 0, ["id", 3, "tags", [0, "a", 1, "b"]]]`.
struct ViewerRow {
  struct Cell {
    let path: ArraySlice<LocationStep>
    let value: Value
    /// The value as seconds since 1970, or nil if it is not a time.
    var time: Int?
  }

  private static let longestText: Int = 1 << 20
  private static let shownBytes: Int = 256
  private static let mostSteps: Int = 16
  private static let longestMessage: Int = 400
  /// The integers that JavaScript represents exactly. Others are written as strings.
  private static let exactIntegers: ClosedRange<Int64> = -(1 << 53)...(1 << 53)

  let place: String
  let isDeleted: Bool
  var cells: [Cell] = []
  /// For a row of the timeline, the record that it links to. Nil for any other row.
  var link: ViewerLink?

  func write(to writer: inout JSONWriter) {
    writer.write("[")
    writer.write(.string(place))
    writer.write(isDeleted ? ",1,[" : ",0,[")
    var open: ArraySlice<LocationStep> = []
    var isFirst: Bool = true
    func write(key step: LocationStep?) {
      if !isFirst { writer.write(",") }
      writer.write(step?.listIndex.map(Value.integer) ?? .string(step?.text ?? ""))
      writer.write(",")
    }
    for cell in cells {
      let parents = cell.path.dropLast()
      let shared = zip(open, parents).prefix { $0 == $1 }.count
      for _ in shared..<open.count { writer.write("]") }
      for step in parents.dropFirst(shared) {
        write(key: step)
        writer.write("[")
        isFirst = true
      }
      write(key: cell.path.last)
      writer.write(Self.shown(cell))
      open = parents
      isFirst = false
    }
    for _ in 0...open.count { writer.write("]") }
    if let link {
      writer.write(",")
      writer.write(link.value)
    }
    writer.write("]")
  }

  /// Returns a cell's value as the viewer reads it. A time becomes `{time, stored}`, a huge integer
  /// `{number}`, and data `{size, hex}` with its first bytes.
  private static func shown(_ cell: Cell) -> Value {
    let plain: Value =
      switch cell.value {
      case .integer(let number) where !exactIntegers.contains(number):
        .object(["number": .string(String(number))])
      case .text(let text) where text.count > longestText:
        .text(Bytes(joining: [text.slice(upTo: longestText), "…"]))
      case .data(let bytes):
        .object(["size": .integer(Int64(bytes.count)), "hex": .string(bytes.slice(upTo: shownBytes).hex)])
      default: cell.value
      }
    return cell.time.flatMap(Timestamp.iso8601).map { .object(["time": .string($0), "stored": plain]) }
      ?? plain
  }

  /// Returns a timeline event for each time in the row.
  ///
  /// An event's message summarises the values that belong with its time: those in the same list item, or else
  /// those in the same map if the row `isDocument`, or else the whole row.
  func events(at link: ViewerLink, below table: [LocationStep], isDocument: Bool) -> [TimelineEvent] {
    guard cells.contains(where: { $0.time != nil }) else { return [] }
    func group(of cell: Cell) -> ArraySlice<LocationStep> {
      if let item = cell.path.dropLast().lastIndex(where: { $0.kind == .index }) { return cell.path[...item] }
      return !isDocument ? [] : cell.path.count > 1 ? cell.path.dropLast() : cell.path
    }
    let isOneGroup = !isDocument && cells.allSatisfy { $0.path.count <= 1 }
    let messages = (isOneGroup ? [[]: cells] : Dictionary(grouping: cells, by: group)).compactMapValues {
      cells in
      cells.contains { $0.time != nil } ? Self.message(of: cells) : nil
    }
    // Equal times in one item, map or row make one event, as for a message that was sent and received in the
    // same second.
    var times: [ArraySlice<LocationStep>: Set<Int>] = [:]
    let distinct = cells.filter { cell in
      cell.time.map { times[group(of: cell), default: []].insert($0).inserted } == true
    }
    return distinct.compactMap { cell in
      cell.time.map { time in
        let steps =
          table + (place.isEmpty ? [] : [LocationStep(place.hasPrefix("[") ? .index : .part, place)])
          + cell.path
        return TimelineEvent(
          time: time, name: cell.path.last(where: { $0.kind != .index })?.shortened.text ?? "time",
          message: messages[group(of: cell)] ?? "",
          place: Location(steps.suffix(Self.mostSteps).map(\.shortened)).printed, link: link)
      }
    }
  }

  /// Summarises cells as `key: value; key: value`. The length is limited, so URLs and sentences come first
  /// and numbers last.
  private static func message(of cells: [Cell]) -> Bytes {
    func rank(_ cell: Cell) -> Int? {
      guard cell.time == nil else { return nil }
      if case .data = cell.value { return nil }
      guard let text = cell.value.bytes?.slice(upTo: 80) else { return 3 }
      if cell.path.first?.kind == .part { return cell.path.count == 1 ? 0 : 2 }
      return text.holds(" ") || text.first ?? 0 >= 0x80 ? 0 : 1
    }
    let ranked = cells.compactMap { cell in rank(cell).map { (rank: $0, cell: cell) } }.sorted {
      $0.rank < $1.rank
    }
    var message: [UInt8] = []
    // If the record has only times and binary data, list those.
    for cell in ranked.isEmpty ? cells : ranked.map(\.cell) where message.count < longestMessage {
      if !message.isEmpty { message += "; ".utf8 }
      if let name = cell.path.last(where: { $0.kind != .index }) {
        message += (name.shortened.text + ": ").utf8
      }
      message += cell.value.plainText.slice(upTo: longestMessage)
    }
    return Bytes(message)
  }
}

extension LocationStep {
  /// The step, with its text cut to 100 characters if it is over 200 bytes. Every event below a key repeats
  /// that key, so a long one would make the timeline far larger than the evidence.
  fileprivate var shortened: LocationStep {
    text.utf8.count > 200 ? LocationStep(kind, String(text.unicodeScalars.prefix(100)) + "…") : self
  }

  fileprivate var listIndex: Int64? { kind == .index ? Int64(text.dropFirst().dropLast()) : nil }
}
