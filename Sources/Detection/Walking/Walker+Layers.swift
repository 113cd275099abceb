import ResidueFormats
import ResidueModel

/// Tries the wrappings on a value, and walks the layers that they decode.
extension Walker {
  /// The combined result of trying wrappings or a carver on one value.
  struct DecodingResult {
    var matches: [Match] = []
    /// Whether the decoded layers contain everything in the value, so that its raw bytes need no search.
    var isWhole: Bool = false
    /// Whether a wrapping or a carver recognised the value's format.
    var isRecognised: Bool = false
    /// Whether the value was parsed as a document, such as JSON. Its raw bytes were then already searched for
    /// canaries.
    var isPrescanned: Bool = false
    /// The number of leading bytes that were decoded or are already counted as not read. `.max` means all.
    var explained: Int = 0
  }

  /// Decodes and searches a text or binary value, unless the same value was already found to be clean.
  ///
  /// `isText` says whether the store declares the value as text. The bytes still decide how the value is
  /// decoded, but declared text with a stray control character is searched as text.
  func walkBytes(_ bytes: Bytes, isText: Bool, _ context: Context) -> [Match] {
    guard !bytes.isEmpty else { return [] }
    // Long texts in live records seldom repeat, so they bypass the cache.
    guard !isText || context.isGuess || bytes.count <= 96 else {
      return walkUncached(bytes, isText: true, context)
    }
    return unlessKnownClean(bytes, as: isText ? .text : .data, context) {
      walkUncached(bytes, isText: isText, $0)
    }
  }

  /// Runs `body` and returns its matches, unless ``CleanValueCache`` shows that the same bytes had no matches
  /// earlier in this file.
  @inline(__always)
  func unlessKnownClean(
    _ bytes: Bytes, as interpretation: CleanValueCache.Interpretation, _ context: Context,
    _ body: (Context) -> [Match]
  ) -> [Match] {
    guard usesCaches, position.observer == nil, keys == nil, position.queue == nil,
      !context.isFile, !marks.isActive,
      context.name?.candidates.isEmpty != false, case let name = context.name?.reduced,
      let key = CleanValueCache.Key(bytes, as: interpretation, mode: context.mode, name: name)
    else { return body(context) }
    guard !cleanValues.contains(key) else { return [] }
    let before = sideEffectCount
    // `body` must depend only on what is in the cache key. The depth and the prescan are not in it, but are
    // safe to pass, since they only enforce a limit and skip needless work.
    let found = body(Context(context.mode, name: name, depth: context.depth, prescan: context.prescan))
    if sideEffectCount == before, !budget.isSpent { cleanValues.insert(key) }
    return found
  }

  /// A counter that grows whenever the walk reads its location, records a gap or counts unread data.
  ///
  /// Making a match reads the location. So if walking a value leaves the counter unchanged, the value has no
  /// matches at any location and can be cached as clean.
  var sideEffectCount: Int { position.accessCount + budget.problemCount + ledger.changes }

  private func walkUncached(_ bytes: Bytes, isText: Bool, _ context: Context) -> [Match] {
    observeUndecoded(bytes)
    if !isText, let opened = decryptAndWalk(ciphertext: bytes, context) { return opened }
    if case let xored = matchers.canaries.matches(xoredIn: bytes, context), !xored.isEmpty {
      return xored
    }
    let traits = TextTraits(of: bytes)
    // A short random token in base64 often decodes to bytes that have no control character but are not text
    // either.
    let isNoise =
      !isText && (context.isGuess || context.name?.hints.contains(.randomKey) == true)
      && traits.contains(.nonASCII) && TextEncoding.isShortBinary(bytes)
    let isBinary = traits.contains(.control) || isNoise || context.isBinary
    guard !isBinary else { return walkBinary(bytes, isText: isText, context) }
    if !isText, context.isGuess, Value.text(bytes).looksLikeSentence, case .field = position.moves.last {
      profiler.addText(unnamed: bytes, context)
    }
    // A PDF can consist entirely of text, and other text can come before its signature.
    guard traits.contains([.escape, .newline]),
      let start = bytes.slice(upTo: Claim.headSize).find(PDF.signature)
    else { return walkText(bytes, traits, context) }
    let pdf = carve(
      value: bytes.slice(from: start), context.with { $0.isGuess = context.isGuess || start > 0 })
    return reconciler.merge(pdf.matches, adding: walkText(bytes, traits, context))
  }

  private func walkText(_ text: Bytes, _ traits: TextTraits, _ context: Context) -> [Match] {
    guard let first = text.first(where: { !$0.isSpace }) else { return [] }
    if traits.contains(.colon), let joined = SplitCiphertext.joined(text),
      let opened = decryptAndWalk(ciphertext: joined, context.with { $0.isFile = false })
    {
      return opened
    }
    let candidates = wrappings.documents(startingWith: first, traits)
    guard !candidates.isEmpty else { return searchText(in: text, traits, context) }
    let pointsBefore = profiler.points
    let opened = tryWrappings(
      WrappingInput(bytes: text, hasSecretName: context.hasSecretName, interest: interest), among: candidates,
      context)
    // A link to a street map can have coordinates under any parameter name, as in `?q=48.8584,2.2945`.
    if opened.isWhole, profiler.points == pointsBefore, text.hasPrefix("http"), let query = text.find("?") {
      profiler.addCoordinates(in: text, from: query, context)
    }
    guard !opened.isWhole else { return opened.matches }
    return reconciler.merge(opened.matches, adding: searchText(in: text, traits, context.after(opened)))
  }

  private func walkBinary(_ bytes: Bytes, isText: Bool, _ context: Context) -> [Match] {
    let input = WrappingInput(bytes: bytes, hasSecretName: context.hasSecretName, interest: interest)
    var opened = tryWrappings(input, among: wrappings.matchingSignature(bytes), context)
    // A damaged document of a known format is not passed on to the carvers or the speculative decoders.
    if !opened.isWhole, !opened.isPrescanned { opened = decodeUnrecognised(input, after: opened, context) }
    guard !opened.isWhole else {
      guard !opened.isPrescanned else { return opened.matches }
      return reconciler.merge(opened.matches, adding: matchers.canaries.matches(inBinary: bytes, context))
    }
    let isStrayControl = isText && !opened.isPrescanned
    if !opened.isRecognised, !isStrayControl { observeLeaf(value: .data(bytes), context) }
    var context = context
    let isLong = bytes.count >= NoiseRuns.minimumLength
    if isLong, opened.explained >= bytes.count || ExpectedNoise.isKnownFormat(bytes) {
      context.expectsNoise = true
    }
    guard !isStrayControl else {
      return reconciler.merge(opened.matches, adding: searchText(in: bytes, .all, context.after(opened)))
    }
    var read: [Range<Int>] = []
    let rest = searchBinary(in: bytes, context.after(opened)) { read.append($0) }
    if isLong {
      countNoise(in: bytes, isText: false, besides: read + [0..<min(opened.explained, bytes.count)], context)
    }
    return reconciler.merge(opened.matches, adding: rest)
  }

  /// Tries to read binary data that no signature fully explained: first as an embedded store, then with the
  /// speculative decoders, and then as a cryptographic key. Unrecognised data may be counted as not read.
  private func decodeUnrecognised(_ input: WrappingInput, after earlier: DecodingResult, _ context: Context)
    -> DecodingResult
  {
    var opened = carve(value: input.bytes, context)
    opened.explained = opened.isRecognised || context.isCarved ? .max : earlier.explained
    if !opened.isWhole, !FileType.isMedia(input.bytes) {
      let guessed = tryWrappings(input, among: wrappings.guesses, context)
      let key = guessed.isWhole ? [] : matchers.keys.matches(inBinary: input.bytes, context)
      opened.matches.add(key + guessed.matches)
      opened.isWhole = guessed.isWhole
      opened.explained = key.isEmpty ? max(opened.explained, guessed.explained) : .max
      opened.isRecognised = opened.isRecognised || guessed.isRecognised || !key.isEmpty
    }
    if !opened.isRecognised, !earlier.isRecognised {
      if KeyStoreFile(input.bytes) == .passwordProtected {
        countEncrypted(source: input.source, context)
        opened.explained = .max
      } else if countUnread(head: input.bytes, size: input.bytes.count, context) {
        opened.explained = .max
      }
    }
    opened.matches = reconciler.merge(earlier.matches, adding: opened.matches)
    return opened
  }

  /// Tries each candidate wrapping in turn, until one of them decodes all of the input.
  func tryWrappings(_ input: WrappingInput, among candidates: WrappingTable.Candidates, _ context: Context)
    -> DecodingResult
  {
    var result = DecodingResult()
    for candidate in candidates {
      let (matches, opened, isPrescanned) = applyWrapping(input, at: candidate, context.after(result))
      result.matches = reconciler.merge(result.matches, adding: matches)
      result.isRecognised = result.isRecognised || opened != nil
      result.isPrescanned = result.isPrescanned || isPrescanned
      result.explained = max(result.explained, opened?.explained ?? 0)
      result.isWhole = opened?.covers(input.bytes.count) == true
      if result.isWhole { break }
    }
    return result
  }

  /// Applies the wrapping at index `candidate` of the table, and walks each layer that it decodes. `opened`
  /// is nil if the input is not in that wrapping's format.
  func applyWrapping(
    _ input: WrappingInput, at candidate: Int, _ context: Context
  ) -> (matches: [Match], opened: WrappingOutcome?, isPrescanned: Bool) {
    var found: [Match] = []
    // The matches of the most recent layer, merged with those of any alternative decodings of that layer.
    var latest: [Match] = []
    var isPrescanned = false
    let opened = wrappings.wrappings[candidate].open(input) { layer in
      let matches = walkLayer(layer, of: input.bytes, context)
      if case .document = layer.content { isPrescanned = true }
      if layer.traits.contains(.alternative) {
        latest = reconciler.merge(latest, adding: matches)
      } else {
        found.add(latest)
        latest = matches
      }
    }
    found.add(latest)
    return (found, opened, isPrescanned)
  }

  private func walkLayer(_ layer: Layer, of input: Bytes, _ context: Context) -> [Match] {
    var inner = context
    if layer.traits.contains(.guess) { inner.isGuess = true }
    if layer.traits.contains(.alternative), !layer.traits.contains(.counted) { inner.isCounted = false }
    // Decoded content usually loses the name of its key. But a name such as `chatKey`, which triggers no rule
    // by itself, may hold a cipher key in base64. So that name is kept if the whole value was encoded.
    let mayEncodeKey =
      context.name.map { $0.hints.contains(.randomKey) && $0.candidates.isEmpty } == true
      && (layer.range?.count ?? 0) + 2 >= input.count
    if layer.traits.contains(.nameless), !mayEncodeKey { inner.name = nil }
    // Allows four bytes for quotes or padding around a value that is encoded as a whole.
    if let range = layer.range, range.count + 4 < input.count { inner.isPassage = true }
    if let damage = layer.damage { budget.giveUp(damage, in: inner) }
    return position.decoding(layer.range, of: input) {
      guard let format = layer.format else { return walkLayerContent(of: layer, inner) }
      switch layer.content {
      case .document: return prescanning(input, inner) { enterLayer(layer, as: format, $0) }
      case .part(let part): return prescanning(part.text, inner) { enterLayer(layer, as: format, $0) }
      default: return enterLayer(layer, as: format, inner)
      }
    }
  }

  private func enterLayer(_ layer: Layer, as format: LayerFormat, _ context: Context) -> [Match] {
    // A protobuf message inside another counts against the nesting limit, not the limit on encodings.
    let isNested = layer.field != nil && position.isDirectlyInside(format)
    return descend(
      through: format, cost: layer.cost, isNested: isNested, isInParts: layer.traits.contains(.inParts),
      context
    ) { walkLayerContent(of: layer, $0.with { $0.isBinary = layer.traits.contains(.binary) }) }
  }

  /// Runs `body` inside one more encoding, and charges `cost` bytes to the budget. Every layer is entered
  /// through this method, so reaching a limit always records a gap.
  func descend(
    through format: LayerFormat, cost: Int, isNested: Bool = false, isInParts: Bool = false,
    _ context: Context,
    _ body: (Context) -> [Match]
  ) -> [Match] {
    guard isNested ? position.depth.formats < Limits.nesting : context.depth < Limits.wrappings else {
      budget.giveUp(isNested ? .limit("nesting depth") : .limit("nested encodings"))
      return []
    }
    guard budget.spend(cost) else { return [] }
    var inner = context
    inner.depth += isNested ? 0 : 1
    inner.isFile = false
    inner.isCarved = false
    inner.isBinary = false
    return position.through(format, isInParts: isInParts) { body(inner) }
  }

  private func walkLayerContent(of layer: Layer, _ context: Context) -> [Match] {
    switch layer.content {
    case .value(let value), .document(let value):
      if let field = layer.field {
        return walkNamedValue(
          value, at: .field(field.number), names.resolveName(ofEntry: field.name, inherited: context.name),
          context
        )
      }
      return layer.url == nil
        ? walkValue(value, context) : position.inQuery(of: layer.url) { walkValue(value, context) }
    case .part(let part): return walkDocumentPart(part, below: part.path[...], context)
    case .files(let files): return walkArchive(files, context)
    case .store(let bytes):
      var inner = context
      inner.isFile = false
      inner.isCounted = true
      return carve(value: bytes, inner).matches
    case .text(let text): return searchText(in: text, TextTraits(of: text), context)
    case .fragment(let bytes):
      return unlessKnownClean(bytes, as: .fragment, context) { searchBinary(in: bytes, fromStart: true, $0) }
    case .unnamed(let text):
      return reconciler.deduplicate(matchers.patterns.matchesWithoutNumbers(in: text, context))
    case .doubtful(let text):
      return matchers.canaries.matches(inText: text, hasDigits: false, allowingShort: true, context)
    }
  }

  /// Prescans `document` and runs `body`, which walks the parsed values. Also returns any canary that appears
  /// in the document's raw bytes but in no single value.
  private func prescanning(_ document: Bytes, _ context: Context, _ body: (Context) -> [Match]) -> [Match] {
    let search = matchers.patterns.search
    let hits = matchers.canaries.longHits(in: document, context)
    let hasTrigger =
      context.prescan.mayHaveTrigger(in: document)
      && (!search.set.isFoundInDocuments
        || !search.candidates(in: document, words: true, numbers: false).isEmpty)
    let prescan =
      usesCaches
      ? DocumentPrescan(of: document, hasCanary: !hits.isEmpty, hasTrigger: hasTrigger) : DocumentPrescan()
    let found = withExtendedLifetime(document) { body(context.with { $0.prescan = prescan }) }
    return reconciler.merge(found, adding: matchers.canaries.matchesForHits(hits, in: document, context))
  }
}

extension Context {
  /// Returns the context for another pass over a value. If an earlier pass recognised the value, its personal
  /// data is not counted again.
  func after(_ result: Walker.DecodingResult) -> Context {
    with { $0.isCounted = mode.isCounted && !result.isRecognised }
  }
}
