import ResidueModel

/// What stands around a match, for the exceptions to judge it by.
struct Surroundings {
  /// How many of a value's neighbours are looked at. Asking all would take quadratic time.
  private static let mostNeighbours: Int = 64
  private static let longestAddress: Int = 8192

  let value: Bytes
  /// The keys that lead to the value, outermost first. The last is its own name.
  let keys: [Bytes]
  /// The map or record that it is a value of.
  let group: Position.Group?
  /// The running text that it is a part of.
  let passage: (text: Bytes, range: Range<Int>)?
  /// The URL that was opened as a query to find it.
  let query: Bytes?
  /// The server that its record came from or went to.
  let host: String?
  let filePath: String

  var name: Bytes { keys.last ?? Bytes() }

  var neighbours: [Value.Member] { group?.members(upTo: Self.mostNeighbours) ?? [] }

  /// The URL that holds the value.
  var address: Bytes? {
    if let query { return query }
    guard let (text, range) = passage else { return nil }
    func isInAddress(_ byte: UInt8) -> Bool { byte > 0x20 && !"\"'<>".utf8.contains(byte) }
    let before = text.slice(upTo: range.lowerBound).suffix(Self.longestAddress).reversed().prefix(
      while: isInAddress)
    let after = text.slice(from: range.lowerBound).prefix(Self.longestAddress).prefix(while: isInAddress)
    let word = text.slice(range.lowerBound - before.count..<range.lowerBound + after.count)
    return word.slice(upTo: before.count).find("://") == nil ? nil : word
  }
}
