import ResidueModel

/// Reads a log of Tencent's mars library: an `*.xlog` file, or the `*.mmap3` buffer, which is one block
/// followed by zeros.
///
/// A block has a type byte, a sequence number, a start and end hour, the body's length, a public key, the
/// body and a terminating zero.
/// Format: `log_crypt.cc` and `log_magic_num.h` in https://github.com/Tencent/mars
package enum MarsLog {
  package enum Content {
    case text(Bytes)
    /// A block that can be decrypted only with the private key on the app's server.
    case encrypted(Bytes)
    case damage(FormatError)
  }

  private struct Header {
    enum Kind { case plain, deflate, deflateInPieces, zstd, encrypted }

    let kind: Kind
    /// The body's byte range according to the header. It may extend past the end of the file.
    let body: Range<Int>

    init?(in file: Bytes, at offset: Int) {
      guard offset + 9 <= file.count, file[offset + 3] < 24, file[offset + 4] < 24 else { return nil }
      switch file[offset] {
      // mars never encrypts a block that it writes synchronously, even if its type (6 or 10) says that the
      // log has an encryption key.
      case 3, 6, 8, 10, 11: kind = .plain
      case 4, 9: kind = .deflate
      case 5: kind = .deflateInPieces
      case 13: kind = .zstd
      case 7, 12: kind = .encrypted
      default: return nil
      }
      let length = file.slice(offset + 5..<offset + 9).littleEndianNumber
      guard (1...Limits.valueBytes).contains(length) else { return nil }
      let start = offset + (file[offset] <= 5 ? 13 : 73)
      body = start..<start + length
    }

    func isTerminated(in file: Bytes) -> Bool { file.has("\0", at: body.upperBound) }
  }

  /// The limit on a file's decompressed size: `base`, plus `perByte` for each byte of the file. Real logs
  /// expand about tenfold.
  private static let maxExpansion: (base: Int, perByte: Int) = (1 << 20, 256)

  package static func startsWithHeader(_ head: Bytes) -> Bool { Header(in: head, at: 0) != nil }

  /// Returns whether a block starts at `offset` and decodes to log text, which identifies a mars log whatever
  /// its file name.
  package static func hasText(in head: Bytes, at offset: Int) -> Bool {
    guard let header = Header(in: head, at: offset) else { return false }
    let body = head.slice(upTo: header.body.upperBound).slice(from: header.body.lowerBound)
    let text = expand(body.slice(upTo: 1024), header.kind, limit: 1024).bytes
    return ["[", "~~~~~", "^^^^^"].contains(where: text.hasPrefix) && text.holds("\n")
      && PlainText.isText(text)
  }

  /// Visits each block in order. After damage, it resumes at the next block that it can find.
  package static func forEachBlock(in file: Bytes, _ visit: (Content) throws -> Void) rethrows {
    let end = (file.lastIndex { $0 != 0 } ?? -1) + 1
    var offset = 0
    var allowance = maxExpansion.base + file.count * maxExpansion.perByte
    while offset < end {
      let header = Header(in: file, at: offset)
      let next = startOfBlock(after: header, at: offset, in: file, end: end)
      defer { offset = next }
      let intactEnd = header.flatMap { $0.isTerminated(in: file) ? $0.body.upperBound + 1 : nil } ?? offset
      if intactEnd != next {
        try visit(.damage(.invalid("log block", offset: intactEnd < next ? intactEnd : offset)))
      }
      guard let header else { continue }
      let body = file.slice(upTo: min(header.body.upperBound, next)).slice(from: header.body.lowerBound)
      guard header.kind != .encrypted else {
        try visit(.encrypted(body))
        continue
      }
      let text = expand(body, header.kind, limit: min(allowance, Limits.valueBytes))
      allowance -= text.bytes.count
      try visit(.text(text.bytes))
      guard text.ending != .pastLimit else { return try visit(.damage(.limit("expanded size"))) }
      if text.ending == .damaged { try visit(.damage(.invalid("compressed log block", offset: offset))) }
    }
  }

  /// Returns the offset of the next block. A truncated block can appear to end inside a later one, so its
  /// stated length is trusted only if another header or the end of the log follows.
  private static func startOfBlock(after header: Header?, at offset: Int, in file: Bytes, end: Int) -> Int {
    if let header, header.isTerminated(in: file), case let next = header.body.upperBound + 1,
      next >= end || Header(in: file, at: next) != nil
    {
      return next
    }
    return (offset + 1..<end).first { Header(in: file, at: $0)?.isTerminated(in: file) == true } ?? file.count
  }

  /// Decompresses a block's body. An unfinished stream is not damage, because mars flushes its compressor
  /// after each line and never finishes the stream.
  private static func expand(_ body: Bytes, _ kind: Header.Kind, limit: Int) -> Expansion {
    switch kind {
    case .plain: return Expansion(bytes: body, consumed: body.count, ending: .complete)
    case .encrypted: return Expansion(bytes: Bytes(), consumed: 0, ending: .damaged)
    case .zstd: return Decompressor.expand(unfinishedZstd: body, limit: limit)
    case .deflateInPieces:
      var reader = ByteReader(body)
      var pieces: [Bytes] = []
      while let piece = try? reader.take(reader.littleEndian(UInt16.self, for: "line"), for: "line") {
        pieces.append(piece)
      }
      let text = expand(Bytes(joining: pieces), .deflate, limit: limit)
      return reader.isAtEnd ? text : Expansion(bytes: text.bytes, consumed: reader.offset, ending: .damaged)
    case .deflate:
      let text = Inflater.expand(body, .raw, limit: limit)
      let ending: Expansion.Ending =
        text.ending == .pastLimit ? .pastLimit : text.consumed == body.count ? .complete : .damaged
      return Expansion(bytes: text.bytes, consumed: text.consumed, ending: ending)
    }
  }
}
