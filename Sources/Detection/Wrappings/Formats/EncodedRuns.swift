import ResidueFormats
import ResidueModel

/// Runs of base64 or hex inside a text, including the claims of a JWT.
struct EncodedRuns: Wrapping {
  private static let jwt: LayerFormat = .init("jwt")
  /// The first characters of a JSON object in base64.
  private static let objectStart: Bytes = "eyJ"
  private static let longestName: Int = 128

  let recognitions: [Recognition] = [.passage(shortest: Runs.shortestEncoded)]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    let text = input.bytes
    var next = 0
    for range in Runs.encoded(in: text) where range.lowerBound >= next {
      let run = text.slice(range)
      guard !LocationTemplate.isUUID(run) else { continue }
      if let bytes = Hex.decode(run.hasPrefix("0x") ? run.slice(from: 2) : run) {
        visit(Layer(.hex, .value(.data(bytes)), [.guess, .nameless], cost: run.count, range: range))
      } else if let end = LZStringText.visitBase64(at: range, in: input, visit: visit) {
        next = end
      } else if run.contains(where: \.isUpper), run.contains(where: { $0.isLower || $0.isDigit }),
        !Self.isName(run)
      {
        let isClaims =
          run.hasPrefix(Self.objectStart) && text.has(".", at: range.lowerBound - 1)
          && text.has(".", at: range.upperBound)
        visitBase64(run, as: isClaims ? Self.jwt : .base64, at: range, visit: visit)
      }
    }
    return .inPart
  }

  private func visitBase64(_ run: Bytes, as format: LayerFormat, at range: Range<Int>, visit: (Layer) -> Void)
  {
    let aligned = Base64.decode(run)
    visit(Layer(format, .value(.data(aligned)), [.guess, .nameless], cost: run.count, range: range))
    guard run.count >= 24, !Self.isPlausible(aligned) else { return }
    let alternative: Layer.Traits = [.guess, .nameless, .alternative]
    // Text that is joined to the base64, as in `files/eyJhIjox…`, shifts its groups of four characters. So
    // decoding also starts at later offsets.
    if let start = run.slice(upTo: 24).find(Self.objectStart, from: 1) {
      visit(Layer(format, .value(.data(Base64.decode(run.slice(from: start)))), alternative, range: range))
    }
    for shift in 1...3 {
      visit(
        Layer(
          format, .fragment(Base64.decode(run.slice(from: shift))), alternative, cost: run.count, range: range
        ))
    }
  }

  /// Returns whether `run` is an identifier such as `SBApplicationController`. Logs and bundles are full of
  /// identifiers, and they are valid base64 too.
  private static func isName(_ run: Bytes) -> Bool {
    run.count <= longestName && !run.contains(where: \.isDigit) && Randomness(of: run).readsAsWords
  }

  /// Returns whether `decoded` is text or has a known signature, which shows that the base64 was aligned.
  private static func isPlausible(_ decoded: Bytes) -> Bool {
    let isText = !TextTraits(of: decoded).contains(.control) && !TextEncoding.isLatin1(decoded)
    return isText || decoded.hasPrefix(PropertyList.binaryMagic) || decoded.hasPrefix(Inflater.gzipMagic)
      || FileType.isMedia(decoded)
  }
}

/// Base64 that is too short for ``EncodedRuns``, such as that of `me:1234`. It is decoded only as a whole
/// value or after `Basic `, and is searched only for known values.
struct ShortBase64: Wrapping {
  private static let scheme: Bytes = "Basic "
  private static let lengths: ClosedRange<Int> = 8...16

  let recognitions: [Recognition] = [.passage(holding: .upper, shortest: lengths.lowerBound)]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard input.interest?.wantsShortValues == true else { return nil }
    let text = input.bytes
    visitRun(text.indices, of: text, visit: visit)
    var start = 0
    while let found = text.find(Self.scheme, from: start) {
      start = found + Self.scheme.count
      let run = text.slice(from: start).slice(upTo: Self.lengths.upperBound + 1).prefix(while: \.isBase64)
      visitRun(start..<start + run.count, of: text, visit: visit)
    }
    return .inPart
  }

  private func visitRun(_ range: Range<Int>, of text: Bytes, visit: (Layer) -> Void) {
    let run = text.slice(range)
    guard Self.lengths.contains(run.count), run.count.isMultiple(of: 4), run.allSatisfy(\.isBase64) else {
      return
    }
    let decoded = Base64.decode(run)
    if TextTraits(of: decoded).isPlainASCII {
      visit(Layer(.base64, .doubtful(decoded), .guess, range: range))
    }
  }
}

/// Bytes written as a list: hex pairs (`48 65 6c …`), the groups in `NSData`'s description
/// (`<48656c6c 6f20776f>`), or decimals (`[72, 101, 108, …]`).
struct ListedBytes: Wrapping {
  let recognitions: [Recognition] = [
    .pattern(
      ValuePattern(
        trigger: .layouts(["hhhhhhhh hhhhhhhh", "_hh_hh_hh_hh_hh_hh", "[##############"]),
        #"(?i)\b(?:[0-9a-f]{8}(?: [0-9a-f]{8})++(?: (?:[0-9a-f]{2}){1,3})?|[0-9a-f]{2}(?:[ :][0-9a-f]{2}\b){7,}+)\b"#
          + #"|(?<=\[)-?\d{1,3}+(?:, ?+-?\d{1,3}+){7,999}+(?=\])"#))
  ]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    let numbers = input.bytes.parts(separatedBy: ",")
    let isDecimal = numbers.count > 1
    let bytes =
      isDecimal
      ? Bytes(numbers.map { UInt8(truncatingIfNeeded: Int($0.trimmed.string) ?? 0) })
      : Hex.decode(input.bytes.keeping(\.isHexDigit))
    guard let bytes else { return nil }
    visit(
      Layer(isDecimal ? .byteList : .hex, .value(.data(bytes)), [.guess, .nameless], cost: input.bytes.count))
    return .inPart
  }
}
