import ResidueFormats
import ResidueModel

struct Gzip: Wrapping {
  private static let format: LayerFormat = .init("gzip")

  let recognitions: [Recognition] = [.signature([Inflater.gzipMagic], reach: .insideDataAndMedia)]
  let streams: Bool = true

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    var offset = 0
    // Log rotation concatenates gzip members. The loop is not needed inside other data, where the search for
    // signatures finds each member separately.
    repeat {
      guard
        let member = input.expandedInMemory({
          Inflater.expand(input.bytes.slice(from: offset), .gzip, limit: $0)
        })
      else {
        let rest = SourceWindow(input.source, offset: offset, size: .max)
        return input.visitStream(InflatingSource(rest, .gzip), as: Self.format, visit: visit)
      }
      visit(member.layer(Self.format))
      offset += member.consumed
      guard member.ending == .complete else { return WrappingOutcome(consumed: offset, isIntact: false) }
    } while input.host == nil && input.wantsMore && input.bytes.has(Inflater.gzipMagic, at: offset)
    return WrappingOutcome(consumed: offset, isIntact: true)
  }
}

/// LZFSE, LZBITMAP, and LZ4 in Apple's framing.
struct AppleCompression: Wrapping {
  let recognitions: [Recognition] = [
    .signature(AppleCodec.allCases.flatMap(\.signatures), reach: .insideData)
  ]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard let codec = AppleCodec(of: input.bytes) else { return nil }
    let expansion = codec.expand(input.bytes, limit: input.limit)
    let mayBeChance = input.host != nil && expansion.ending != .complete && expansion.bytes.count <= 1 << 20
    guard !mayBeChance else { return expansion.discarded }
    visit(expansion.layer(LayerFormat(codec.rawValue)))
    return expansion.opened
  }
}

/// bzip2, xz, zstd and LZ4 frames.
struct OtherCompression: Wrapping {
  let recognitions: [Recognition] = [.signature(Decompressor.signatures.map(\.bytes), reach: .insideData)]
  let streams: Bool = true

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard let name = Decompressor.format(of: input.bytes) else { return nil }
    guard input.host == nil else {
      let expansion = Decompressor.expand(streamAtStartOf: input.bytes, limit: input.limit)
      if !expansion.bytes.isEmpty { visit(expansion.layer(LayerFormat(name))) }
      return expansion.opened
    }
    guard let expansion = input.expandedInMemory({ Decompressor.expand(input.bytes, limit: $0) }) else {
      return input.visitStream(
        RestartingSource { Decompressor(input.source) }, as: LayerFormat(name), visit: visit)
    }
    visit(expansion.layer(LayerFormat(name)))
    return expansion.opened
  }
}

struct Zlib: Wrapping {
  static let format: LayerFormat = .init("zlib")
  private static let shortest: Int = 8

  /// Every valid zlib header without a preset dictionary. The last four have the usual 32 KB window and start
  /// with 0x78.
  static let signatures: [Bytes] = (0..<8).flatMap { (window: Int) in
    (0..<4).map { (level: Int) -> Bytes in
      let header: Int = window << 12 | 8 << 8 | level << 6
      return Bytes([UInt8(header >> 8), UInt8(header & 0xFF + (31 - header % 31) % 31)])
    }
  }

  let recognitions: [Recognition] = [
    .signature(signatures.dropLast(4)), .signature(signatures.suffix(4), reach: .insideData),
  ]
  let streams: Bool = true

  /// Returns true only if all of `head` inflates, because one file in 2,000 has a zlib header by chance.
  func isCertain(of head: Bytes) -> Bool {
    hasSignature(head) && Inflater.expand(head, .zlib).consumed == head.count
  }

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard input.bytes.count >= Self.shortest else { return nil }
    guard let expansion = input.expandedInMemory({ Inflater.expand(input.bytes, .zlib, limit: $0) }) else {
      guard !input.isStream || isCertain(of: input.bytes) else { return nil }
      return input.visitStream(InflatingSource(input.source, .zlib), as: Self.format, visit: visit)
    }
    guard let host = input.host else {
      guard !expansion.bytes.isEmpty else { return nil }
      // A two-byte signature may be a coincidence, so a stream that fails early is not reported as damaged.
      let mayBeChance = expansion.ending == .damaged && expansion.bytes.count <= 1024
      visit(expansion.layer(Self.format, mayBeChance ? .guess : []))
      return expansion.opened
    }
    guard expansion.ending != .damaged else { return expansion.discarded }
    if host.has("IDAT", at: host.count - input.bytes.count - 4) {
      // The zlib stream in a PNG's `IDAT` chunk holds only pixels, so it is not searched.
      return WrappingOutcome(consumed: expansion.consumed, isIntact: true, discarded: expansion.bytes.count)
    } else if host.hasPrefix(PDF.signature) {
      PDF.visitInflated(stream: expansion, visit: visit)
    } else {
      visit(expansion.layer(Self.format))
    }
    return expansion.opened
  }
}

/// Deflate without a header, as `NSData.compressed(using: .zlib)` writes it. The format has no signature, so
/// a decoding is accepted only if it spans the input.
struct RawDeflate: Wrapping {
  private static let format: LayerFormat = .init("deflate")

  let recognitions: [Recognition] = [.guess]
  let streams: Bool = true

  func isCertain(of head: Bytes) -> Bool {
    Self.hasValidBlockType(head) && Inflater.expand(head, .raw).consumed == head.count
  }

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    openBareStream(input, visit: visit) ?? openSizedStream(input, visit: visit)
  }

  /// Decodes a stream that is preceded by its expanded size, in four or eight bytes of either byte order.
  /// Apps store the size because `compression_decode_buffer` needs it.
  private func openSizedStream(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    for width in [4, 8] where input.bytes.count > 32 && !input.isStream {
      let head = input.bytes.slice(upTo: width)
      let stream = input.bytes.slice(from: width)
      let sizes = [head.bigEndianNumber, head.littleEndianNumber]
      guard
        let limit = sizes.filter(
          (stream.count...min(max(input.limit, stream.count), stream.count * 1032)).contains
        ).max(),
        case let expansion = Inflater.expand(stream, .raw, limit: limit + 1), expansion.ending == .complete,
        sizes.contains(expansion.bytes.count)
      else { continue }
      visit(expansion.layer(Self.format, .guess))
      return .inPart
    }
    return nil
  }

  private func openBareStream(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard Self.hasValidBlockType(input.bytes) else { return nil }
    guard let expansion = input.expandedInMemory({ Inflater.expand(input.bytes, .raw, limit: $0) }) else {
      guard !input.isStream || isCertain(of: input.bytes) else { return nil }
      return input.visitStream(InflatingSource(input.source, .raw), as: Self.format, .guess, visit: visit)
    }
    // A checksum may follow the stream.
    let fillsInput = expansion.ending == .complete && expansion.consumed >= input.bytes.count - 8
    guard fillsInput || expansion.ending == .pastLimit || expansion.isTruncatedText(of: input.bytes) else {
      return nil
    }
    visit(expansion.layer(Self.format, .guess))
    return .inPart
  }

  private static func hasValidBlockType(_ bytes: Bytes) -> Bool { bytes.count >= 6 && bytes[0] & 6 != 6 }
}

/// Brotli has no signature, so a decoding is accepted only if it spans the input.
struct Brotli: Wrapping {
  private static let format: LayerFormat = .init("brotli")

  let recognitions: [Recognition] = [.guess]
  let streams: Bool = true

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard input.bytes.count >= 8 else { return nil }
    guard let expansion = input.expandedInMemory({ BrotliDecoder.expand(input.bytes, limit: $0) }) else {
      guard !input.isStream || Self.startsValidStream(input.bytes) else { return nil }
      return input.visitStream(
        RestartingSource { BrotliDecoder(input.source) }, as: Self.format, .guess, visit: visit)
    }
    let fillsInput = expansion.ending == .complete && expansion.consumed == input.bytes.count
    guard fillsInput && !expansion.bytes.isEmpty || expansion.isTruncatedText(of: input.bytes) else {
      return nil
    }
    visit(expansion.layer(Self.format, .guess))
    return .inPart
  }

  private static func startsValidStream(_ head: Bytes) -> Bool {
    let expansion = BrotliDecoder.expand(head, limit: 1 << 20)
    return expansion.ending == .pastLimit || expansion.consumed == head.count
  }
}

extension WrappingInput {
  /// Expands the input in memory by calling `expand` with a size limit. Returns nil if the input or its
  /// expansion is too large for that and must be streamed.
  fileprivate func expandedInMemory(_ expand: (_ limit: Int) -> Expansion) -> Expansion? {
    guard interest != nil, host == nil else { return expand(limit) }
    guard !isStream, case let expansion = expand(Limits.valueBytes), expansion.ending != .pastLimit else {
      return nil
    }
    return expansion
  }

  /// Visits the expansion as a stream, without holding it in memory.
  fileprivate func visitStream(
    _ expanding: some ExpandingSource, as format: LayerFormat, _ traits: Layer.Traits = [],
    visit: (Layer) -> Void
  ) -> WrappingOutcome {
    // An eighth of the budget is kept for the encodings inside the expanded content.
    let (size, ending) = expanding.measure(limit: (interest?.budget.remaining ?? 0) / 8 * 7)
    let content = Value.Stream(SourceWindow(expanding, offset: 0, size: size))
    let damage = ending == .pastLimit ? .limit("decoded bytes per file") : ending.damage
    visit(Layer(format, .value(.stream(content)), traits, cost: size, damage: damage))
    return ending == .complete ? .whole : .inPart
  }
}

extension Expansion.Ending {
  var damage: FormatError? {
    switch self {
    case .complete: nil
    case .damaged: .because("a compressed stream is cut off or damaged")
    case .pastLimit: .limit("expanded size")
    }
  }
}

extension Expansion {
  func layer(_ format: LayerFormat, _ traits: Layer.Traits = []) -> Layer {
    Layer(format, .value(.data(bytes)), traits, cost: bytes.count, damage: ending.damage)
  }

  /// Returns whether `input` is compressed text that was cut short: all of it expanded, to text that is
  /// longer than the input. Random bytes do not do that.
  fileprivate func isTruncatedText(of input: Bytes) -> Bool {
    consumed == input.count && input.count >= 32 && bytes.count > input.count
      && !TextTraits(of: bytes).contains(.control)
  }

  fileprivate var opened: WrappingOutcome {
    WrappingOutcome(consumed: consumed, isIntact: ending == .complete)
  }

  fileprivate var discarded: WrappingOutcome {
    WrappingOutcome(consumed: consumed, isIntact: false, discarded: bytes.count)
  }
}
