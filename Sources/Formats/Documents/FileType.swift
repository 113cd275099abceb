import ResidueModel

/// Identifies a file's type from its first bytes, since a file name or MIME type may be wrong.
package enum FileType {
  /// The number of leading bytes that callers should pass as `head`.
  package static let headSize: Int = 4096

  private static let jpeg: Bytes = .init([0xFF, 0xD8, 0xFF])
  private static let signatures: [(suffix: StaticString, offset: Int, magic: Bytes)] = [
    (".png", 1, "PNG\r\n"), (".jpg", 0, jpeg), (".gif", 0, "GIF87a"),
    (".gif", 0, "GIF89a"), (".webp", 8, "WEBPVP8"), (".wav", 8, "WAVEfmt"), (".tiff", 0, "II*\0"),
    (".tiff", 0, "MM\0*"), (".ktx", 1, "KTX 11"), (".ktx", 0, "AAPL\r\n"), (".heic", 4, "ftyphei"),
    (".heic", 4, "ftypmif1"), (".avif", 4, "ftypavi"), (".mov", 4, "ftypqt"), (".m4a", 4, "ftypM4A"),
    (".mp4", 4, "ftypmp4"), (".mp4", 4, "ftypiso"), (".mp3", 0, "ID3\u{3}"), (".mp3", 0, "ID3\u{4}"),
    (".pdf", 0, "%PDF-"), (".zip", 0, "PK\u{3}\u{4}"), (".gz", 0, Inflater.gzipMagic),
    (".tar", 257, "ustar"), (".sqlite", 0, "SQLite format 3\0"), (".woff", 0, "wOFF"),
    (".woff2", 0, "wOF2"), (".rtf", 0, "{\\rtf"),
  ]

  /// Returns whether the file is a common image, audio or video format. Apart from text in its metadata, such
  /// a file holds nothing worth decoding and searching.
  package static func isMedia(_ head: Bytes) -> Bool {
    head.hasPrefix(jpeg) || head.has("PNG\r\n", at: 1) || head.has("ftyp", at: 4) || head.hasPrefix("RIFF")
      || head.hasPrefix("GIF8") || head.has("KTX ", at: 1) || head.hasPrefix("AAPL")
  }

  /// Returns whether the file is CgBI, Apple's variant of PNG, which only Apple's viewers open.
  package static func isCgBI(_ head: Bytes) -> Bool { head.has("PNG\r\n", at: 1) && head.has("CgBI", at: 12) }

  private static let pictureBrands: [Bytes] = ["hei", "hev", "mif", "msf", "avi"]
  private static let recordingSignatures: [Bytes] = [
    "ID3\u{2}", "ID3\u{3}", "ID3\u{4}", "caff\0", "OggS\0", "fLaC", "#!AMR", "FLV\u{1}",
    Bytes([0x1A, 0x45, 0xDF, 0xA3]),
  ]

  /// Returns whether the file is a still image, whether or not residue can decode its format.
  package static func isPicture(_ head: Bytes) -> Bool {
    guard head.count >= 12 else { return false }
    if head.has("ftyp", at: 4) { return pictureBrands.contains { head.has($0, at: 8) } }
    return head.hasPrefix(jpeg) || head.has("PNG\r\n", at: 1) || head.has("WEBPVP8", at: 8)
      || head.hasPrefix("GIF87a") || head.hasPrefix("GIF89a") || head.has("KTX 11", at: 1)
      || head.hasPrefix("AAPL\r\n") || head.hasPrefix("II*\0") || head.hasPrefix("MM\0*")
      || (head.hasPrefix("BM") && head.has("\0\0\0\0", at: 6) && head.has("\0\0\0", at: 15))
  }

  /// Returns whether the file is audio or video.
  package static func isRecording(_ head: Bytes) -> Bool {
    guard head.count >= 16 else { return false }
    if head.has("ftyp", at: 4) || head.has("styp", at: 4) || head.has("moof", at: 4) {
      return !isPicture(head)
    }
    let isTransportStream = (0..<4).allSatisfy { head.has("G", at: $0 * 188) }
    return isTransportStream || head.has("WAVEfmt", at: 8) || head.has("AVI LIST", at: 8)
      || (head.hasPrefix("FORM") && head.has("AIF", at: 8))
      || recordingSignatures.contains(where: head.hasPrefix)
  }

  /// Returns the file extension, such as `.png`, if `head` has the signature of a known binary format.
  package static func suffixFromSignature(of head: Bytes) -> StaticString? {
    signatures.first { head.has($0.magic, at: $0.offset) }?.suffix
  }

  /// Returns a file extension that suits the content, falling back to `.txt` for text and `.bin` for the
  /// rest.
  package static func suffix(of head: Bytes) -> StaticString {
    if let suffix = suffixFromSignature(of: head) { return suffix }
    if PropertyList.isPropertyList(head) { return ".plist" }
    let text = TextEncoding.honouringByteOrderMark(head).trimmed
    guard PlainText.isText(text) else { return ".bin" }
    if text.hasPrefix("<") {
      let markup = Bytes(text.prefix(512).map(\.lowered))
      if markup.find("<html") != nil || markup.hasPrefix("<!doctype html") { return ".html" }
      return markup.find("<svg") != nil ? ".svg" : ".xml"
    }
    guard text.hasPrefix("{") || text.hasPrefix("[") else { return ".txt" }
    return head.count >= headSize || JSONDocument.parse(text).isComplete ? ".json" : ".txt"
  }
}
