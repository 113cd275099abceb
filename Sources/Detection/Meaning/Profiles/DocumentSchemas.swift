import ResidueModel

/// Sorts files with similar names into *schemas*, by the keys that their documents contain. File names alone
/// are not enough, because a cache names all its files by hashes whatever they hold.
struct DocumentSchemas {
  private static let mostKeys: Int = 64

  private var schemas: [Set<Int>] = []

  /// Returns whether a document contains a list of four or more records. Fewer, such as a person's two
  /// addresses, count as part of one record.
  static func holdsList(_ members: [Value.Member], levels: Int = 4) -> Bool {
    members.contains { member in
      let parts = member.value.items ?? member.value.members?.map(\.value) ?? []
      if parts.count(where: { $0.members != nil }) >= 4 { return true }
      return levels > 1 && holdsList(member.value.firstRecord, levels: levels - 1)
    }
  }

  /// Returns the index of the first known schema that shares most of this document's keys, or adds a new
  /// schema. Keys one level down count too, because unrelated documents often share a wrapper such as
  /// `{"data": …}`.
  mutating func number(of members: [Value.Member], names: NameCache) -> Int {
    var keys: Set<Int> = []
    for member in members.prefix(Self.mostKeys) {
      let outer = names.entry(for: member.key).templateHash
      keys.insert(outer)
      for inner in member.value.firstRecord.prefix(Self.mostKeys) {
        keys.insert(Profiler.hash(outer, then: names.entry(for: inner.key).templateHash))
      }
    }
    if let known = schemas.firstIndex(where: { SimilarNames.shareMostKeys($0, keys) }) {
      return known
    }
    schemas.append(keys)
    return schemas.count - 1
  }
}
