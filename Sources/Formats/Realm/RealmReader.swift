import ResidueModel

/// Reads an unencrypted Realm file.
///
/// Call ``forEachObject(_:)`` for the current objects, and then ``forEachLeftover(_:)`` for everything else,
/// such as the transaction history and free space.
/// Format: https://github.com/realm/realm-core, `alloc_slab.hpp`, `group.hpp` and `spec.hpp`
package final class RealmReader {
  package struct Object {
    package let table: String
    /// The object's position in its table, starting at 1.
    package let number: Int
    package let properties: [(name: String, value: Value)]
  }

  /// The first error met in the file, if any. Reading continues with the next column, cluster or table.
  package private(set) var damage: FormatError?
  package private(set) var tables: [String] = []

  private let store: RealmNodeStore
  private let decoder: RealmValueDecoder
  /// The offset of the root node, or nil if the current version cannot be found.
  private var topOffset: Int?

  package init(_ source: any ByteSource, header: RealmHeader?) throws(FormatError) {
    store = RealmNodeStore(source.size <= Limits.loadedBytes ? MemorySource(try source.readAll()) : source)
    decoder = RealmValueDecoder(store: store, format: header?.format ?? 0)
    do { topOffset = try header?.topOffset(in: source) } catch { damage = error }
  }

  /// Visits every object of the current version. Files older than format 9 yield no objects, but
  /// ``forEachLeftover(_:)`` still finds their strings.
  package func forEachObject(_ visit: (Object) throws -> Void) throws {
    guard decoder.format >= 9, let topOffset, topOffset != 0 else { return }
    if decoder.format > 24 { recordDamage(.because("unsupported Realm file format", decoder.format)) }
    try recordingDamage {
      let top = try store.node(at: topOffset)
      // The root's third slot holds the file's size at the last commit, which reveals truncation.
      if top.count > 2, try top.integer(2) >> 1 > store.source.size {
        recordDamage(.truncated("Realm file", offset: store.source.size))
      }
      let names = try decoder.strings(in: store.child(0, of: top))
      let roots = try store.child(1, of: top)
      for (index, name) in names.enumerated() {
        try recordingDamage {
          guard let table = try store.optionalChild(index, of: roots) else { return }
          tables.append(name.string ?? "")
          try read(table, named: name.string ?? "", visit)
        }
      }
    }
  }

  /// Visits the content that ``forEachObject(_:)`` did not decode.
  package func forEachLeftover(_ visit: (RealmLeftover) throws -> Void) throws {
    var scanner = RealmLeftoverScanner(source: store.source, decoded: store.decoded)
    try scanner.run(from: topOffset, visit)
    if let error = scanner.damage { recordDamage(error) }
  }

  private func read(_ table: RealmNode, named name: String, _ visit: (Object) throws -> Void) throws {
    let isClustered = table.reference(1) == nil && table.reference(2) != nil
    guard isClustered || decoder.format == 9 else {
      throw FormatError.invalid("Realm table", offset: table.offset)
    }
    let columns = try decoder.columns(in: store.child(0, of: table), isClustered: isClustered)
    var number = 0

    func readObjects(in parent: RealmNode, count: Int?) throws {
      defer { store.releaseValues() }
      var decoded: [(name: String, values: [Value])] = []
      for column in columns {
        try recordingDamage {
          let values = try store.undoingOnFailure {
            let node = try store.child(column.slot, of: parent)
            return try isClustered
              ? decoder.values(of: column, inCluster: node) : decoder.values(of: column, inTree: node)
          }
          if let count, count != values.count {
            recordDamage(.invalid("Realm cluster", offset: parent.offset))
          }
          if !values.isEmpty { decoded.append((column.name, values)) }
        }
      }
      let rows = decoded.map(\.values.count).max() ?? count ?? 0
      try store.spend(work: min(max(rows, 0), Int(Int32.max)) * max(decoded.count, 1))
      for row in stride(from: 0, to: rows, by: 1) {
        number += 1
        let properties = decoded.compactMap { row < $0.values.count ? ($0.name, $0.values[row]) : nil }
        try visit(Object(table: name, number: number, properties: properties))
      }
    }

    guard let root = try store.optionalChild(isClustered ? 2 : 1, of: table) else { return }
    guard isClustered else {
      return try readObjects(in: root, count: columns.isEmpty ? linkCount(in: root) : nil)
    }
    try store.forEachLeaf(of: .clusters, root: root, skip: recordDamage) { cluster in
      try recordingDamage {
        // A cluster's first element points to a list of its objects' keys. If the keys are consecutive, it
        // holds the number of objects instead.
        let count = try store.optionalChild(0, of: cluster)?.count ?? cluster.integer(0) >> 1
        guard count >> 16 == 0 else { throw FormatError.invalid("Realm cluster", offset: cluster.offset) }
        try store.spend(work: columns.count)
        try readObjects(in: cluster, count: count)
      }
    }
  }

  /// Counts the objects of a format 9 table whose columns are all links.
  private func linkCount(in columns: RealmNode) throws -> Int {
    guard let root = try store.optionalChild(0, of: columns) else { return 0 }
    var count = 0
    try store.forEachLeaf(of: .values, root: root) { count += $0.count }
    return count
  }

  private func recordDamage(_ error: FormatError) { damage = damage ?? error }

  private func recordingDamage(_ body: () throws -> Void) throws {
    do { try body() } catch let error as FormatError { recordDamage(error) }
  }
}
