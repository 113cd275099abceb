import ResidueModel

/// The decompressed content of a stream, produced on demand instead of being held in memory.
package protocol ExpandingSource: ByteSource {
  /// Decompresses the stream once to find its size, stopping soon after `limit` bytes.
  func measure(limit: Int) -> (size: Int, ending: Expansion.Ending)
}

/// A decompressor that can only read its stream sequentially.
package protocol StreamDecoder: AnyObject {
  var damage: FormatError? { get }

  /// Returns the next decompressed bytes, or nil at the end of the stream or after damage.
  func read(upTo count: Int) -> Bytes?
}

/// Gives random access to a ``StreamDecoder``. The most recent blocks are cached, and reading an earlier
/// block restarts the decoder from the beginning. Call ``measure(limit:)`` first, since the size is 0 until
/// then.
package final class RestartingSource: ExpandingSource {
  private static let blockSize: Int = 1 << 20
  private static let maxBlocks: Int = 24
  /// The limit on the total bytes decompressed, as a multiple of the content's size. A reader that keeps
  /// seeking back would otherwise take quadratic time.
  private static let maxPasses: Int = 16

  package private(set) var size: Int = 0

  private let makeDecoder: () -> any StreamDecoder
  private var decoder: any StreamDecoder
  /// The most recently decompressed blocks, by block number.
  private var blocks: [Int: Bytes] = [:]
  /// The number of bytes that the current decoder has produced.
  private var position: Int = 0
  /// The number of bytes produced since the source was created, across all restarts.
  private var totalBytesProduced: Int = 0

  package init(_ makeDecoder: @escaping () -> any StreamDecoder) {
    self.makeDecoder = makeDecoder
    decoder = makeDecoder()
  }

  package func measure(limit: Int) -> (size: Int, ending: Expansion.Ending) {
    while position <= limit, expandBlock() {}
    size = position
    return (size, size > limit ? .pastLimit : decoder.damage == nil ? .complete : .damaged)
  }

  package func read(at offset: Int, upTo count: Int) throws(FormatError) -> Bytes {
    var pieces: [Bytes] = []
    var next = offset
    let end = offset + min(count, max(size - offset, 0))
    while next < end {
      let piece = try block(holding: next).slice(from: next % Self.blockSize).slice(upTo: end - next)
      guard !piece.isEmpty else { throw .truncated("compressed data", offset: next) }
      pieces.append(piece)
      next += piece.count
    }
    return Bytes(joining: pieces)
  }

  private func block(holding offset: Int) throws(FormatError) -> Bytes {
    let number = offset / Self.blockSize
    if offset < position, blocks[number] == nil {
      guard totalBytesProduced / Self.maxPasses < size else {
        throw .limit("passes over a compressed stream")
      }
      decoder = makeDecoder()
      blocks = [:]
      position = 0
    }
    while offset >= position, expandBlock() {}
    return blocks[number] ?? Bytes()
  }

  private func expandBlock() -> Bool {
    var pieces: [Bytes] = []
    var count = 0
    while count < Self.blockSize, let piece = decoder.read(upTo: min(Self.blockSize - count, 64 << 10)) {
      pieces.append(piece)
      count += piece.count
    }
    guard count > 0 else { return false }
    blocks[position / Self.blockSize] = Bytes(joining: pieces)
    blocks[position / Self.blockSize - Self.maxBlocks] = nil
    position += count
    totalBytesProduced += count
    return true
  }
}

extension StreamDecoder {
  /// Decompresses the rest of the stream into memory, stopping soon after `limit` bytes.
  func expansion(limit: Int, consumed: () -> Int) -> Expansion {
    var pieces: [Bytes] = []
    var total = 0
    while total <= limit, let piece = read(upTo: min(max(total, 4096), 64 << 10)) {
      pieces.append(piece)
      total += piece.count
    }
    return Expansion(
      bytes: Bytes(joining: pieces), consumed: consumed(),
      ending: total > limit ? .pastLimit : damage == nil ? .complete : .damaged)
  }
}
