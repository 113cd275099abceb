import ResidueModel

/// What a compressed stream expands to, without holding it.
package protocol ExpandingSource: ByteSource {
  /// Expands the stream once to learn its size, but not far past `limit`.
  func measure(limit: Int) -> (size: Int, ending: Expansion.Ending)
}

/// Decompresses from start to end.
package protocol StreamDecoder: AnyObject {
  var damage: FormatError? { get }

  /// Nil at the end, and after damage.
  func read(upTo count: Int) -> Bytes?
}

/// Random access to a format that offers none: a read before the latest blocks starts the decoder again.
package final class RestartingSource: ExpandingSource {
  private static let blockSize: Int = 1 << 20
  private static let mostBlocks: Int = 24
  /// A reader that keeps jumping back would take quadratic time.
  private static let mostPasses: Int = 16

  package private(set) var size: Int = 0

  private let makeDecoder: () -> any StreamDecoder
  private var decoder: any StreamDecoder
  /// The latest, by number.
  private var blocks: [Int: Bytes] = [:]
  /// How much the decoder has put out, and all decoders together.
  private var position: Int = 0
  private var work: Int = 0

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
      guard work / Self.mostPasses < size else { throw .limit("passes over a compressed stream") }
      (decoder, blocks, position) = (makeDecoder(), [:], 0)
    }
    while offset >= position, expandBlock() {}
    return blocks[number] ?? Bytes()
  }

  private func expandBlock() -> Bool {
    var (pieces, count): ([Bytes], Int) = ([], 0)
    while count < Self.blockSize, let piece = decoder.read(upTo: min(Self.blockSize - count, 64 << 10)) {
      pieces.append(piece)
      count += piece.count
    }
    guard count > 0 else { return false }
    blocks[position / Self.blockSize] = Bytes(joining: pieces)
    blocks[position / Self.blockSize - Self.mostBlocks] = nil
    (position, work) = (position + count, work + count)
    return true
  }
}

extension StreamDecoder {
  /// Expands the rest into memory.
  func expansion(limit: Int, consumed: () -> Int) -> Expansion {
    var (pieces, total): ([Bytes], Int) = ([], 0)
    while total <= limit, let piece = read(upTo: min(max(total, 4096), 64 << 10)) {
      pieces.append(piece)
      total += piece.count
    }
    return Expansion(
      bytes: Bytes(joining: pieces), consumed: consumed(),
      ending: total > limit ? .pastLimit : damage == nil ? .complete : .damaged)
  }
}
