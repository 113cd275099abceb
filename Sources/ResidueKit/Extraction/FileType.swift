import ResidueFormats
import ResidueModel

/// Names a file's type from its first bytes. What a server or an app called it is not trusted.
enum FileType {
  static let headSize: Int = 4096

  private static let signatures: [(suffix: StaticString, offset: Int, magic: Bytes)] = [
    (".png", 1, "PNG\r\n"), (".jpg", 0, Bytes([0xFF, 0xD8, 0xFF])), (".gif", 0, "GIF87a"),
    (".gif", 0, "GIF89a"), (".webp", 8, "WEBPVP8"), (".wav", 8, "WAVEfmt"), (".tiff", 0, "II*\0"),
    (".tiff", 0, "MM\0*"), (".ktx", 1, "KTX 11"), (".ktx", 0, "AAPL\r\n"), (".heic", 4, "ftyphei"),
    (".heic", 4, "ftypmif1"), (".avif", 4, "ftypavi"), (".mov", 4, "ftypqt"), (".m4a", 4, "ftypM4A"),
    (".mp4", 4, "ftypmp4"), (".mp4", 4, "ftypiso"), (".mp3", 0, "ID3\u{3}"), (".mp3", 0, "ID3\u{4}"),
    (".pdf", 0, "%PDF-"), (".zip", 0, "PK\u{3}\u{4}"), (".gz", 0, Inflater.gzipMagic),
    (".tar", 257, "ustar"), (".sqlite", 0, "SQLite format 3\0"), (".woff", 0, "wOFF"),
    (".woff2", 0, "wOF2"), (".rtf", 0, "{\\rtf"),
  ]

  /// The suffix of a binary format that has a signature.
  static func signedSuffix(of head: Bytes) -> StaticString? {
    signatures.first { head.has($0.magic, at: $0.offset) }?.suffix
  }

  static func suffix(of head: Bytes) -> StaticString {
    if let suffix = signedSuffix(of: head) { return suffix }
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
