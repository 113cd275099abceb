import ResidueModel

/// Random access to a deflate or gzip stream of any length, in bounded memory.
///
/// The content is expanded in blocks. Copies of the decompressor's state let a read resume near its offset:
/// a thinning set over the whole stream, and one for each block that was passed lately.
package final class InflatingSource: ExpandingSource {
  /// What one pass has learnt about a stream. Other readers of that stream can start from it.
  package struct Index: Sendable {
    fileprivate var checkpoints: [Int: Checkpoint] = [:]
    fileprivate var spacing: Int = 4
    fileprivate var end: Int?
    /// How much of the content has been seen. Less than that on a later pass is no end, but a failure.
    fileprivate var reached: Int = 0

    package init() {}
  }

  /// Unchecked: the inflater is only ever copied, never stepped.
  fileprivate struct Checkpoint: @unchecked Sendable {
    let inflater: Inflater
    let input: Int
    let checksum: UInt32
  }

  private static let blockSize: Int = 256 << 10
  private static let mostCheckpoints: Int = 1024
  private static let mostRecentCheckpoints: Int = 512
  private static let mostCachedBlocks: Int = 32

  package private(set) var index: Index
  /// Why the stream ended early, once a read has come that far.
  package private(set) var damage: FormatError?

  private let base: any ByteSource
  private let framing: Inflater.Framing
  private let expected: (size: Int, checksum: UInt32)?
  private var recentCheckpoints: Recent<Checkpoint> = Recent(limit: mostRecentCheckpoints)
  private var cachedBlocks: Recent<Bytes> = Recent(limit: mostCachedBlocks)

  private var inflater: Inflater
  private var nextBlock: Int = 0
  private var input: Int = 0
  private var pending: Bytes = .init()
  private var checksum: UInt32 = 0
  private var hasEnded: Bool = false

  /// With `expected`, a read that meets damage throws. Without, the content ends where damage is first met.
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

  /// `Int.max` while neither the caller nor a read has told where the content ends.
  package var size: Int { expected?.size ?? index.end ?? .max }

  /// Expands the rest, so that ``size`` is known, and returns the length of the compressed stream.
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
    var (position, wanted) = (offset, count)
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
      let (current, bytes) = (nextBlock, expandBlock())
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
    (input, checksum) = (checkpoint?.input ?? 0, checkpoint?.checksum ?? 0)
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
    if index.checkpoints.count > Self.mostCheckpoints {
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
          (damage, hasEnded) = (error, true)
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
    // Reads start small, since a short stream may lie at the start of a long source.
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

/// The values that were inserted last.
private struct Recent<Element> {
  let limit: Int
  private(set) var values: [Int: Element] = [:]
  private(set) var order: ArraySlice<Int> = []

  mutating func insert(_ value: Element, at key: Int) {
    guard values.updateValue(value, forKey: key) == nil else { return }
    order.append(key)
    if order.count > limit { values[order.removeFirst()] = nil }
  }
}
