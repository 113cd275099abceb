import ResidueFormats
import ResidueModel

/// Decodes the base64, hex and escapes that stand inside running text.
extension Inspector {
  func openEncodedRuns(in text: Bytes, _ context: Context) {
    // Any long word is base64 of something, so this guess gives way before the limit.
    guard context.depth < Limits.wrappings - 2 else { return }
    for range in Runs.encoded(in: text) where hasBudget {
      let run = text.slice(range)
      guard !PlaceTemplate.isUUID(run) else { continue }
      decoding(range, of: text) {
        let inner = context.guessed.named(nil)
        if let bytes = Hex.decode(run.hasPrefix("0x") ? run.slice(from: 2) : run) {
          return unwrap("hex", size: run.count, inner) { inspect(bytes: bytes, isText: false, $0) }
        }
        guard run.contains(where: \.isUpper), run.contains(where: { $0.isLower || $0.isDigit }) else {
          return
        }
        let isClaims =
          run.hasPrefix("eyJ") && text.has(".", at: range.lowerBound - 1)
          && text.has(".", at: range.upperBound)
        unwrap(isClaims ? "jwt" : "base64", size: run.count, inner) { openBase64(run, $0) }
      }
    }
  }

  /// `me:1234` is too short to stand out as a run, but it may be a whole value or a Basic header's.
  func openShortBase64(in text: Bytes, _ context: Context) {
    openShortBase64(0..<text.count, of: text, context)
    var start = 0
    while let scheme = text.find("Basic ", from: start) {
      start = scheme + 6
      let run = text.slice(from: start).slice(upTo: 17).prefix(while: \.isBase64)
      openShortBase64(start..<start + run.count, of: text, context)
    }
  }

  private func openShortBase64(_ range: Range<Int>, of text: Bytes, _ context: Context) {
    let run = text.slice(range)
    guard (8...16).contains(run.count), run.count % 4 == 0, run.allSatisfy(\.isBase64) else { return }
    let decoded = Base64.decode(run)
    guard TextTraits(of: decoded).isDisjoint(with: [.control, .nonASCII]) else { return }
    decoding(range, of: text) {
      through("base64") {
        report(canaries.matches(inText: decoded, hasDigits: false, allowingShort: true), in: decoded, context)
      }
    }
  }

  /// Hex dumps, how NSData describes itself, and lists of decimals in logs and code.
  func openListedBytes(in text: Bytes, _ context: Context) throws(FormatError) {
    for range in try pattern(of: detector.rules.count, Detector.listedBytes)?.ranges(in: text) ?? [] {
      let list = text.slice(range)
      let isDecimal = list.contains(0x2C)
      let bytes =
        isDecimal
        ? Bytes(list.parts(separatedBy: 0x2C).map { UInt8(truncatingIfNeeded: Int($0.trimmed.string) ?? 0) })
        : Hex.decode(Bytes(list.filter(\.isHexDigit)))
      guard let bytes else { continue }
      decoding(range, of: text) {
        unwrap(isDecimal ? "byte list" : "hex", size: range.count, context.guessed.named(nil)) {
          inspect(bytes: bytes, isText: false, $0)
        }
      }
    }
  }

  private func openBase64(_ run: Bytes, _ context: Context) {
    let mark = hits.count
    let aligned = Base64.decode(run)
    inspect(bytes: aligned, isText: false, context)
    let isPlausible =
      !TextTraits(of: aligned).contains(.control) && !TextEncoding.isLatin1(aligned) || Self.isMedia(aligned)
      || aligned.hasPrefix(PropertyList.binaryMagic) || aligned.hasPrefix(Inflater.gzipMagic)
    guard !isPlausible, run.count >= 24 else { return }
    // Supabase writes `base64-` before its session.
    if let start = run.slice(upTo: 24).find("eyJ", from: 1) {
      rereading(since: mark) { inspect(bytes: Base64.decode(run.slice(from: start)), isText: false, context) }
    }
    // A prefix or a path run into the text shifts it.
    for shift in 1...3 where spend(run.count) {
      let shifted = Base64.decode(run.slice(from: shift))
      rereading(since: mark) { search(binary: shifted, fromStart: true, context) }
    }
  }

  /// Only lines with an escape are decoded again, so that each hit keeps its line.
  func openEscapedLines(in text: Bytes, _ context: Context) {
    var start = 0
    while start < text.count {
      let range = start..<(text.find(byte: 0x0A, from: start) ?? text.count)
      start = range.upperBound + 1
      let line = text.slice(range)
      guard let first = Self.unescaped(line, withBackslashes: true) else { continue }
      // A canary's own backslash is no escape.
      let second =
        canaries.hasBackslash && first.format == "escapes"
        ? Self.unescaped(line, withBackslashes: false) : nil
      let mark = hits.count
      for (format, decoded) in [first] + (second.map { [$0] } ?? []) {
        rereading(since: mark) {
          decoding(range, of: text) {
            unwrap(format, size: decoded.count, context.named(nil).guessed) {
              inspect(bytes: decoded, isText: true, $0)
            }
          }
        }
      }
    }
  }

  /// Undoes one layer. The next call takes the next.
  private static func unescaped(_ text: Bytes, withBackslashes: Bool) -> (format: String, text: Bytes)? {
    if withBackslashes, case let decoded = Escapes.backslashDecoded(text), decoded.count < text.count {
      return ("escapes", decoded)
    }
    if case let decoded = Escapes.entitiesDecoded(text), decoded.count < text.count {
      return ("entities", decoded)
    }
    guard text.find(byte: 0x25) != nil else { return nil }
    // Without `%20`, a `+` beside escapes stands for a space, unless it is base64's.
    let plusIsSpace = text.find("%20") == nil && (text.find("%2B") != nil || text.find("%3D") == nil)
    let decoded = Escapes.percentDecoded(text, plusIsSpace: plusIsSpace)
    return decoded.count < text.count ? ("percent", decoded) : nil
  }
}
