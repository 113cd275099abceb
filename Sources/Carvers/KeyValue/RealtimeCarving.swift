import ResidueFormats
import ResidueModel

/// Rebuilds records from one LevelDB file of Firebase's Realtime Database, which caches each leaf of its JSON
/// tree as a separate entry.
///
/// For example, the leaves `users/42/name` and `users/42/phone` become one row of the table `users`, with the
/// fields `name` and `phone`. The last id in a leaf's path, here `42`, decides which row it joins. Leaves
/// with no id in their path go to the table `/`.
struct RealtimeCarving {
  /// Identifies a record, such as the current version of `users/42`. Leaves with equal keys form one record.
  private struct Key: Hashable {
    let path: [Bytes]
    let version: Version
  }

  private enum Version: Hashable {
    case current
    /// An overwritten or deleted value. A leaf's first old value in this file has the number 1, its second 2.
    case replaced(Int)
    /// A write that the server has not confirmed yet.
    case pending(sequence: UInt64, DataState)
  }

  /// A node with more children than this is probably a collection, so its record gets no fields from other
  /// files.
  private static let maxRecordFields: Int = 256

  private var tables: DocumentTables
  private var leaves: [(leaf: RealtimeLeaf, version: Version)] = []
  /// How many old values have been seen for each LevelDB key.
  private var replacements: [Bytes: Int] = [:]

  init(into sink: RecordSink) { tables = DocumentTables(format: "realtime-database", into: sink) }

  /// Collects `write` if it is one of the Realtime Database's entries. Returns false if the caller should
  /// emit it as an ordinary key and value, as for a tracked query.
  mutating func handle(_ write: LevelDBFile.Write, state: DataState) -> Bool {
    if let leaf = RealtimeLeaf(cached: write) {
      if leaf.value == .null {
        tables.queueIndexTexts(leaf.path, state: state)
      } else if state == .live {
        leaves.append((leaf, .current))
      } else {
        replacements[write.key, default: 0] += 1
        leaves.append((leaf, .replaced(replacements[write.key, default: 0])))
      }
    } else if let pending = RealtimeLeaf.leaves(ofPending: write) {
      for leaf in pending {
        // Writing null removes a node, so only the node's path is left to search.
        if leaf.value == .null { tables.queueIndexTexts(leaf.path, state: state) }
        leaves.append((leaf, .pending(sequence: write.sequence, state)))
      }
    } else if write.key.hasPrefix("/tracked_query_keys/") {
      tables.queueIndexTexts(
        write.key.parts(separatedBy: "/").dropFirst(3) + [write.value ?? ""], state: state)
    } else {
      return false
    }
    return true
  }

  /// Groups the collected leaves into records and emits them. `tree` returns the whole database's tree, built
  /// from all its files, and is called only if there are leaves.
  mutating func finish(tree: () -> RealtimeNode) throws {
    let root = leaves.isEmpty ? RealtimeNode() : tree()
    var positions: [Key: Int] = [:]
    var records: [(path: [DocumentTables.Segment], version: Version, leaves: [RealtimeLeaf])] = []
    for (leaf, version) in leaves {
      let path = root.recordPath(ofLeafAt: leaf.path)
      let key = Key(path: path.map(\.text), version: version)
      if positions[key] == nil {
        positions[key] = records.count
        records.append((path, version, []))
      }
      records[positions[key, default: 0]].leaves.append(leaf)
    }
    for (path, version, leaves) in records {
      // A leaf whose own key is an id has no field name, so it takes the last key that is not an id. The
      // value at `tokens/k3Xq` is called `tokens`.
      let name = path.last { !$0.isID }?.text ?? ""
      var fields = Self.members(of: leaves, depth: path.count, named: name).map {
        Field($0.key.string, $0.value)
      }
      switch version {
      case .current:
        fields += Self.fields(of: root[path.map(\.text)], missingFrom: fields)
        try tables.emit(fields, at: path, isPending: false, state: .live)
      case .replaced: try tables.emit(fields, at: path, isPending: false, state: .remnant)
      case .pending(_, let state): try tables.emit(fields, at: path, isPending: true, state: state)
      }
    }
    try tables.finish()
  }

  /// Returns the fields that a record has in the database's other files. They help to classify the record,
  /// but are reported only in the file that holds them.
  private static func fields(of node: RealtimeNode?, missingFrom own: [Field]) -> [Field] {
    guard let children = node?.children, children.count <= maxRecordFields else { return [] }
    let names = Set(own.map(\.name))
    return children.compactMap { key, child in
      guard !names.contains(key.string), !RealtimeNode.isID(key), let value = child.latest?.value,
        value != .null
      else {
        return nil
      }
      var field = Field(key.string, value)
      field.isInAnotherFile = true
      return field
    }.sorted { $0.name < $1.name }
  }

  /// Rebuilds nested maps from the paths of `leaves`, ignoring the first `depth` keys. At depth 2,
  /// `users/42/address/city` gives `address: {city: …}`. A leaf with no further keys is called `name`.
  private static func members(of leaves: [RealtimeLeaf], depth: Int, named name: Bytes) -> [Value.Member] {
    let deeper = Dictionary(grouping: leaves.filter { $0.path.count > depth }) { $0.path[depth] }
    return leaves.filter { $0.path.count == depth }.map { Value.Member(name, $0.value) }
      + deeper.sorted { $0.key.lexicographicallyPrecedes($1.key) }.map { key, leaves in
        let isLeaf = leaves.count == 1 && leaves[0].path.count == depth + 1
        return Value.Member(
          key, isLeaf ? leaves[0].value : .map(members(of: leaves, depth: depth + 1, named: key)))
      }
  }
}
