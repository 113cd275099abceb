import ResidueModel

extension Sequence {
  /// Groups elements by key. The groups are in the order of their first elements, so that output never
  /// depends on hashing.
  func groups<Key: Hashable>(by key: (Element) -> Key) -> [[Element]] {
    var positions: [Key: Int] = [:]
    var groups: [[Element]] = []
    for element in self {
      let key = key(element)
      if let position = positions[key] {
        groups[position].append(element)
      } else {
        positions[key] = groups.count
        groups.append([element])
      }
    }
    return groups
  }

  /// Returns the first element for each key, in their original order.
  func firstOfEach<Key: Hashable>(by key: (Element) -> Key) -> [Element] {
    var seen: Set<Key> = []
    return filter { seen.insert(key($0)).inserted }
  }

  /// Returns the first element for each key, followed by the rest, so that a list cut short shows every key.
  func leadingWithOneOfEach<Key: Hashable>(by key: (Element) -> Key) -> [Element] {
    let groups = groups(by: key)
    return groups.map { $0[0] } + groups.flatMap { $0.dropFirst() }
  }
}
