import ResidueModel

/// Decodes the leaves of a Realm's columns into values.
struct RealmValueDecoder {
  /// The limit on nested collections, slightly above the 100 levels that Realm allows.
  static let maxNesting: Int = 104

  let store: RealmNodeStore
  let format: Int

  /// Decodes one column of a cluster, which is a batch of a table's objects. Returns one value per object.
  func values(of column: RealmColumn, inCluster leaf: RealmNode) throws -> [Value] {
    guard column.isListOrSet || column.isDictionary else { return try scalars(of: column, in: leaf) }
    return try store.values(leaf.count) { row in
      guard let root = try store.optionalChild(row, of: leaf) else {
        return column.isDictionary ? .map([]) : .list([])
      }
      if column.isDictionary { return try dictionary(at: root, depth: 0) }
      return .list(try store.joinLeaves(of: root) { try scalars(of: column, in: $0) })
    }
  }

  /// Decodes a whole column of a format 9 file, in which each column is a separate tree.
  func values(of column: RealmColumn, inTree root: RealmNode) throws -> [Value] {
    switch column.type {
    case .timestamp:
      let seconds = try store.joinLeaves(of: store.child(0, of: root)) {
        try integers(in: $0, nullable: true)
      }
      let nanoseconds = try store.joinLeaves(of: store.child(1, of: root)) { try integers(in: $0) }
      return zip(seconds, nanoseconds).map(RealmScalar.date)
    case .subtable:
      return try store.joinLeaves(of: root) { leaf in
        try store.values(leaf.count) { row in
          guard let table = try store.optionalChild(row, of: leaf) else { return .list([]) }
          let members = try column.subcolumns.map {
            Value.Member(
              Bytes(utf8: $0.name), .list(try values(of: $0, inTree: store.child($0.slot, of: table))))
          }
          return members.count == 1 && members[0].key == "!ARRAY_VALUE" ? members[0].value : .map(members)
        }
      }
    case .bool:
      return try store.joinLeaves(of: root) { try integers(in: $0, nullable: column.isNullable) }
        .map { $0.int.map { .bool($0 != 0) } ?? .null }
    case .mixed:
      // No iOS SDK wrote mixed columns in format 9. ``RealmLeftoverScanner`` still finds their strings.
      return []
    default:
      return try store.joinLeaves(of: root) { try scalars(of: column, in: $0) }
    }
  }

  private func scalars(of column: RealmColumn, in leaf: RealmNode) throws -> [Value] {
    switch column.type {
    case .integer: return try integers(in: leaf, nullable: column.isNullable)
    case .bool: return try integers(in: leaf).map { $0.int == 3 ? .null : .bool($0.int != 0) }
    case .string, .enumeratedString: return try strings(in: leaf, enumeration: column.enumeration)
    case .binary: return try blobs(in: leaf) { .data($0) }
    case .mixed: return try mixedValues(in: leaf, depth: 0)
    case .float, .double: return try store.values(leaf.count) { try RealmScalar.real(leaf.cell($0)) }
    case .decimal: return try store.values(leaf.count) { try RealmScalar.decimal(leaf.cell($0)) }
    case .objectID: return try identifiers(in: leaf, size: 12)
    case .uuid: return try identifiers(in: leaf, size: 16)
    case .timestamp:
      let seconds = try integers(in: store.child(0, of: leaf), nullable: true)
      return zip(seconds, try integers(in: store.child(1, of: leaf))).map(RealmScalar.date)
    default: throw FormatError.invalid("Realm column type", offset: leaf.offset)
    }
  }

  /// Decodes a leaf of integers. In a nullable leaf, the first element is the number that represents null.
  private func integers(in leaf: RealmNode, nullable: Bool = false) throws -> [Value] {
    let null = nullable ? try leaf.integer(0) : nil
    let first = nullable ? 1 : 0
    return try store.values(leaf.count - first) {
      let number = try leaf.integer($0 + first)
      return number == null ? .null : .integer(Int64(number))
    }
  }

  /// Decodes ObjectIds or UUIDs, which are stored in groups of eight, each group after a byte of null flags.
  private func identifiers(in leaf: RealmNode, size: Int) throws -> [Value] {
    let bytes = leaf.payload
    let group = size * 8 + 1
    return try store.values((bytes.count - (bytes.count + group - 1) / group) / size) { index in
      let start = index / 8 * group
      let identifier = try bytes.slice(at: start + 1 + index % 8 * size, count: size, for: "Realm identifier")
      return bytes[start] >> UInt8(index % 8) & 1 == 1 ? .null : RealmScalar.identifier(identifier)
    }
  }

  func strings(in leaf: RealmNode, enumeration: [Value] = []) throws -> [Value] {
    if leaf.hasReferences {
      return try blobs(in: leaf) { $0.isEmpty ? .null : .text($0.slice(upTo: $0.count - 1)) }
    }
    return try store.values(leaf.count) { index in
      if leaf.layout == .cells { return try leaf.shortString(index).map(Value.text) ?? .null }
      let position = try leaf.integer(index)
      guard enumeration.indices.contains(position) else {
        throw FormatError.invalid("Realm string", offset: leaf.offset)
      }
      try store.spend(work: (enumeration[position].bytes?.count ?? 0) / 64)
      return enumeration[position]
    }
  }

  /// Decodes a leaf of blobs. Small blobs are concatenated in one node, with their end offsets in another.
  /// Each large blob has its own node.
  private func blobs(in leaf: RealmNode, _ wrap: (Bytes) -> Value) throws -> [Value] {
    guard leaf.hasContextFlag else {
      let ends = try store.child(0, of: leaf)
      let joined = try store.child(1, of: leaf)
      var reader = ByteReader(joined.payload)
      return try store.values(ends.count) {
        wrap(try reader.take(ends.integer($0) &- reader.offset, for: "Realm blob"))
      }
    }
    return try store.values(leaf.count) { index in
      guard let blob = try store.optionalChild(index, of: leaf) else { return .null }
      guard blob.hasReferences else { return wrap(blob.payload) }
      // A node holds less than 16 MB, so a larger blob is split across child nodes.
      var size = 0
      let segments = try store.values(blob.count) {
        let segment = try store.child($0, of: blob).payload
        size += segment.count
        guard size <= Limits.loadedBytes else { throw FormatError.limit("bytes held in memory") }
        return segment
      }
      return wrap(Bytes(joining: segments))
    }
  }
}
