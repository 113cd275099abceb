extension Array {
  /// Returns the index of the first element for which `isBefore` is false, by binary search. All elements for
  /// which `isBefore` is true must come first.
  @inlinable
  package func partitionPoint(isBefore: (Element) -> Bool) -> Int {
    var low = 0
    var high = count
    while low < high {
      let middle = (low + high) / 2
      if isBefore(self[middle]) { low = middle + 1 } else { high = middle }
    }
    return low
  }
}
