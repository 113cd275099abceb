extension Bitmap {
  /// Whether this is `other` at the same or a smaller size.
  ///
  /// The two are compared in cells about a letter wide: wide enough that the way of scaling does not
  /// matter, and narrow enough that other text does.
  package func isScaledCopy(of other: Bitmap) -> Bool {
    let hasSameShape = abs(width * other.height - height * other.width) <= 2 * max(other.width, other.height)
    guard width <= other.width, hasSameShape else { return false }
    let cells = grey().scaled(by: min(0.25, 100 / Double(shortSide)))
    let otherCells = other.grey().resized(width: cells.width, height: cells.height)
    return zip(cells.samples, otherCells.samples).allSatisfy { abs(Int($0) - Int($1)) <= 28 }
  }
}
