import ResidueFormats
import ResidueModel

/// Searches text that has no structure of its own: one string of a document, a log, a string in a binary.
extension Inspector {
  func search(text: Bytes, _ traits: TextTraits, allowingShortCanaries: Bool = true, _ context: Context) {
    let mark = hits.count
    matchName(of: text, range: 0..<text.count, context)
    // Apps store many UUIDs, and only a name or a canary can make one a secret.
    guard !PlaceTemplate.isUUID(text) else {
      report(canaries.matches(inBinary: text), in: text, context)
      return settle(since: mark)
    }
    matchAll(in: text, traits, allowingShortCanaries: allowingShortCanaries, context)
    if text.count >= 16 { rereading(since: mark) { openEncodedRuns(in: text, context) } }
    if canaries.hasShort, traits.contains(.upper) {
      rereading(since: mark) { openShortBase64(text, context) }
    }
    if traits.contains(.escape) { rereading(since: mark) { openEscapedLines(in: text, context) } }
    guard hits.count > mark else { return }
    if origin == nil, traits.contains(.newline) { numberLines(since: mark, in: text) }
    settle(since: mark)
  }

  private func matchAll(in text: Bytes, _ traits: TextTraits, allowingShortCanaries: Bool, _ context: Context)
  {
    let found = canaries.matches(
      inText: text, hasDigits: traits.contains(.digit), allowingShort: allowingShortCanaries)
    report(found, in: text, context)
    matchShapes(in: text, withNumbers: traits.contains(.digit), context)
    if !traits.isDisjoint(with: [.equals, .colon, .nonASCII]) { matchAssignments(in: text, context) }
  }

  func matchShapes(in text: Bytes, withNumbers: Bool, _ context: Context) {
    do {
      var rules = try prefilter.candidates(in: text)
      if withNumbers, text.count >= 9 { rules += try numberPrefilter.candidates(in: text) }
      for rule in rules {
        guard rule < detector.rules.count else {
          try openSpacedHex(in: text, context)
          continue
        }
        guard case .shape(let shape) = detector.rules[rule].test else { continue }
        guard let pattern = pattern(of: rule, shape) else { continue }
        for range in try pattern.ranges(in: text) {
          let value = shape.clean?(text.slice(range)) ?? text.slice(range).trimmed
          guard shape.isValid?(value) != false, !(shape.yieldsToName && isExplained(range, in: text, context))
          else { continue }
          report(rule: rule, value: value, range: range, detail: shape.detail?(value), context)
        }
      }
    } catch {
      note(error)
    }
  }

  private func isExplained(_ range: Range<Int>, in text: Bytes, _ context: Context) -> Bool {
    if range.count == text.count { return context.name?.explainsNumbers == true }
    return Assignment.name(beforeValueAt: range.lowerBound, in: text)
      .map { names.entry(for: $0).meaning.explainsNumbers } == true
  }

  private func matchAssignments(in text: Bytes, _ context: Context) {
    for separator in Assignment.separators {
      var next = 0
      while let position = text.find(separator, from: next) {
        next = position + separator.count
        guard let name = Assignment.name(beforeSeparatorAt: position, in: text) else { continue }
        let meaning = names.entry(for: name).meaning
        if meaning.role == .cookieHeader, separator == ":" {
          let line = text.slice(from: next).slice(upTo: 8192)
          let header = line.slice(upTo: line.firstIndex { $0 < 0x20 || $0.is("\"") } ?? line.count)
          for (cookie, value) in FormData.cookies(in: header) {
            within(.key(cookie)) {
              matchName(of: value, range: position..<next, context.named(names.meaning(ofCookie: cookie)))
            }
          }
        }
        guard !meaning.candidates.isEmpty,
          let (range, value) = Assignment.value(after: position..<next, in: text)
        else { continue }
        within(.key(name)) { matchName(of: value, range: range, context.named(meaning)) }
      }
    }
  }

  private func openEncodedRuns(in text: Bytes, _ context: Context) {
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
  private func openShortBase64(_ text: Bytes, _ context: Context) {
    let run = text.slice(from: text.hasPrefix("Basic ") ? 6 : 0)
    guard (8...16).contains(run.count), run.count % 4 == 0,
      run.allSatisfy({ $0.isAlphanumeric || "+/=".utf8.contains($0) })
    else { return }
    let decoded = Base64.decode(run)
    guard TextTraits(of: decoded).isDisjoint(with: [.control, .nonASCII]) else { return }
    decoding(text.count - run.count..<text.count, of: text) {
      through("base64") {
        report(canaries.matches(inText: decoded, hasDigits: false, allowingShort: true), in: decoded, context)
      }
    }
  }

  /// Hex dumps, and how NSData describes itself.
  private func openSpacedHex(in text: Bytes, _ context: Context) throws(FormatError) {
    for range in try pattern(of: detector.rules.count, Detector.spacedHex)?.ranges(in: text) ?? [] {
      guard let bytes = Hex.decode(Bytes(text[range].filter(\.isHexDigit))) else { continue }
      decoding(range, of: text) {
        unwrap("hex", size: range.count, context.guessed.named(nil)) {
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
    // A prefix or a path run into the text shifts it.
    for shift in 1...3 where spend(run.count) {
      let shifted = Base64.decode(run.slice(from: shift))
      rereading(since: mark) { search(binary: shifted, fromStart: true, context) }
    }
  }

  /// Only lines with an escape are decoded again, so that each hit keeps its line.
  private func openEscapedLines(in text: Bytes, _ context: Context) {
    var start = 0
    while start < text.count {
      let range = start..<(text.find(byte: 0x0A, from: start) ?? text.count)
      start = range.upperBound + 1
      guard let (format, decoded) = Self.unescaped(text.slice(range)) else { continue }
      decoding(range, of: text) {
        unwrap(format, size: decoded.count, context.named(nil).guessed) {
          inspect(bytes: decoded, isText: true, $0)
        }
      }
    }
  }

  /// Undoes one layer. The next call takes the next.
  private static func unescaped(_ text: Bytes) -> (format: String, text: Bytes)? {
    if case let decoded = Escapes.backslashDecoded(text), decoded.count < text.count {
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

  private func numberLines(since mark: Int, in text: Bytes) {
    let order = (mark..<hits.count).compactMap { index in hits[index].range.map { (index, $0.lowerBound) } }
    var (line, position) = (1, 0)
    for (index, start) in order.sorted(by: { $0.1 < $1.1 }) {
      while let newline = text.find(byte: 0x0A, from: position), newline < start {
        (line, position) = (line + 1, newline + 1)
      }
      hits[index].line = line
    }
  }

  /// One value at one place is one finding, under its most specific rule and its longest key path.
  private func settle(since mark: Int) {
    struct Sighting: Hashable {
      let value: Bytes
      let line: Int?
    }
    guard hits.count > mark else { return }
    var kept: [Hit] = []
    var positions: [Sighting: Int] = [:]
    // A canary's grouped digits, or the Basic header that encodes it, are that canary.
    let forms = hits[mark...].prefix(200).compactMap { $0.canary == nil ? nil : $0.storedForm }
    let header = detector.index(ofRule: "token.authorization")
    for var hit in hits[mark...] {
      if hit.canary == nil,
        forms.contains(where: { hit.value == $0 || hit.rule == header && hit.value.find($0) != nil })
      {
        continue
      }
      let sighting = Sighting(value: hit.value, line: hit.line)
      let wasSettled = hit.isSettled
      hit.isSettled = true
      guard !wasSettled, let position = positions[sighting],
        hit.canary == nil || hit.canary == kept[position].canary || kept[position].canary == nil
      else {
        positions[sighting] = positions[sighting] ?? kept.count
        kept.append(hit)
        continue
      }
      let keyPath = hit.keyPath.count > kept[position].keyPath.count ? hit.keyPath : kept[position].keyPath
      if hit.rule < kept[position].rule { kept[position] = hit }
      kept[position].keyPath = keyPath
    }
    hits.replaceSubrange(mark..., with: kept)
  }
}
