import ResidueModel

/// Where the viewer has a row: the positions of its file, of its table in that file, and of the row in that table.
struct ViewerLink {
  let file: Int
  let table: Int
  let row: Int

  var value: Value { .list([file, table, row].map { .integer(Int64($0)) }) }
}

/// One row of the viewer: a record, an item of a document's list, a line of text, or a stretch of a document.
///
/// It is written as `[place, isDeleted, members]`. Members alternate between a key and its value, since a key may
/// come twice, and a nested value is such a list again: `["row 3", 0, ["id", 3, "tags", [0, "a", 1, "b"]]]`.
struct ViewerRow {
  struct Cell {
    let path: ArraySlice<Step>
    let value: Value
    /// In seconds since 1970, if the value is a time.
    var time: Int?
  }

  private static let longestText: Int = 1 << 20
  private static let shownBytes: Int = 256
  private static let mostSteps: Int = 16
  private static let longestMessage: Int = 400
  /// JavaScript rounds larger whole numbers.
  private static let exactIntegers: ClosedRange<Int64> = -(1 << 53)...(1 << 53)

  let place: String
  let isDeleted: Bool
  var cells: [Cell] = []
  /// Set for a row of the timeline, which leads to its record.
  var link: ViewerLink?

  func write(to writer: inout JSONWriter) {
    writer.write("[")
    writer.write(.string(place))
    writer.write(isDeleted ? ",1,[" : ",0,[")
    var (open, isFirst): (ArraySlice<Step>, Bool) = ([], true)
    func write(key step: Step?) {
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
      (open, isFirst) = (parents, false)
    }
    for _ in 0...open.count { writer.write("]") }
    if let link {
      writer.write(",")
      writer.write(link.value)
    }
    writer.write("]")
  }

  /// What JSON cannot say by itself becomes an object: `time`, `number`, or `size` with the `hex` of data's start.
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

  /// An event for each time in the row. Its message is made of the values that belong with that time: those of the same
  /// item of a list, or else of the same map if the row `isDocument`, and otherwise of the whole row.
  func events(at link: ViewerLink, below table: [Step], isDocument: Bool) -> [TimelineEvent] {
    guard cells.contains(where: { $0.time != nil }) else { return [] }
    func group(of cell: Cell) -> ArraySlice<Step> {
      if let item = cell.path.dropLast().lastIndex(where: { $0.kind == .index }) { return cell.path[...item] }
      return !isDocument ? [] : cell.path.count > 1 ? cell.path.dropLast() : cell.path
    }
    let isOneGroup = !isDocument && cells.allSatisfy { $0.path.count <= 1 }
    let messages = (isOneGroup ? [[]: cells] : Dictionary(grouping: cells, by: group)).compactMapValues {
      cells in
      cells.contains { $0.time != nil } ? Self.message(of: cells) : nil
    }
    // A message that was written, sent and received in one second is one event.
    var times: [ArraySlice<Step>: Set<Int>] = [:]
    let distinct = cells.filter { cell in
      cell.time.map { times[group(of: cell), default: []].insert($0).inserted } == true
    }
    return distinct.compactMap { cell in
      cell.time.map { time in
        let steps =
          table + (place.isEmpty ? [] : [Step(place.hasPrefix("[") ? .index : .part, place)]) + cell.path
        return TimelineEvent(
          time: time, name: cell.path.last(where: { $0.kind != .index })?.shortened.text ?? "time",
          message: messages[group(of: cell)] ?? "",
          place: Place(steps.suffix(Self.mostSteps).map(\.shortened)).printed, link: link)
      }
    }
  }

  /// A wide table has room for only some of its values, so addresses and sentences come first and numbers last.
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
    // A record that holds only a time says that.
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

extension Step {
  /// Every event below a key repeats it, so a long one would make the timeline grow faster than the evidence.
  fileprivate var shortened: Step {
    text.utf8.count > 200 ? Step(kind, String(text.unicodeScalars.prefix(100)) + "…") : self
  }

  fileprivate var listIndex: Int64? { kind == .index ? Int64(text.dropFirst().dropLast()) : nil }
}
