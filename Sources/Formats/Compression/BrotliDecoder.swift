internal import CBrotli
import ResidueModel

/// Decompresses one Brotli stream sequentially, using libbrotli.
package final class BrotliDecoder: StreamDecoder {
  package private(set) var damage: FormatError?

  private let state: OpaquePointer? = BrotliDecoderCreateInstance(nil, nil, nil)
  private let source: any ByteSource
  private var consumed: Int = 0
  private var pending: Bytes = .init()
  private var hasEnded: Bool = false

  package init(_ source: any ByteSource) { self.source = source }

  deinit { BrotliDecoderDestroyInstance(state) }

  package static func expand(_ input: Bytes, limit: Int = Limits.expandedBytes) -> Expansion {
    let decoder = BrotliDecoder(MemorySource(input))
    return decoder.expansion(limit: limit) { decoder.consumed }
  }

  package func read(upTo count: Int) -> Bytes? {
    while true {
      var size = count
      if let output = BrotliDecoderTakeOutput(state, &size), size > 0 {
        return Bytes(UnsafeBufferPointer(start: output, count: size))
      }
      guard !hasEnded else { return nil }
      step()
    }
  }

  private func step() {
    if pending.isEmpty { pending = (try? source.read(at: consumed, upTo: 1 << 20)) ?? Bytes() }
    var left = pending.count
    var room = 0
    let result = pending.withBuffer { input in
      var next = input.baseAddress
      return BrotliDecoderDecompressStream(state, &left, &next, &room, nil, nil)
    }
    let isCutOff = result == BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT && pending.isEmpty
    consumed += pending.count - left
    pending = pending.slice(from: pending.count - left)
    if isCutOff || result == BROTLI_DECODER_RESULT_ERROR {
      damage = .invalid("compressed data", offset: consumed)
    }
    hasEnded = damage != nil || result == BROTLI_DECODER_RESULT_SUCCESS
  }
}
