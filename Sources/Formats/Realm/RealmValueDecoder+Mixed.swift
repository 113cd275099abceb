import ResidueModel

extension RealmValueDecoder {
  /// Decodes a leaf in which each value has its own type. An entry packs the type with either the value
  /// itself, or its index in one of the leaf's arrays of numbers, pairs, strings and collections.
  func mixedValues(in leaf: RealmNode, depth: Int) throws -> [Value] {
    guard depth < Self.maxNesting else { throw FormatError.limit("nesting depth") }
    let entries = try store.child(0, of: leaf)
    let numbers = try store.optionalChild(1, of: leaf)
    let pairs = try store.optionalChild(2, of: leaf)
    let texts = try store.optionalChild(3, of: leaf).map { try strings(in: $0) } ?? []
    let collections = try store.optionalChild(4, of: leaf)
    let damage = FormatError.invalid("Realm mixed value", offset: leaf.offset)

    func number(_ index: Int, in array: RealmNode?) throws -> Int64 {
      guard let array else { throw damage }
      return Int64(try array.integer(index))
    }
    func text(_ index: Int) throws -> Bytes {
      guard texts.indices.contains(index) else { throw damage }
      try store.spend(work: texts[index].bytes?.count ?? 0)
      return texts[index].bytes ?? Bytes()
    }

    return try store.values(entries.count) { row in
      let entry = try entries.integer(row)
      guard entry != 0 else { return .null }
      let index = entry >> 8
      switch RealmType(rawValue: entry & 0x1F - 1) {
      case .integer: return .integer(entry & 0xE0 == 0 ? Int64(index) : try number(index, in: numbers))
      case .bool: return .bool(index != 0)
      case .string: return .text(try text(index))
      case .binary: return .data(try text(index))
      case .objectID, .uuid: return RealmScalar.identifier(try text(index))
      case .float:
        return .real(Double(Float(bitPattern: UInt32(truncatingIfNeeded: try number(index, in: numbers)))))
      case .double: return .real(Double(bitPattern: UInt64(bitPattern: try number(index, in: numbers))))
      case .timestamp:
        return RealmScalar.date(
          .integer(try number(index * 2, in: pairs)), .integer(try number(index * 2 + 1, in: pairs)))
      case .decimal:
        let words = [try number(index * 2, in: pairs), try number(index * 2 + 1, in: pairs)]
        return RealmScalar.decimal(words.map(\.littleEndian).withUnsafeBytes { Bytes($0) })
      case .link, .typedLink: return .null
      case .list, .set:
        guard let collections, let root = try store.optionalChild(index, of: collections) else {
          return .list([])
        }
        return .list(try store.joinLeaves(of: root) { try mixedValues(in: $0, depth: depth + 1) })
      case .dictionary:
        guard let collections, let root = try store.optionalChild(index, of: collections) else {
          return .map([])
        }
        return try dictionary(at: root, depth: depth + 1)
      default: throw damage
      }
    }
  }

  /// Decodes a dictionary, which is a tree of keys and a tree of values. Before format 23 it is a tree of
  /// clusters with those two columns.
  func dictionary(at root: RealmNode, depth: Int) throws -> Value {
    var members: [Value.Member] = []
    func add(from node: RealmNode, slot: Int) throws {
      let keys = try store.joinLeaves(of: store.child(slot, of: node)) { try strings(in: $0) }
      let values = try store.joinLeaves(of: store.child(slot + 1, of: node)) {
        try mixedValues(in: $0, depth: depth)
      }
      guard keys.count == values.count else {
        throw FormatError.invalid("Realm dictionary", offset: node.offset)
      }
      members += zip(keys, values).map { Value.Member($0.bytes ?? Bytes(), $1) }
    }
    if format >= 23 {
      try add(from: root, slot: 0)
    } else {
      try store.forEachLeaf(of: .clusters, root: root) { try add(from: $0, slot: 1) }
    }
    return .map(members)
  }
}
