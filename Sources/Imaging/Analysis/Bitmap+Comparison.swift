extension Bitmap {
  /// Returns whether this bitmap shows the same picture as `other`, at the same or a smaller size.
  ///
  /// The two are compared in cells about one letter wide. That is coarse enough to ignore the scaling method,
  /// and fine enough to notice different text.
  package func isScaledCopy(of other: Bitmap) -> Bool {
    let hasSameAspect = abs(width * other.height - height * other.width) <= 2 * max(other.width, other.height)
    guard width <= other.width, hasSameAspect else { return false }
    let cells = grey().scaled(by: min(0.25, 100 / Double(shortSide)))
    let otherCells = other.grey().resized(width: cells.width, height: cells.height)
    return zip(cells.samples, otherCells.samples).allSatisfy { abs(Int($0) - Int($1)) <= 28 }
  }
}
