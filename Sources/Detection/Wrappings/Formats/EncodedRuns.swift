import ResidueFormats
import ResidueModel

/// The base64 and hex that stand inside running text.
struct EncodedRuns: Wrapping {
  private static let jwt: Format = .init("jwt")
  /// How base64 of a JSON object starts.
  private static let objectStart: Bytes = "eyJ"
  private static let longestName: Int = 128

  let recognitions: [Recognition] = [.passage(shortest: Runs.shortestEncoded)]

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    let text = input.bytes
    var next = 0
    for range in Runs.encoded(in: text) where range.lowerBound >= next {
      let run = text.slice(range)
      guard !PlaceTemplate.isUUID(run) else { continue }
      if let bytes = Hex.decode(run.hasPrefix("0x") ? run.slice(from: 2) : run) {
        visit(Layer(.hex, .value(.data(bytes)), [.guess, .nameless], cost: run.count, range: range))
      } else if let end = LZStringText.open(base64At: range, in: input, visit: visit) {
        next = end
      } else if run.contains(where: \.isUpper), run.contains(where: { $0.isLower || $0.isDigit }),
        !Self.isName(run)
      {
        let isClaims =
          run.hasPrefix(Self.objectStart) && text.has(".", at: range.lowerBound - 1)
          && text.has(".", at: range.upperBound)
        open(base64: run, as: isClaims ? Self.jwt : .base64, at: range, visit: visit)
      }
    }
    return .inPart
  }

  private func open(base64 run: Bytes, as format: Format, at range: Range<Int>, visit: (Layer) -> Void) {
    let aligned = Base64.decode(run)
    visit(Layer(format, .value(.data(aligned)), [.guess, .nameless], cost: run.count, range: range))
    guard run.count >= 24, !Self.isPlausible(aligned) else { return }
    let again: Layer.Traits = [.guess, .nameless, .rereading]
    // A prefix or a path that runs into the text shifts it.
    if let start = run.slice(upTo: 24).find(Self.objectStart, from: 1) {
      visit(Layer(format, .value(.data(Base64.decode(run.slice(from: start)))), again, range: range))
    }
    for shift in 1...3 {
      visit(
        Layer(format, .scrap(Base64.decode(run.slice(from: shift))), again, cost: run.count, range: range))
    }
  }

  /// Logs and bundles are full of names such as `SBApplicationController`, which have base64's letters too.
  private static func isName(_ run: Bytes) -> Bool {
    run.count <= longestName && !run.contains(where: \.isDigit) && Randomness(of: run).readsAsWords
  }

  private static func isPlausible(_ decoded: Bytes) -> Bool {
    let isText = !TextTraits(of: decoded).contains(.control) && !TextEncoding.isLatin1(decoded)
    return isText || decoded.hasPrefix(PropertyList.binaryMagic) || decoded.hasPrefix(Inflater.gzipMagic)
      || FileType.isMedia(decoded)
  }
}

/// `me:1234` is too short to stand out as a run, but it may be a whole value or a Basic header's.
struct ShortBase64: Wrapping {
  private static let scheme: Bytes = "Basic "
  private static let lengths: ClosedRange<Int> = 8...16

  let recognitions: [Recognition] = [.passage(holding: .upper, shortest: lengths.lowerBound)]

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    guard input.interest?.wantsShortValues == true else { return nil }
    let text = input.bytes
    open(text.indices, of: text, visit: visit)
    var start = 0
    while let found = text.find(Self.scheme, from: start) {
      start = found + Self.scheme.count
      let run = text.slice(from: start).slice(upTo: Self.lengths.upperBound + 1).prefix(while: \.isBase64)
      open(start..<start + run.count, of: text, visit: visit)
    }
    return .inPart
  }

  private func open(_ range: Range<Int>, of text: Bytes, visit: (Layer) -> Void) {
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

/// Bytes in hex, how NSData describes itself, and lists of decimals in logs and code.
struct ListedBytes: Wrapping {
  let recognitions: [Recognition] = [
    .pattern(
      Shape(
        trigger: .layouts(["hhhhhhhh hhhhhhhh", "_hh_hh_hh_hh_hh_hh", "[##############"]),
        #"(?i)\b(?:[0-9a-f]{8}(?: [0-9a-f]{8})++(?: (?:[0-9a-f]{2}){1,3})?|[0-9a-f]{2}(?:[ :][0-9a-f]{2}\b){7,}+)\b"#
          + #"|(?<=\[)-?\d{1,3}+(?:, ?+-?\d{1,3}+){7,999}+(?=\])"#))
  ]

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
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
