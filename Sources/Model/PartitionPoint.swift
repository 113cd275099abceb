extension Array {
  /// The index of the first element that is not `isBefore`, by binary search. All that are must come first.
  @inlinable
  package func partitionPoint(isBefore: (Element) -> Bool) -> Int {
    var (low, high) = (0, count)
    while low < high {
      let middle = (low + high) / 2
      if isBefore(self[middle]) { low = middle + 1 } else { high = middle }
    }
    return low
  }
}
