import ResidueModel

/// A table in the viewer. Its rows are written in parts, so that the browser can load one page of them at a
/// time.
final class ViewerTable {
  enum Layout: String {
    /// The rows of a database's table, or the items of a document's list.
    case table, list
    /// A store's records, such as cached requests or cookies.
    case records
    case lines
    /// Records whose keys or file names differ only by an id. Each also appears in its own file's tree.
    case like
    /// Chunks of one document, which the viewer joins into one tree.
    case tree
  }

  private static let partSize: Int = 256 << 10

  /// The table's location in its file, such as the name of a SQL table. The viewer shows it as the title.
  let steps: [LocationStep]
  let layout: Layout
  private(set) var count: Int = 0
  private var deleted: Int = 0
  private var values: Int = 0
  private var parts: [Value] = []
  private var writer: JSONWriter = .init(isIndented: false)
  private var waiting: Int = 0

  init(_ layout: Layout, at steps: [LocationStep] = []) {
    self.layout = layout
    self.steps = steps
  }

  func add(_ row: ViewerRow, to store: ViewerStore) throws(UsageError) {
    writer.write(waiting == 0 ? "[" : ",\n")
    row.write(to: &writer)
    count += 1
    waiting += 1
    deleted += row.isDeleted ? 1 : 0
    values += row.cells.count
    if writer.output.count >= Self.partSize { try flush(to: store) }
  }

  /// Writes the last rows, and returns the table's JSON entry for the app's catalogue. See ``Viewer``.
  func finish(in store: ViewerStore) throws(UsageError) -> Value {
    try flush(to: store)
    return .object([
      "name": .string(Location(steps).printed), "layout": .string(layout.rawValue), "names": steps.names,
      "count": .integer(Int64(layout == .tree ? values : count)), "deleted": .integer(Int64(deleted)),
      "parts": .list(parts),
    ])
  }

  private func flush(to store: ViewerStore) throws(UsageError) {
    guard waiting > 0 else { return }
    writer.write("]")
    parts.append(.list(try store.add(part: Bytes(writer.output)) + [.integer(Int64(waiting))]))
    writer = JSONWriter(isIndented: false)
    waiting = 0
  }
}

extension [LocationStep] {
  /// The keys and other names in the location, without its rows and list indices: `users › [3] › email` gives
  /// `["users", "email"]`. The viewer identifies a column by these names.
  var names: Value { .list(filter { $0.kind != .index && $0.kind != .row }.map { .string($0.text) }) }

  /// The steps of a record's label up to and including its database table, or nil if the record is not in a
  /// table.
  var table: ArraySlice<LocationStep>? { firstIndex { $0.kind == .table }.map { self[...$0] } }
}
