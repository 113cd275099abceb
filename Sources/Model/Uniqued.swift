extension Sequence where Element: Hashable {
  /// Returns the elements in their order, without duplicates.
  package func uniqued() -> [Element] {
    var seen: Set<Element> = []
    return filter { seen.insert($0).inserted }
  }
}

extension Sequence {
  /// Sorts the elements by a key that is computed once per element, rather than once per comparison.
  @inlinable
  package func sorted(byKey key: (Element) -> some Comparable) -> [Element] {
    let elements = Array(self)
    let keys = elements.map(key)
    return keys.withUnsafeBufferPointer { keys in keys.indices.sorted { keys[$0] < keys[$1] } }.map {
      elements[$0]
    }
  }
}
