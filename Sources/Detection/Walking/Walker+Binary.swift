import ResidueFormats
import ResidueModel

/// Searches binary data of unknown format.
extension Walker {
  /// The minimum length of a string in binary data that is searched for short canaries. Random bytes form
  /// shorter strings by chance, and those could spell a short canary such as a PIN.
  private static let shortestRealString: Int = 64

  /// Searches binary data for embedded streams and files, printable strings, canaries and sign-in
  /// credentials.
  ///
  /// - Parameters:
  ///   - fromStart: Whether to look for a signature at offset 0 too. Pass false if that was already tried.
  ///   - opened: Receives the range of each intact stream or file that is found.
  func searchBinary(
    in bytes: Bytes, isMedia: Bool = false, fromStart: Bool = false, _ context: Context,
    opened: (Range<Int>) -> Void = { _ in }
  ) -> [Match] {
    var context = context
    context.name = nil
    context.isGuess = true
    context.isFragment = true
    context.isFile = false
    var found = walkEmbedded(
      in: bytes, from: fromStart ? 0 : 1, isMedia: isMedia || FileType.isMedia(bytes), context,
      read: opened)
    found = reconciler.merge(found, adding: searchStrings(in: bytes, context))
    found = reconciler.merge(found, adding: matchers.canaries.matches(inBinary: bytes, context))
    return reconciler.merge(found, adding: matchers.patterns.signIns.matches(inDecoded: bytes, context))
  }

  /// Walks the compressed streams, archives, documents and pictures that start in the middle of `bytes`.
  /// `read` receives the range of each intact one.
  private func walkEmbedded(
    in bytes: Bytes, from offset: Int, isMedia: Bool, _ context: Context,
    read: (Range<Int>) -> Void
  ) -> [Match] {
    var found: [Match] = []
    forEachSignature(in: bytes, from: offset, isMedia: isMedia) { input, wrapping in
      let (matches, opened, _) = applyWrapping(input, at: wrapping, context)
      found.add(matches)
      if let opened, opened.isIntact, case let start = bytes.count - input.bytes.count {
        read(start..<start + min(opened.consumed, input.bytes.count))
      }
      return opened
    }
    return found
  }

  /// Calls `open` at each signature in `bytes`, with the index of the wrapping that the signature belongs to.
  /// Signatures inside data that the same wrapping has already read intact are skipped.
  func forEachSignature(
    in bytes: Bytes, from offset: Int, isMedia: Bool,
    _ open: (WrappingInput, _ wrapping: Int) -> WrappingOutcome?
  ) {
    var next: [Int: Int] = [:]
    wrappings.forEachEmbedded(in: bytes, isMedia: isMedia) { start, wrapping in
      guard start >= next[wrapping] ?? offset, !budget.isSpent,
        let opened = open(
          WrappingInput(bytes: bytes.slice(from: start), host: bytes, interest: interest), wrapping)
      else { return }
      let consumed = min(opened.consumed, bytes.count - start)
      // Only an intact stream is skipped, because another stream may start inside a truncated one.
      if budget.spend(consumed + opened.discarded), opened.isIntact { next[wrapping] = start + consumed }
    }
  }

  private func searchStrings(in bytes: Bytes, _ context: Context) -> [Match] {
    var found: [Match] = []
    for (range, isUTF16) in Runs.strings(in: bytes) {
      let matches = position.decoding(range, of: bytes) {
        guard isUTF16 else { return searchRun(range, of: bytes, context) }
        let text = TextEncoding.utf8(fromUTF16: bytes.slice(range), bigEndian: false)
        return position.through(.utf16) { searchString(text, context) }
      }
      found.add(matches)
    }
    return found
  }

  /// Searches a run of printable bytes. If a length prefix shows that the real string is only part of the
  /// run, that part is searched too.
  private func searchRun(_ run: Range<Int>, of bytes: Bytes, _ context: Context) -> [Match] {
    let whole = searchString(bytes.slice(run), context)
    guard let range = SizedText.range(within: run, of: bytes) else { return whole }
    let text = bytes.slice(range)
    let candidates = matchers.patterns.search.candidates(in: text, words: true, numbers: true)
    let sized = matchers.patterns.matches(in: text, candidates: candidates, context)
    return run.count - range.count <= SizedText.mostFraming
      ? reconciler.merge(sized, adding: whole) : reconciler.merge(whole, adding: sized)
  }

  private func searchString(_ string: Bytes, _ context: Context) -> [Match] {
    observeUndecoded(string)
    let isReal = string.count >= Self.shortestRealString
    return unlessKnownClean(string, as: .string, context) {
      searchText(in: string, TextTraits(of: string), allowingShortCanaries: isReal, $0)
    }
  }
}
