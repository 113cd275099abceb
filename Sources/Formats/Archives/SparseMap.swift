import ResidueModel

/// Maps the stored bytes of a sparse tar member to their offsets in the real file. The `tar` of macOS writes
/// sparse members by default.
package struct SparseMap: Sendable {
  /// The limit on the total size of a file's holes. Holes take no space in a tar but do take time to scan, so
  /// a tiny archive could otherwise stall a scan.
  private static let maxHoleBytes: Int = 1 << 30

  fileprivate let parts: [(range: Range<Int>, storedAt: Int)]
  fileprivate let size: Int

  /// Creates a map from alternating offsets and lengths. Fails unless the ranges are in order, fit in `size`,
  /// add up to `storedSize`, and leave at most 1 GB of holes.
  init?(_ numbers: [Int?], size: Int?, storedSize: Int) {
    guard let size, size >= storedSize, size - storedSize <= Self.maxHoleBytes, numbers.count % 2 == 0
    else { return nil }
    var parts: [(range: Range<Int>, storedAt: Int)] = []
    var end = 0
    var stored = 0
    for index in stride(from: 0, to: numbers.count, by: 2) {
      guard let start = numbers[index], let length = numbers[index + 1], start >= end, start <= size,
        length >= 0, length <= size - start
      else { return nil }
      end = start + length
      parts.append((start..<end, stored))
      stored += length
    }
    guard stored == storedSize else { return nil }
    self.parts = parts
    self.size = size
  }

  /// Returns the whole file, with zeros in its holes.
  package func expand(_ stored: any ByteSource) -> any ByteSource { SparseSource(map: self, stored: stored) }
}

private final class SparseSource: ByteSource {
  private let map: SparseMap
  private let stored: any ByteSource

  init(map: SparseMap, stored: any ByteSource) {
    self.map = map
    self.stored = stored
  }

  var size: Int { map.size }

  func read(at offset: Int, upTo count: Int) throws(FormatError) -> Bytes {
    guard offset < size else { return Bytes() }
    let wanted = offset..<offset + min(count, size - offset)
    var output = [UInt8](repeating: 0, count: wanted.count)
    let first = map.parts.partitionPoint { $0.range.upperBound <= offset }
    for part in map.parts[first...] {
      guard part.range.lowerBound < wanted.upperBound else { break }
      let shared = part.range.clamped(to: wanted)
      let piece = try stored.read(
        at: part.storedAt + shared.lowerBound - part.range.lowerBound, upTo: shared.count)
      let start = shared.lowerBound - offset
      output.replaceSubrange(start..<start + piece.count, with: piece)
    }
    return Bytes(output)
  }
}
