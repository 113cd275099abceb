import ResidueModel

/// A sliding window that holds one section of a large document in memory.
struct ReadingWindow {
  private let source: any ByteSource
  private let usualSize: Int
  private var start: Int = 0
  private(set) var bytes: Bytes

  /// Reads the first `size` bytes. If `size` is nil, reads a small document whole, and 2 MB of a large one.
  init(_ source: any ByteSource, size: Int?) throws(FormatError) {
    self.source = source
    usualSize = size ?? (source.size <= Limits.parsedBytes ? source.size : 2 << 20)
    bytes = try source.read(at: 0, upTo: usualSize)
  }

  var isFirst: Bool { start == 0 }
  var isLast: Bool { start + bytes.count >= source.size }

  /// Moves the window forward to start at `offset` within `bytes`. An offset of 0 enlarges the window
  /// instead.
  mutating func advance(to offset: Int) throws(FormatError) {
    guard offset > 0 || bytes.count < Limits.valueBytes else { throw .limit("the size of one value") }
    let held = bytes.count - offset
    start += offset
    bytes = try source.read(at: start, upTo: min(max(held * 2, usualSize), Limits.valueBytes))
    guard bytes.count > held else { throw .truncated("document", offset: start + bytes.count) }
  }
}
