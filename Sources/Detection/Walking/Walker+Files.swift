import ResidueFormats
import ResidueModel

/// Reads top-level and embedded files. A small file is loaded whole, and a large file is read in pieces.
extension Walker {
  private static let pieceSize: Int = 1 << 20
  /// The number of bytes that consecutive pieces share, so that any value up to this long is whole in one of
  /// them.
  private static let pieceOverlap: Int = 32 << 10
  /// The size up to which a piece may grow in order to hold a long encoded run or compressed stream.
  private static let longestPiece: Int = Limits.valueBytes

  /// Decodes and searches a file of any size. A large file is streamed through a wrapping if one applies, and
  /// is otherwise searched in pieces.
  func walkFile(_ source: any ByteSource, _ context: Context) -> [Match] {
    var context = context.with { $0.isFile = true }
    var opened = DecodingResult()
    do {
      guard source.size > Limits.parsedBytes else {
        return walkBytes(try source.readAll(), isText: false, context)
      }
      let byteOrderMark: Bytes = "\u{FEFF}"
      let contentStart =
        try source.read(at: 0, upTo: byteOrderMark.count) == byteOrderMark ? byteOrderMark.count : 0
      let content = contentStart == 0 ? source : SourceWindow(source, offset: contentStart, size: .max)
      let head = try content.read(at: 0, upTo: Claim.headSize)
      if wrappings.needsLoading(head) { return walkBytes(try source.readAll(), isText: false, context) }
      let input = WrappingInput(bytes: head, value: .stream(Value.Stream(content)), interest: interest)
      if !FileType.isMedia(head) { opened = tryWrappings(input, among: wrappings.streaming(head), context) }
      if opened.isWhole { return opened.matches }
      let isCounted = !opened.isRecognised && countUnread(head: head, size: source.size, context)
      if isCounted || ExpectedNoise.isKnownFormat(head) { context.expectsNoise = true }
    } catch {
      budget.giveUp(error)
    }
    return reconciler.merge(opened.matches, adding: searchInPieces(source, context.after(opened)))
  }

  /// Returns whether the current value is the scanned file itself, as opposed to a file embedded in it.
  func isTopLevelFile(_ context: Context) -> Bool {
    context.isFile && context.depth == 0 && position.record == nil
  }

  /// Searches a file in overlapping pieces, as plain text or binary data, without parsing it as a document.
  func searchInPieces(_ source: any ByteSource, onlyForCanaries: Bool = false, _ context: Context) -> [Match]
  {
    guard !onlyForCanaries || !matchers.canaries.set.isEmpty else { return [] }
    var context = context
    context.name = nil
    context.isFragment = true
    context.showsLines = false
    var found: [Match] = []
    var previous: [Match] = []
    do {
      let isMedia = FileType.isMedia(try source.read(at: 0, upTo: 16))
      var offset = 0
      while offset < source.size {
        let piece =
          try onlyForCanaries
          ? source.read(at: offset, upTo: Self.pieceSize + Self.pieceOverlap)
          : readPiece(of: source, at: offset, isMedia: isMedia)
        defer { offset += max(piece.count - Self.pieceOverlap, Self.pieceSize) }
        let matches = position.inPiece(at: offset) {
          onlyForCanaries
            ? matchers.canaries.matches(inBinary: piece, context)
            : searchPiece(piece, isFirst: offset == 0, isMedia: isMedia, context)
        }
        previous = reconciler.added(by: matches, to: previous)
        found.add(previous)
      }
    } catch {
      budget.giveUp(error)
    }
    return found
  }

  /// Reads the piece at `offset`. The piece is extended if it would end inside an encoded run or a compressed
  /// stream that is longer than the overlap, since neither piece could decode that.
  private func readPiece(of source: any ByteSource, at offset: Int, isMedia: Bool) throws(FormatError)
    -> Bytes
  {
    var size = Self.pieceSize + Self.pieceOverlap
    while true {
      let piece = try source.read(at: offset, upTo: size)
      guard offset + size < source.size, !isMedia,
        Runs.isOneEncodedRun(piece.slice(from: size - Self.pieceOverlap)) || endsWithinStream(piece)
      else { return piece }
      guard size < Self.longestPiece else {
        budget.giveUp(.limit("the size of one value"))
        return piece
      }
      size *= 2
    }
  }

  private func endsWithinStream(_ piece: Bytes) -> Bool {
    guard Entropy.looksCompressed(piece.slice(from: piece.count - Self.pieceOverlap)) else { return false }
    var isTruncated = false
    forEachSignature(in: piece, from: 0, isMedia: false) { input, wrapping in
      guard input.bytes.count > Self.pieceOverlap else { return nil }
      let opened = wrappings.wrappings[wrapping].open(input) { _ in }
      isTruncated = isTruncated || (opened?.isIntact == false && opened?.consumed == input.bytes.count)
      return opened
    }
    return isTruncated
  }

  private func searchPiece(_ piece: Bytes, isFirst: Bool, isMedia: Bool, _ context: Context) -> [Match] {
    observeUndecoded(piece)
    if let text = TextEncoding.utf8(ifUTF16: piece), case let traits = TextTraits(of: text),
      !traits.contains(.control)
    {
      return searchText(in: text, traits, context)
    }
    let traits = TextTraits(of: piece)
    guard traits.contains(.control) else { return searchText(in: piece, traits, context) }
    // The start of a later piece overlaps the previous piece, which has already counted any random-looking
    // bytes there as not read.
    var read = isFirst ? [] : [0..<min(Self.pieceOverlap, piece.count)]
    let found = searchBinary(in: piece, isMedia: isMedia, fromStart: true, context) { read.append($0) }
    countNoise(in: piece, isText: false, besides: read, context)
    return found
  }
}
