import ResidueFormats
import ResidueModel

/// Searches bytes whose format nobody parses.
extension Inspector {
  private static let chunkSize: Int = 1 << 20
  /// Longer than any value that a rule matches.
  private static let chunkOverlap: Int = 32 << 10

  func inspect(source: any ByteSource, canariesOnly: Bool = false, _ context: Context) {
    do {
      if !canariesOnly {
        guard source.size > Self.wholeFileLimit else {
          return inspect(bytes: try source.readAll(), isText: false, context)
        }
        let head = try source.read(at: 0, upTo: Claim.headSize)
        if openArchive(source, head: head, context) { return }
        // One file in 500 starts like zlib by chance, so its stream has to get under way.
        let isZlib = Self.startsLikeZlib(head, at: 0) && Inflater.expand(head, .zlib).consumed == head.count
        let isDeflate =
          head.first.map { $0 & 6 != 6 } == true && Inflater.expand(head, .raw).consumed == head.count
        if Self.isCompressed(head) || isZlib || isDeflate || PropertyList.isPropertyList(head)
          || head.hasPrefix("%PDF")
        {
          if source.size <= Limits.loadedBytes {
            return inspect(bytes: try source.readAll(), isText: false, context)
          }
          note(.limit("bytes held in memory"))
        }
      }
    } catch {
      note(error)
    }
    searchInChunks(source, canariesOnly: canariesOnly, context)
  }

  func searchInChunks(_ source: any ByteSource, canariesOnly: Bool, _ context: Context) {
    guard !canariesOnly || !canaries.canaries.isEmpty else { return }
    var previous = hits.count
    var context = context.named(nil)
    context.isFragment = true
    var isMedia = false
    for offset in stride(from: 0, to: source.size, by: Self.chunkSize) {
      var chunk: Bytes
      do { chunk = try source.read(at: offset, upTo: Self.chunkSize + Self.chunkOverlap) } catch {
        return note(error)
      }
      if offset == 0 { isMedia = Self.isMedia(chunk) }
      let mark = hits.count
      rereading(since: previous) {
        guard !canariesOnly else { return report(canaries.matches(inBinary: chunk), in: chunk, context) }
        observer?(chunk) { keyPath }
        chunk =
          TextEncoding.utf8(ifUTF16: chunk).flatMap { TextTraits(of: $0).contains(.control) ? nil : $0 }
          ?? chunk
        let traits = TextTraits(of: chunk)
        traits.contains(.control)
          ? search(binary: chunk, isMedia: isMedia, fromStart: true, context)
          : search(text: chunk, traits, context)
      }
      for index in mark..<hits.count {
        hits[index].line = nil
        hits[index].detail = hits[index].detail ?? (offset > 0 ? "after byte \(offset)" : nil)
      }
      previous = mark
    }
  }

  /// `fromStart` is for bytes whose first has not already been tried as the start of a stream.
  func search(binary bytes: Bytes, isMedia: Bool = false, fromStart: Bool = false, _ context: Context) {
    var context = context.named(nil).guessed
    context.isFragment = true
    let mark = hits.count
    openEmbedded(in: bytes, from: fromStart ? 0 : 1, isMedia: isMedia || Self.isMedia(bytes), context)
    rereading(since: mark) {
      for (range, isUTF16) in Runs.strings(in: bytes) {
        decoding(range, of: bytes) {
          guard isUTF16 else { return search(string: bytes.slice(range), context) }
          let text = TextEncoding.utf8(fromUTF16: bytes.slice(range), bigEndian: false)
          through("utf-16") { search(string: text, context) }
        }
      }
    }
    rereading(since: mark) { report(canaries.matches(inBinary: bytes), in: bytes, context) }
  }

  private func search(string: Bytes, _ context: Context) {
    // Chance makes short strings, and short canaries in them. A long one is real text.
    observer?(string) { keyPath }
    search(text: string, TextTraits(of: string), allowingShortCanaries: string.count >= 64, context)
  }

  /// Streams and property lists that start in the middle of other data.
  private func openEmbedded(in bytes: Bytes, from offset: Int, isMedia: Bool, _ context: Context) {
    guard context.depth < Limits.wrappings - 4 else { return }
    func each(_ first: UInt8, _ open: (Int) -> Int) {
      var next = offset
      while hasBudget, let start = bytes.find(byte: first, from: next) { next = start + max(open(start), 1) }
    }
    each(0x1F) { start in
      guard bytes.has(Inflater.gzipMagic, at: start) else { return 0 }
      let expansion = Inflater.expand(bytes.slice(from: start), .gzip)
      if spend(expansion.consumed) { inspect(expansion, "gzip", context) }
      return expansion.ending == .complete ? expansion.consumed : 0
    }
    // A picture's zlib stream is its pixels.
    guard !isMedia else { return }
    each(0x78) { start in
      guard Self.startsLikeZlib(bytes, at: start) else { return 0 }
      let expansion = Inflater.expand(bytes.slice(from: start), .zlib)
      guard spend(expansion.consumed + expansion.bytes.count), expansion.ending != .damaged else { return 0 }
      if !bytes.slice(upTo: start).suffix(4).elementsEqual("IDAT".utf8) {
        inspectStream(expansion, of: bytes, context)
      }
      return expansion.consumed
    }
    each(0x50) { start in
      guard bytes.has("PK\u{3}\u{4}", at: start), spend(bytes.count - start) else { return 0 }
      let archive = bytes.slice(from: start)
      _ = openArchive(MemorySource(archive), head: archive, context)
      return archive.count
    }
    each(0x62) { start in
      if bytes.has("bv", at: start),
        let (format, expansion) = Self.expandingBySignature(bytes.slice(from: start)),
        spend(expansion.bytes.count), expansion.ending == .complete || expansion.bytes.count > 1 << 20
      {
        inspect(expansion, format, context)
        return expansion.consumed
      }
      guard bytes.has(PropertyList.binaryMagic, at: start) else { return 0 }
      let plist = bytes.slice(from: start).slice(upTo: 1 << 18)
      unwrap("plist", size: plist.count / 16, context) {
        inspect(PropertyList.embedded(atStartOf: plist), $0)
      }
      return 0
    }
  }

  func openASCII85Streams(in pdf: Bytes, _ context: Context) {
    var next = 0
    while hasBudget, let filter = pdf.find("/ASCII85Decode", from: next),
      let keyword = pdf.find("stream", from: filter),
      let end = pdf.find("~>", from: keyword)
    {
      next = end
      unwrap("ascii85", size: end - keyword, context.named(nil).guessed) { inner in
        let stream = ASCII85.decode(pdf.slice(keyword + 6..<end))
        guard Self.startsLikeZlib(stream, at: 0) else { return inspect(bytes: stream, isText: false, inner) }
        inspectStream(Inflater.expand(stream, .zlib), of: pdf, inner)
      }
    }
  }

  private func inspectStream(_ expansion: Expansion, of file: Bytes, _ context: Context) {
    let mark = hits.count
    if file.hasPrefix("%PDF"), let text = PDFText.of(contentStream: expansion.bytes) {
      through("pdf") { unwrap("zlib", size: text.count, context) { inspect(bytes: text, isText: true, $0) } }
    }
    rereading(since: mark) { inspect(expansion, "zlib", context) }
  }
}
