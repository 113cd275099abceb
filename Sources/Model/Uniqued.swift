extension Sequence where Element: Hashable {
  /// The elements in their order, each only the first time that it comes.
  package func uniqued() -> [Element] {
    var seen: Set<Element> = []
    return filter { seen.insert($0).inserted }
  }
}

extension Sequence {
  /// Works each key out once, and not for every comparison.
  @inlinable
  package func sorted(byKey key: (Element) -> some Comparable) -> [Element] {
    let elements = Array(self)
    let keys = elements.map(key)
    return keys.withUnsafeBufferPointer { keys in keys.indices.sorted { keys[$0] < keys[$1] } }.map {
      elements[$0]
    }
  }
}
