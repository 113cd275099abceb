internal import CZlib
import ResidueModel

/// A zlib decompression stream.
package final class Inflater {
  /// The header and trailer around the deflate data. The raw values are zlib's `windowBits` argument.
  package enum Framing: Int32 {
    case raw = -15
    case zlib = 15
    case gzip = 31
  }

  package enum Status { case more, ended, damaged }

  // zlib keeps a pointer back to the `z_stream`, so the struct needs a fixed address.
  private let stream: UnsafeMutablePointer<z_stream> = .allocate(capacity: 1)

  package init(_ framing: Framing) {
    stream.initialize(to: z_stream())
    inflateInit2_(stream, framing.rawValue, ZLIB_VERSION, Int32(MemoryLayout<z_stream>.size))
  }

  /// Creates a copy that continues from the current state of `other`.
  package init(copying other: Inflater) {
    stream.initialize(to: z_stream())
    inflateCopy(stream, other.stream)
  }

  deinit {
    inflateEnd(stream)
    stream.deallocate()
  }

  package func reset() { inflateReset(stream) }

  /// Decompresses until `input` is used up or `output` is full.
  package func step(
    _ input: Bytes, into output: UnsafeMutableBufferPointer<UInt8>
  ) -> (read: Int, written: Int, status: Status) {
    input.slice(upTo: 1 << 30).withBuffer { input in
      // zlib never writes to the input. ZLIB_CONST would declare that, but a macro cannot be passed to the
      // zlib module in Apple's SDK.
      stream.pointee.next_in = UnsafeMutablePointer(mutating: input.baseAddress)
      stream.pointee.avail_in = UInt32(input.count)
      stream.pointee.next_out = output.baseAddress
      stream.pointee.avail_out = UInt32(output.count)
      let code = inflate(stream, Z_NO_FLUSH)
      return (
        input.count - Int(stream.pointee.avail_in), output.count - Int(stream.pointee.avail_out),
        code == Z_STREAM_END ? .ended : code == Z_OK || code == Z_BUF_ERROR ? .more : .damaged
      )
    }
  }
}

extension Inflater {
  package static let gzipMagic: Bytes = .init([0x1F, 0x8B, 0x08])

  /// Decompresses the single stream at the start of `input`, ignoring whatever follows it.
  package static func expand(_ input: Bytes, _ framing: Framing, limit: Int = Limits.expandedBytes)
    -> Expansion
  {
    let inflater = Inflater(framing)
    var pieces: [Bytes] = []
    var consumed = 0
    var total = 0
    var capacity = min(max(input.count * 4, 1024), 1 << 16)
    var status = Status.more
    while status == .more, total <= limit {
      let piece = Bytes(capacity: capacity) { output in
        let step = inflater.step(input.slice(from: consumed), into: output)
        consumed += step.read
        status = step.status == .more && step.written < output.count ? .damaged : step.status
        return step.written
      }
      pieces.append(piece)
      total += piece.count
      capacity = min(capacity * 2, 4 << 20)
    }
    return Expansion(
      bytes: Bytes(joining: pieces), consumed: consumed,
      ending: status == .ended ? .complete : status == .damaged ? .damaged : .pastLimit)
  }
}
