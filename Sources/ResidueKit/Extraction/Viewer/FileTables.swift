import ResidueDetection
import ResidueModel

/// Arranges one file's values into the viewer's tables and rows, as the walker emits them.
///
/// These are the same decoded values that the scan saw, so locations here match those of findings. A database
/// keeps its own tables. A document is a tree, but a list of records near its top, such as `messages[]`,
/// becomes a table.
final class FileTables {
  private struct TableKey: Hashable {
    let layout: ViewerTable.Layout
    let steps: ArraySlice<LocationStep>
  }

  /// The most lists in a file that become tables. A document with more probably has a list under each of many
  /// ids, and reads better as a tree.
  private static let mostLists: Int = 64
  private static let deepestList: Int = 3
  private static let mostValuesInChunk: Int = 2000

  private let file: Int
  private let store: ViewerStore
  /// Whether lists stay in the tree and never become tables, as in preferences.
  private let isOneTree: Bool
  private var tables: [ViewerTable] = []
  private var positions: [TableKey: Int] = [:]
  private var current: (row: ViewerRow, table: Int, record: Int?)?
  /// The key path and stored bytes of the last URL or picture in the current row.
  private var storedForm: (path: ArraySlice<LocationStep>, bytes: Bytes)?
  /// A cache of ``StoredTime/isName(_:)``, by key or column name.
  private var timeNames: [String: Bool] = [:]
  private(set) var events: [TimelineEvent] = []
  private var similarRecords: SimilarRecords = .init()
  /// The first chunk of the file's tree, which for a small document is all of it. Nil if the file has no
  /// tree.
  private(set) var document: ViewerRow?
  /// The first write error. It is thrown later, since the walker's callback cannot throw.
  private var failure: UsageError?

  /// Starts a file. `file` is its index among the viewer's files.
  init(file: Int, isOneTree: Bool, store: ViewerStore) {
    self.file = file
    self.isOneTree = isOneTree
    self.store = store
  }

  func add(_ leaf: Walker.Leaf) {
    if case .text(let text) = leaf.value, leaf.isRunningText { return add(lines: text, of: leaf) }
    // Skip a whole file of unknown format, which is not a decoded value.
    if case .data = leaf.value, leaf.label.isEmpty, leaf.keyPath.isEmpty, leaf.encodings.isEmpty { return }
    let (key, location, path) = destination(of: leaf)
    let table = position(of: key)
    let isFull = key.layout == .tree && current?.row.cells.count ?? 0 >= Self.mostValuesInChunk
    let isSameItem = key.layout != .list || current?.row.place == location.first?.text
    if current?.table != table || current?.record != leaf.record || !isSameItem || isFull {
      begin(
        ViewerRow(place: Location(Array(location)).printed, isDeleted: leaf.state == .remnant), in: table,
        record: leaf.record)
      if key.layout != .list, let record = leaf.enclosingRecord { addUnwalkedValues(of: record) }
    }
    // The walker emits a URL whole, and then again the part of it that it could not split further. Skip that
    // part, which has the same key path.
    if let bytes = leaf.value.bytes {
      if let storedForm, storedForm.path == path, !leaf.isStoredForm, storedForm.bytes.find(bytes) != nil {
        return
      }
      if leaf.isStoredForm { storedForm = (path, bytes) }
    }
    let time = StoredTime.seconds(of: leaf.value, isNamed: isTimeName(leaf.name))
    current?.row.cells.append(ViewerRow.Cell(path: path, value: leaf.value, time: time))
  }

  /// Adds a record that the walker does not see, such as a Keychain item.
  func add(_ record: Record) {
    var row = ViewerRow(place: Location(record.location).printed, isDeleted: record.state == .remnant)
    row.cells = record.fields.map { field in
      ViewerRow.Cell(
        path: [.key(field.name)],
        value: field.value.bytes.flatMap { $0.isUTF8 ? .text($0) : nil } ?? field.value)
    }
    begin(row, in: position(of: TableKey(layout: .records, steps: [])), record: nil)
  }

  /// Writes the last rows, and returns each table's JSON entry for the app's catalogue. See ``Viewer``.
  func finish() throws(UsageError) -> [Value] {
    endRow()
    if let failure { throw failure }
    var entries: [Value] = []
    for table in tables { entries.append(try table.finish(in: store)) }
    return entries + (try similarRecords.finish(in: store))
  }

  /// Returns the table that a value belongs in, the location of its row, and the key path from the row to the
  /// value.
  private func destination(of leaf: Walker.Leaf) -> (
    TableKey, location: ArraySlice<LocationStep>, path: ArraySlice<LocationStep>
  ) {
    let label = leaf.label[...]
    let path = leaf.keyPath[...]
    if let table = leaf.label.table {
      return (TableKey(layout: .table, steps: table), label[table.endIndex...], path)
    }
    guard label.isEmpty, leaf.state == .live,
      leaf.enclosingRecord?.fields.allSatisfy({ $0.name.isEmpty }) != false
    else {
      return (TableKey(layout: .records, steps: []), label, path)
    }
    if !isOneTree, let item = path.prefix(Self.deepestList + 1).firstIndex(where: { $0.kind == .index }),
      item + 1 < path.count,
      case let key = TableKey(layout: .list, steps: path[..<item]),
      tables.count < Self.mostLists || positions[key] != nil
    {
      return (key, path[item...item], path[(item + 1)...])
    }
    return (TableKey(layout: .tree, steps: []), [], path)
  }

  /// Adds the values that the walker skips but a reader wants: a row's id, a cookie's expiry and flags, and a
  /// recovered request's time.
  private func addUnwalkedValues(of record: Record) {
    var cells = record.fields.filter { $0.isRowNumber }.map {
      ViewerRow.Cell(path: [.key($0.name)], value: $0.value)
    }
    if let cookie = record.cookie {
      let attributes = [("expires", cookie.expires ?? ""), ("flags", cookie.flags.joined(separator: ", "))]
      cells += attributes.filter { !$1.isEmpty }.map { name, text in
        ViewerRow.Cell(
          path: [.part(name)], value: .string(text),
          time: StoredTime.seconds(of: .string(text), isNamed: true))
      }
    }
    if record["URL"] != nil, record["time"] == nil, let time = StoredTime.seconds(ofRequest: record) {
      cells.append(
        ViewerRow.Cell(path: [.part("time")], value: .text("the response's Date header"), time: time))
    }
    current?.row.cells += cells
  }

  private func add(lines text: Bytes, of leaf: Walker.Leaf) {
    endRow()
    let position = position(of: TableKey(layout: .lines, steps: leaf.keyPath[...]))
    let table = tables[position]
    for (offset, line) in text.parts(separatedBy: "\n").enumerated() where !line.trimmed.isEmpty {
      let location =
        leaf.enclosingRecord?.firstLine.map { LocationStep.line($0 + offset).text } ?? String(table.count + 1)
      if let time = StoredTime.seconds(startingText: line) {
        let link = ViewerLink(file: file, table: position, row: table.count)
        events.append(
          TimelineEvent(
            time: time, name: "logged", message: line.slice(upTo: 400).detached, place: location, link: link))
      }
      let cell = ViewerRow.Cell(
        path: [], value: .text(line.hasSuffix("\r") ? line.slice(upTo: line.count - 1) : line))
      write(ViewerRow(place: location, isDeleted: leaf.state == .remnant, cells: [cell]), to: table)
    }
  }

  private func position(of key: TableKey) -> Int {
    if let table = current?.table, tables[table].layout == key.layout, tables[table].steps[...] == key.steps {
      return table
    }
    if let position = positions[key] { return position }
    positions[key] = tables.count
    tables.append(ViewerTable(key.layout, at: Array(key.steps)))
    return tables.count - 1
  }

  private func isTimeName(_ name: String?) -> Bool {
    guard let name else { return false }
    let isTime = timeNames[name] ?? StoredTime.isName(name)
    timeNames[name] = isTime
    return isTime
  }

  private func begin(_ row: ViewerRow, in table: Int, record: Int?) {
    endRow()
    current = (row, table, record)
    storedForm = nil
  }

  private func endRow() {
    guard let (row, position, _) = current else { return }
    let table = tables[position]
    let link = ViewerLink(file: file, table: position, row: table.count)
    events += row.events(at: link, below: table.steps, isDocument: table.layout == .tree)
    write(row, to: table)
    if table.layout == .tree { addRecords(in: row) }
    current = nil
  }

  /// Finds the maps in a chunk of the tree that are stored under a key with an id, such as `person:7f3a9c21`,
  /// so that they are also shown as the rows of one table.
  private func addRecords(in chunk: ViewerRow) {
    if document == nil { document = chunk }
    var rest = chunk.cells[...]
    while let key = rest.first?.path.first {
      let cells = rest.prefix { $0.path.first == key }
      rest = rest.dropFirst(cells.count)
      guard cells.count > 1, case let name = SimilarNames.template(of: key.text), key.isName,
        name.contains("*")
      else { continue }
      let own = cells.map { ViewerRow.Cell(path: $0.path.dropFirst(), value: $0.value, time: $0.time) }
      do {
        try similarRecords.add(
          ViewerRow(place: key.text, isDeleted: false, cells: own), to: name, isNamed: true,
          in: store)
      } catch { failure = failure ?? error }
    }
  }

  private func write(_ row: ViewerRow, to table: ViewerTable) {
    do { try table.add(row, to: store) } catch { failure = failure ?? error }
  }
}

extension Walker.Leaf {
  /// Whether the value is shown line by line, as a log, the keyboard's word list or a text file is.
  fileprivate var isRunningText: Bool {
    if case .words = enclosingRecord?.fields.first?.role { return true }
    guard keyPath.isEmpty else { return false }
    return enclosingRecord?.firstLine != nil && encodings == enclosingRecord?.encodings
      || enclosingRecord == nil && value.bytes?.holds("\n") == true
  }
}
