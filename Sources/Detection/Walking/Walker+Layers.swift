import ResidueFormats
import ResidueModel

/// Tries the wrappings on a value and walks the layers that they find.
extension Walker {
  /// What came of opening a value.
  struct Opening {
    var matches: [Match] = []
    /// Whether the layers hold everything that the value does.
    var isWhole: Bool = false
    /// Whether a wrapping or a carver took it for its own.
    var isRecognised: Bool = false
    /// Whether the value's own bytes have been searched for canaries along the way.
    var isSurveyed: Bool = false
    /// How many of its first bytes something has decoded, or has counted as not read.
    var explained: Int = 0
  }

  /// `isText` is the store's word for it, which is trusted only over a stray control character.
  func walk(_ bytes: Bytes, isText: Bool, _ context: Context) -> [Match] {
    guard !bytes.isEmpty else { return [] }
    // A long text in a live record seldom comes again.
    guard !isText || context.isGuess || bytes.count <= 96 else {
      return walk(unseen: bytes, isText: true, context)
    }
    return unlessKnownClean(bytes, as: isText ? .text : .data, context) {
      walk(unseen: bytes, isText: isText, $0)
    }
  }

  /// Runs `body`, unless it has found nothing in the same bytes earlier in this file.
  @inline(__always)
  func unlessKnownClean(
    _ bytes: Bytes, as reading: CleanValueCache.Reading, _ context: Context, _ body: (Context) -> [Match]
  ) -> [Match] {
    guard usesCaches, position.observer == nil, keys == nil, position.queue == nil,
      !context.isFile, !marks.isActive,
      context.name?.candidates.isEmpty != false, case let name = context.name?.reduced,
      let key = CleanValueCache.Key(bytes, as: reading, mode: context.mode, name: name)
    else { return body(context) }
    guard !cleanValues.contains(key) else { return [] }
    let before = effects
    // The walk gets nothing that the key lacks, but for what only spares it work or ends it.
    let found = body(Context(context.mode, name: name, depth: context.depth, survey: context.survey))
    if effects == before, !budget.isSpent { cleanValues.insert(key) }
    return found
  }

  /// Unchanged by a walk that did not ask where it stands and left no trace. Such a value holds nothing anywhere.
  var effects: Int { position.readings + budget.refusals + ledger.changes }

  private func walk(unseen bytes: Bytes, isText: Bool, _ context: Context) -> [Match] {
    observe(bytes)
    if !isText, let opened = walk(ciphertext: bytes, context) { return opened }
    if case let disguised = matchers.canaries.matches(disguisedAs: bytes, context), !disguised.isEmpty {
      return disguised
    }
    let traits = TextTraits(of: bytes)
    // A short random token often decodes to bytes without a control character.
    let isNoise =
      !isText && (context.isGuess || context.name?.cues.contains(.randomKey) == true)
      && traits.contains(.nonASCII) && TextEncoding.isNoise(bytes)
    let isBinary = traits.contains(.control) || isNoise || context.isBinary
    guard !isBinary else { return walk(binary: bytes, isText: isText, context) }
    if !isText, context.isGuess, Value.text(bytes).looksLikeSentence, case .field = position.moves.last {
      profiler.add(unnamed: bytes, context)
    }
    // A PDF may be all text, and have a header before it.
    guard traits.contains([.escape, .newline]),
      let start = bytes.slice(upTo: Claim.headSize).find(PDF.signature)
    else { return walk(text: bytes, traits, context) }
    let pdf = carve(
      value: bytes.slice(from: start), context.with { $0.isGuess = context.isGuess || start > 0 })
    return reconciler.merge(pdf.matches, rereading: walk(text: bytes, traits, context))
  }

  private func walk(text: Bytes, _ traits: TextTraits, _ context: Context) -> [Match] {
    guard let first = text.first(where: { !$0.isSpace }) else { return [] }
    if traits.contains(.colon), let joined = SplitCiphertext.joined(text),
      let opened = walk(ciphertext: joined, context.with { $0.isFile = false })
    {
      return opened
    }
    let candidates = wrappings.documents(startingWith: first, traits)
    guard !candidates.isEmpty else { return search(text: text, traits, context) }
    let points = profiler.points
    let opened = open(
      Wrapped(bytes: text, isNamed: context.isNamed, interest: interest), by: candidates, context)
    // A link to a map has its position in a query, under any name.
    if opened.isWhole, profiler.points == points, text.hasPrefix("http"), let query = text.find("?") {
      profiler.add(positionsIn: text, from: query, context)
    }
    guard !opened.isWhole else { return opened.matches }
    return reconciler.merge(opened.matches, rereading: search(text: text, traits, context.after(opened)))
  }

  private func walk(binary bytes: Bytes, isText: Bool, _ context: Context) -> [Match] {
    let input = Wrapped(bytes: bytes, isNamed: context.isNamed, interest: interest)
    var opened = open(input, by: wrappings.signed(bytes), context)
    // A damaged document of a known format is not worth a guess, and neither is its carver.
    if !opened.isWhole, !opened.isSurveyed { opened = open(unsigned: input, after: opened, context) }
    guard !opened.isWhole else {
      guard !opened.isSurveyed else { return opened.matches }
      return reconciler.merge(opened.matches, rereading: matchers.canaries.matches(inBinary: bytes, context))
    }
    let isStrayControl = isText && !opened.isSurveyed
    if !opened.isRecognised, !isStrayControl { observe(leaf: .data(bytes), context) }
    var context = context
    let isLong = bytes.count >= NoiseRuns.shortest
    if isLong, opened.explained >= bytes.count || ExpectedNoise.isKnownFormat(bytes) {
      context.expectsNoise = true
    }
    guard !isStrayControl else {
      return reconciler.merge(opened.matches, rereading: search(text: bytes, .all, context.after(opened)))
    }
    var read: [Range<Int>] = []
    let rest = search(binary: bytes, context.after(opened)) { read.append($0) }
    if isLong {
      count(noiseIn: bytes, isText: false, besides: read + [0..<min(opened.explained, bytes.count)], context)
    }
    return reconciler.merge(opened.matches, rereading: rest)
  }

  /// Binary data that no signature accounts for may be a store, a key, or what one of the guesses reads.
  private func open(unsigned input: Wrapped, after earlier: Opening, _ context: Context) -> Opening {
    var opened = carve(value: input.bytes, context)
    opened.explained = opened.isRecognised || context.isCarved ? .max : earlier.explained
    if !opened.isWhole, !FileType.isMedia(input.bytes) {
      let guessed = open(input, by: wrappings.guesses, context)
      let key = guessed.isWhole ? [] : matchers.keys.matches(inBinary: input.bytes, context)
      opened.matches.add(key + guessed.matches)
      opened.isWhole = guessed.isWhole
      opened.explained = key.isEmpty ? max(opened.explained, guessed.explained) : .max
      opened.isRecognised = opened.isRecognised || guessed.isRecognised || !key.isEmpty
    }
    if !opened.isRecognised, !earlier.isRecognised {
      if KeyStoreFile(input.bytes) == .locked {
        count(encrypted: input.source, context)
        opened.explained = .max
      } else if count(unread: input.bytes, size: input.bytes.count, context) {
        opened.explained = .max
      }
    }
    opened.matches = reconciler.merge(earlier.matches, rereading: opened.matches)
    return opened
  }

  /// Tries each candidate until one accounts for all of the input.
  func open(_ input: Wrapped, by candidates: WrappingTable.Candidates, _ context: Context) -> Opening {
    var opening = Opening()
    for candidate in candidates {
      let (matches, opened, isSurveyed) = open(input, with: candidate, context.after(opening))
      opening.matches = reconciler.merge(opening.matches, rereading: matches)
      opening.isRecognised = opening.isRecognised || opened != nil
      opening.isSurveyed = opening.isSurveyed || isSurveyed
      opening.explained = max(opening.explained, opened?.explained ?? 0)
      opening.isWhole = opened?.covers(input.bytes.count) == true
      if opening.isWhole { break }
    }
    return opening
  }

  func open(
    _ input: Wrapped, with candidate: Int, _ context: Context
  ) -> (matches: [Match], opened: Opened?, isSurveyed: Bool) {
    var found: [Match] = []
    // The matches of the last layer and its rereadings.
    var latest: [Match] = []
    var isSurveyed = false
    let opened = wrappings.wrappings[candidate].open(input) { layer in
      let matches = walk(layer, of: input.bytes, context)
      if case .document = layer.content { isSurveyed = true }
      if layer.traits.contains(.rereading) {
        latest = reconciler.merge(latest, rereading: matches)
      } else {
        found.add(latest)
        latest = matches
      }
    }
    found.add(latest)
    return (found, opened, isSurveyed)
  }

  private func walk(_ layer: Layer, of input: Bytes, _ context: Context) -> [Match] {
    var inner = context
    if layer.traits.contains(.guess) { inner.isGuess = true }
    if layer.traits.contains(.rereading), !layer.traits.contains(.counted) { inner.isCounted = false }
    // A name such as `chatKey` has no rule for text, and waits for the bytes that its whole value spells.
    let spellsKey =
      context.name.map { $0.cues.contains(.randomKey) && $0.candidates.isEmpty } == true
      && (layer.range?.count ?? 0) + 2 >= input.count
    if layer.traits.contains(.nameless), !spellsKey { inner.name = nil }
    // Quotes or padding may stand around a whole value.
    if let range = layer.range, range.count + 4 < input.count { inner.isPassage = true }
    if let damage = layer.damage { budget.giveUp(damage, in: inner) }
    return position.decoding(layer.range, of: input) {
      guard let format = layer.format else { return walk(contentOf: layer, inner) }
      switch layer.content {
      case .document: return surveying(input, inner) { enter(layer, as: format, $0) }
      case .part(let part): return surveying(part.text, inner) { enter(layer, as: format, $0) }
      default: return enter(layer, as: format, inner)
      }
    }
  }

  private func enter(_ layer: Layer, as format: Format, _ context: Context) -> [Match] {
    // A message in a message is nested within one document, not encoded once more.
    let isNested = layer.field != nil && position.isDirectlyInside(format)
    return descend(
      through: format, cost: layer.cost, isNested: isNested, isInParts: layer.traits.contains(.inParts),
      context
    ) { walk(contentOf: layer, $0.with { $0.isBinary = layer.traits.contains(.binary) }) }
  }

  /// The one way into a layer, so that no limit is met in silence.
  func descend(
    through format: Format, cost: Int, isNested: Bool = false, isInParts: Bool = false, _ context: Context,
    _ body: (Context) -> [Match]
  ) -> [Match] {
    guard isNested ? position.depth.formats < Limits.nesting : context.depth < Limits.wrappings else {
      budget.giveUp(isNested ? .limit("nesting depth") : .limit("nested encodings"))
      return []
    }
    guard budget.spend(cost) else { return [] }
    var inner = context
    inner.depth += isNested ? 0 : 1
    (inner.isFile, inner.isCarved, inner.isBinary) = (false, false, false)
    return position.through(format, isInParts: isInParts) { body(inner) }
  }

  private func walk(contentOf layer: Layer, _ context: Context) -> [Match] {
    switch layer.content {
    case .value(let value), .document(let value):
      if let field = layer.field {
        return walk(
          value, at: .field(field.number), names.naming(ofEntry: field.name, inherited: context.name), context
        )
      }
      return layer.url == nil
        ? walk(value, context) : position.inQuery(of: layer.url) { walk(value, context) }
    case .part(let part): return walk(part, below: part.path[...], context)
    case .files(let files): return walk(files, context)
    case .store(let bytes):
      return carve(value: bytes, context.with { ($0.isFile, $0.isCounted) = (false, true) }).matches
    case .text(let text): return search(text: text, TextTraits(of: text), context)
    case .scrap(let bytes):
      return unlessKnownClean(bytes, as: .scrap, context) { search(binary: bytes, fromStart: true, $0) }
    case .unnamed(let text):
      return reconciler.settle(matchers.shapes.matchesWithoutNumbers(in: text, context))
    case .doubtful(let text):
      return matchers.canaries.matches(inText: text, hasDigits: false, allowingShort: true, context)
    }
  }

  /// Runs `body` on the parts of `document`, and adds any canary that lies across them.
  private func surveying(_ document: Bytes, _ context: Context, _ body: (Context) -> [Match]) -> [Match] {
    let search = matchers.shapes.search
    let hits = matchers.canaries.longHits(in: document, context)
    let hasTrigger =
      context.survey.mayHaveTrigger(in: document)
      && (!search.set.isFoundInDocuments
        || !search.candidates(in: document, words: true, numbers: false).isEmpty)
    let survey =
      usesCaches ? Survey(of: document, hasCanary: !hits.isEmpty, hasTrigger: hasTrigger) : Survey()
    let found = withExtendedLifetime(document) { body(context.with { $0.survey = survey }) }
    return reconciler.merge(found, rereading: matchers.canaries.matches(hits, in: document, context))
  }
}

extension Context {
  /// For another reading of a value that may have been read already.
  func after(_ opening: Walker.Opening) -> Context {
    with { $0.isCounted = mode.isCounted && !opening.isRecognised }
  }
}
