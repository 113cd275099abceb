import ResidueModel

/// Where the stored bytes of a sparse tar member belong. The tar of macOS writes such members unasked.
package struct SparseMap: Sendable {
  /// Holes cost a tar nothing and a scan its time.
  private static let mostHoleBytes: Int = 1 << 30

  fileprivate let parts: [(range: Range<Int>, storedAt: Int)]
  fileprivate let size: Int

  /// `numbers` holds each part's offset and length in turn. Nil unless they account for the stored bytes.
  init?(_ numbers: [Int?], size: Int?, storedSize: Int) {
    guard let size, size >= storedSize, size - storedSize <= Self.mostHoleBytes, numbers.count % 2 == 0
    else { return nil }
    var parts: [(range: Range<Int>, storedAt: Int)] = []
    var (end, stored) = (0, 0)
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

  package func expand(_ stored: any ByteSource) -> any ByteSource { SparseSource(map: self, stored: stored) }
}

private final class SparseSource: ByteSource {
  private let map: SparseMap
  private let stored: any ByteSource

  init(map: SparseMap, stored: any ByteSource) { (self.map, self.stored) = (map, stored) }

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
