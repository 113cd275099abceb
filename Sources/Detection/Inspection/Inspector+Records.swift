import ResidueFormats
import ResidueModel

/// The ways in: a carver's record, a whole file, a file's name.
extension Inspector {
  package func inspect(_ record: Record) {
    inspect(record, Context()) { hit, field in
      hit.identity = field.identity ?? record.identity
      hit.label = record.label
      hit.trail = record.trail + hit.trail
      place(lineOf: &hit)
    }
  }

  /// A record of a store that lies inside another value.
  func inspect(nested record: Record, _ context: Context) {
    steps += record.identity.map(Step.name)
    inspect(record, context) { hit, _ in hit.line = nil }
    steps.removeLast(record.identity.count)
  }

  /// How much of a file the raw pass has left to find.
  package enum RawPass {
    /// No carver read it: decode it as any other value.
    case everything
    /// As `everything`, but its carver has already said what is wrong with it.
    case salvage
    /// A carver read some of it: search its bytes without parsing them again.
    case flat
    /// A carver read all its content: only values that need no context count, in what lies around it.
    case unambiguous
    /// A carver emitted every byte of it.
    case canaries
  }

  /// A small file's `name` is taken as its content's: `access_token.txt`.
  package func inspect(file source: any ByteSource, named name: String = "", _ pass: RawPass) {
    let mark = hits.count
    switch pass {
    case .everything, .salvage:
      let isJSONText = name.hasSuffix(".json") && (try? source.read(at: 0, upTo: 1)) == "\""
      let stem = Bytes(
        name.utf8.dropLast(isJSONText ? 5 : name.hasSuffix(".txt") || name.hasSuffix(".dat") ? 4 : 0))
      let isNamed = source.size <= 4096 && !stem.contains(where: \.isDigit)
      inspect(
        source: source,
        Context(name: isNamed ? names.entry(for: stem).meaning : nil, isGuess: pass == .salvage))
    default: searchInChunks(source, canariesOnly: pass == .canaries, Context(isGuess: true))
    }
    if pass == .unambiguous {
      hits[mark...].removeAll { hit in
        guard case .shape(let shape) = detector.rules[hit.rule].test else { return hit.canary == nil }
        return shape.yieldsToName || detector.rules[hit.rule].severity < .medium
      }
    }
    for index in mark..<hits.count { place(lineOf: &hits[index]) }
  }

  package func inspect(fileName name: String) { inspect(name: name, as: "file name") }

  package func inspect(folderName name: String) { inspect(name: name, as: "folder name") }

  private func inspect(name: String, as place: String) {
    let mark = hits.count
    inspect(bytes: Bytes(utf8: name), isText: true, Context(isGuess: true))
    // Cache files are named by numbers, and one in ten of those passes a card's checksum.
    hits[mark...].removeAll { hit in
      if case .shape(let shape) = detector.rules[hit.rule].test { shape.yieldsToName } else { false }
    }
    for index in mark..<hits.count {
      hits[index].keyPath = [place]
      // The scrubber must know how the name spells the value.
      if hits[index].trail.count > 1 { hits[index].storedForm = Bytes(utf8: name) }
    }
  }

  /// The ids of the rules that match a rule's example, which is text or `name ← value`.
  package func rules(matching example: String) -> [String] {
    let text = Bytes(utf8: example)
    let arrow: Bytes = " ← "
    let field = text.find(arrow).map {
      Field(text.slice(upTo: $0).string, .text(text.slice(from: $0 + arrow.count)))
    }
    begin(size: text.count)
    inspect(Record(fields: [field ?? Field("", .text(text))]))
    return takeHits().map { detector.rules[$0.rule].id }
  }

  /// A block of log lines is labelled with its first line's number.
  private func place(lineOf hit: inout Hit) {
    guard let line = hit.line, hit.box == nil else { return }
    if hit.label.count == 1, hit.label[0].hasPrefix("line "), let first = Int(hit.label[0].dropFirst(5)) {
      hit.label = ["line \(first + line - 1)"]
    } else if hit.label.isEmpty, hit.identity.isEmpty, hit.trail.first != "plist", hit.trail.first != "json" {
      hit.label = ["line \(line)"]
    }
  }

  private func inspect(_ record: Record, _ context: Context, finish: (inout Hit, Field) -> Void) {
    var context = context
    let isRemnant = record.state == .remnant
    context.isGuess = context.isGuess || isRemnant
    for field in record.fields {
      guard field.value != .null else { continue }
      let mark = hits.count
      if !field.name.isEmpty { steps.append(.name(field.name)) }
      inspect(field, of: record, context)
      if !field.name.isEmpty { steps.removeLast() }
      for index in mark..<hits.count {
        var hit = hits[index]
        if isRemnant { hit.state = .remnant }
        hit.trail = field.trail + hit.trail
        finish(&hit, field)
        hits[index] = hit
      }
    }
  }

  private func inspect(_ field: Field, of record: Record, _ context: Context) {
    switch field.role {
    case .part, .headers: inspect(field.value, context)
    case .message:
      var context = context
      context.isLog = true
      inspect(field.value, context)
    case .value:
      guard !field.name.isEmpty else { return inspect(field.value, context) }
      let entry = names.entry(for: field.name)
      if !entry.isHarmless { entry.isHarmless = !inspect(key: entry.name, context) }
      guard entry.meaning.role == .holding else { return inspect(field.value, named: entry.meaning, context) }
      inspect(held: field.value, in: record, context)
    case .cookie:
      let name = Bytes(utf8: field.name)
      _ = inspect(key: name, context)
      inspect(field.value, context.named(names.meaning(ofCookie: name)))
    case .unparsed:
      guard let bytes = field.value.bytes else { return inspect(field.value, context.guessed) }
      observer?(bytes) { keyPath }
      let mark = hits.count
      search(binary: bytes, fromStart: true, context)
      if canaries.hasShort {
        rereading(since: mark) { report(canaries.shortMatches(inFreeSpace: bytes), in: bytes, context) }
      }
    case .words: inspect(words: field.value.bytes ?? Bytes(), context)
    case .screenText(let words): inspect(screen: field.value.bytes ?? Bytes(), words: words, context)
    }
  }

  private func inspect(words list: Bytes, _ context: Context) {
    let mark = hits.count
    for canary in canaries.canaries(amongWords: list) { report(canary: canary, context) }
    rereading(since: mark) { search(text: list, TextTraits(of: list), context) }
    for index in mark..<hits.count { hits[index].line = nil }
  }

  private func inspect(screen text: Bytes, words: [ScreenWord], _ context: Context) {
    let mark = hits.count
    for match in canaries.matches(onScreen: text) {
      report(canary: match.canary, range: match.range, storedForm: text.slice(match.range), context)
    }
    let canaryRanges = hits[mark...].compactMap(\.range)
    for reading in [text, Self.restoringDigits(in: text, words: words)] {
      rereading(since: mark) { search(text: reading, TextTraits(of: reading), context) }
    }
    hits[mark...].removeAll { hit in hit.canary == nil && canaryRanges.contains { hit.range == $0 } }
    for index in mark..<hits.count {
      let boxes = words.filter { hits[index].range?.overlaps($0.range) == true }.map(\.box)
      hits[index].box = boxes.first.map { boxes.reduce($0) { $0.union($1) } }
      hits[index].line = nil
    }
  }

  /// In a word that is mostly digits, OCR's `O` is a zero and its `l` a one.
  private static func restoringDigits(in text: Bytes, words: [ScreenWord]) -> Bytes {
    let digits: [UInt8: UInt8] = Dictionary(uniqueKeysWithValues: zip("OolI|SB".utf8, "0011158".utf8))
    var output = Array(text)
    for range in words.map({ $0.range.clamped(to: output.indices) })
    where output[range].count(where: \.isDigit) * 2 >= range.count {
      for index in range { output[index] = digits[output[index]] ?? output[index] }
    }
    return Bytes(output)
  }
}
