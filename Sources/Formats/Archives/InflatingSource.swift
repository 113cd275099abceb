import ResidueModel

/// Random access to a deflate or gzip stream of any length, in bounded memory.
///
/// The content is decompressed in blocks of 256 KB. Checkpoints (copies of the decompressor's state) let a
/// read resume near its offset instead of at the start. There is a checkpoint for each recently decompressed
/// block, and an evenly spaced set over the whole stream, which is thinned out as it grows.
package final class InflatingSource: ExpandingSource {
  /// The checkpoints and size found by reading a stream, which other readers of the same stream can reuse.
  package struct Index: Sendable {
    fileprivate var checkpoints: [Int: Checkpoint] = [:]
    /// The number of blocks between checkpoints.
    fileprivate var spacing: Int = 4
    /// The decompressed size, or nil until a read has reached the end.
    fileprivate var end: Int?
    /// The furthest offset decompressed so far. If decompressing again stops short of this offset, a read has
    /// failed, and the content has not really ended.
    fileprivate var reached: Int = 0

    package init() {}
  }

  /// The decompressor's state at the start of a block. It is safe to share between threads, because the
  /// stored inflater is only copied and never advanced.
  fileprivate struct Checkpoint: @unchecked Sendable {
    let inflater: Inflater
    let input: Int
    let checksum: UInt32
  }

  private static let blockSize: Int = 256 << 10
  private static let maxCheckpoints: Int = 1024
  private static let maxRecentCheckpoints: Int = 512
  private static let maxCachedBlocks: Int = 32

  package private(set) var index: Index
  /// The reason why the stream ended early. Nil until a read reaches the damage.
  package private(set) var damage: FormatError?

  private let base: any ByteSource
  private let framing: Inflater.Framing
  private let expected: (size: Int, checksum: UInt32)?
  private var recentCheckpoints: RecentCache<Checkpoint> = RecentCache(limit: maxRecentCheckpoints)
  private var cachedBlocks: RecentCache<Bytes> = RecentCache(limit: maxCachedBlocks)

  private var inflater: Inflater
  private var nextBlock: Int = 0
  private var input: Int = 0
  private var pending: Bytes = .init()
  private var checksum: UInt32 = 0
  private var hasEnded: Bool = false

  /// Creates a source. `expected` is the size and CRC-32 that a zip records for the content. If it is given,
  /// a read that reaches damage throws. Otherwise the content simply ends at the first damage.
  package init(
    _ base: any ByteSource, _ framing: Inflater.Framing, expected: (size: Int, checksum: UInt32)? = nil,
    index: Index = .init()
  ) {
    self.base = base
    self.framing = framing
    self.expected = expected
    self.index = index
    inflater = Inflater(framing)
  }

  /// The decompressed size. It is `Int.max` if no size was expected and no read has reached the end yet.
  package var size: Int { expected?.size ?? index.end ?? .max }

  /// Decompresses the rest of the stream, so that ``size`` is known, and returns the compressed length.
  package func measure() -> Int {
    while !hasEnded { _ = expandBlock() }
    return input
  }

  package func measure(limit: Int) -> (size: Int, ending: Expansion.Ending) {
    while !hasEnded, nextBlock * Self.blockSize <= limit { _ = expandBlock() }
    guard let end = index.end else { return (nextBlock * Self.blockSize, .pastLimit) }
    return (end, damage == nil ? .complete : .damaged)
  }

  package func read(at offset: Int, upTo count: Int) throws(FormatError) -> Bytes {
    var pieces: [Bytes] = []
    var position = offset
    var wanted = count
    while wanted > 0, position < size {
      let piece = block(position / Self.blockSize).slice(from: position % Self.blockSize)
        .slice(upTo: min(wanted, size - position))
      guard !piece.isEmpty else {
        if expected != nil || position < index.reached {
          throw damage ?? .truncated("compressed data", offset: input)
        }
        break
      }
      pieces.append(piece)
      position += piece.count
      wanted -= piece.count
    }
    if let expected, !pieces.isEmpty, position == expected.size {
      if index.end == nil { _ = block(position / Self.blockSize) }
      guard index.end == expected.size, damage == nil else { throw damage ?? ZipMember.mismatch }
    }
    return Bytes(joining: pieces)
  }

  private func block(_ number: Int) -> Bytes {
    if let cached = cachedBlocks.values[number] { return cached }
    if let end = index.end, number > end / Self.blockSize { return Bytes() }
    if number != nextBlock { resume(before: number) }
    while nextBlock <= number, !hasEnded {
      let current = nextBlock
      let bytes = expandBlock()
      cachedBlocks.insert(bytes, at: current)
    }
    return cachedBlocks.values[number] ?? Bytes()
  }

  private func resume(before number: Int) {
    let start =
      [index.checkpoints.keys, recentCheckpoints.values.keys].joined().lazy.filter { $0 <= number }
      .max() ?? 0
    guard !(start...number).contains(nextBlock) else { return }
    let checkpoint = index.checkpoints[start] ?? recentCheckpoints.values[start]
    inflater = checkpoint.map { Inflater(copying: $0.inflater) } ?? Inflater(framing)
    input = checkpoint?.input ?? 0
    checksum = checkpoint?.checksum ?? 0
    nextBlock = start
    pending = Bytes()
    hasEnded = false
  }

  private func saveCheckpoint() {
    guard nextBlock > 0, recentCheckpoints.values[nextBlock] == nil else { return }
    let checkpoint = Checkpoint(inflater: Inflater(copying: inflater), input: input, checksum: checksum)
    recentCheckpoints.insert(checkpoint, at: nextBlock)
    guard nextBlock % index.spacing == 0, index.checkpoints[nextBlock] == nil else { return }
    index.checkpoints[nextBlock] = checkpoint
    if index.checkpoints.count > Self.maxCheckpoints {
      index.spacing *= 2
      index.checkpoints = index.checkpoints.filter { $0.key % index.spacing == 0 }
    }
  }

  private func expandBlock() -> Bytes {
    saveCheckpoint()
    let bytes = Bytes(capacity: Self.blockSize) { output in
      var written = 0
      while written < output.count, !hasEnded {
        do throws(FormatError) {
          try step(into: output, written: &written)
        } catch {
          damage = error
          hasEnded = true
        }
      }
      return written
    }
    if expected != nil { checksum = CRC32.of(bytes, continuing: checksum) }
    index.reached = max(index.reached, nextBlock * Self.blockSize + bytes.count)
    if hasEnded {
      if nextBlock * Self.blockSize + bytes.count == index.reached { index.end = index.reached }
      if let expected, expected.checksum != checksum { damage = damage ?? ZipMember.mismatch }
    }
    nextBlock += 1
    return bytes
  }

  private func step(into output: UnsafeMutableBufferPointer<UInt8>, written: inout Int) throws(FormatError) {
    // Reads start small and grow, since a short stream may be at the start of a very long source.
    if pending.isEmpty { pending = try base.read(at: input, upTo: min(input + 4096, 64 << 10)) }
    let step = inflater.step(pending, into: UnsafeMutableBufferPointer(rebasing: output[written...]))
    pending = pending.slice(from: step.read)
    input += step.read
    written += step.written
    switch step.status {
    case .damaged: throw .invalid("compressed data", offset: input)
    case .more where step.read == 0 && step.written == 0: throw .truncated("compressed data", offset: input)
    case .more: break
    case .ended:
      // Parallel compressors write one gzip member after another, and tape drivers pad with zeros.
      let rest = framing == .gzip ? try base.read(at: input, upTo: 512) : Bytes()
      if rest.isAllZero { hasEnded = true } else { inflater.reset() }
    }
  }
}

/// A cache that keeps only the `limit` most recently inserted values.
private struct RecentCache<Element> {
  let limit: Int
  private(set) var values: [Int: Element] = [:]
  private(set) var order: ArraySlice<Int> = []

  mutating func insert(_ value: Element, at key: Int) {
    guard values.updateValue(value, forKey: key) == nil else { return }
    order.append(key)
    if order.count > limit { values[order.removeFirst()] = nil }
  }
}
