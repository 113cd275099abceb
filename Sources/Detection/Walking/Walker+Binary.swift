import ResidueFormats
import ResidueModel

/// Searches bytes whose format nobody parses.
extension Walker {
  /// Chance makes shorter strings, and short canaries in them.
  private static let shortestRealString: Int = 64

  /// `fromStart` is for bytes whose first has not already been tried as the start of a stream.
  /// `opened` receives the ranges of the whole streams and files among the bytes.
  func search(
    binary bytes: Bytes, isMedia: Bool = false, fromStart: Bool = false, _ context: Context,
    opened: (Range<Int>) -> Void = { _ in }
  ) -> [Match] {
    var context = context
    context.name = nil
    context.isGuess = true
    context.isFragment = true
    context.isFile = false
    var found = walk(
      embeddedIn: bytes, from: fromStart ? 0 : 1, isMedia: isMedia || FileType.isMedia(bytes), context,
      read: opened)
    found = reconciler.merge(found, rereading: search(stringsIn: bytes, context))
    found = reconciler.merge(found, rereading: matchers.canaries.matches(inBinary: bytes, context))
    return reconciler.merge(found, rereading: matchers.shapes.signIns.matches(inDecoded: bytes, context))
  }

  /// Streams, archives, documents and pictures that start in the middle of other data.
  func walk(
    embeddedIn bytes: Bytes, from offset: Int, isMedia: Bool, _ context: Context,
    read: (Range<Int>) -> Void = { _ in }
  ) -> [Match] {
    var found: [Match] = []
    forEachSignature(in: bytes, from: offset, isMedia: isMedia) { input, wrapping in
      let (matches, opened, _) = open(input, with: wrapping, context)
      found.add(matches)
      if let opened, opened.isIntact, case let start = bytes.count - input.bytes.count {
        read(start..<start + min(opened.consumed, input.bytes.count))
      }
      return opened
    }
    return found
  }

  /// Has `open` try the wrapping of each signature, but for those within what it has read.
  func forEachSignature(
    in bytes: Bytes, from offset: Int, isMedia: Bool, _ open: (Wrapped, _ wrapping: Int) -> Opened?
  ) {
    var next: [Int: Int] = [:]
    wrappings.forEachEmbedded(in: bytes, isMedia: isMedia) { start, wrapping in
      guard start >= next[wrapping] ?? offset, !budget.isSpent,
        let opened = open(Wrapped(bytes: bytes.slice(from: start), host: bytes, interest: interest), wrapping)
      else { return }
      let consumed = min(opened.consumed, bytes.count - start)
      // Another stream may start within a torn one.
      if budget.spend(consumed + opened.discarded), opened.isIntact { next[wrapping] = start + consumed }
    }
  }

  private func search(stringsIn bytes: Bytes, _ context: Context) -> [Match] {
    var found: [Match] = []
    for (range, isUTF16) in Runs.strings(in: bytes) {
      let matches = position.decoding(range, of: bytes) {
        guard isUTF16 else { return search(run: range, of: bytes, context) }
        let text = TextEncoding.utf8(fromUTF16: bytes.slice(range), bigEndian: false)
        return position.through(.utf16) { search(string: text, context) }
      }
      found.add(matches)
    }
    return found
  }

  private func search(run: Range<Int>, of bytes: Bytes, _ context: Context) -> [Match] {
    let whole = search(string: bytes.slice(run), context)
    guard let range = SizedText.range(within: run, of: bytes) else { return whole }
    let text = bytes.slice(range)
    let candidates = matchers.shapes.search.candidates(in: text, words: true, numbers: true)
    let sized = matchers.shapes.matches(in: text, candidates: candidates, context)
    return run.count - range.count <= SizedText.mostFraming
      ? reconciler.merge(sized, rereading: whole) : reconciler.merge(whole, rereading: sized)
  }

  private func search(string: Bytes, _ context: Context) -> [Match] {
    observe(string)
    let isReal = string.count >= Self.shortestRealString
    return unlessKnownClean(string, as: .string, context) {
      search(text: string, TextTraits(of: string), allowingShortCanaries: isReal, $0)
    }
  }
}
