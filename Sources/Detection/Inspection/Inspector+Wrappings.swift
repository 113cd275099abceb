import ResidueFormats
import ResidueModel

/// Recognises what bytes are wrapped in and opens it. The bytes as they are get searched too.
extension Inspector {
  func unwrap(_ format: String, size: Int = 0, _ context: Context, _ body: (Context) -> Void) {
    guard context.depth < Limits.wrappings else { return note(.limit("nested encodings")) }
    if spend(size) { through(format) { body(context.unwrapped) } }
  }

  /// `isText` is the store's word for it, which is trusted only over a stray control character.
  func inspect(bytes: Bytes, isText: Bool, _ context: Context) {
    guard !bytes.isEmpty else { return }
    observer?(bytes) { keyPath }
    if bytes.hasPrefix("%PDF") { openASCII85Streams(in: bytes, context) }
    let traits = TextTraits(of: bytes)
    // A short random token often decodes to bytes without a control character.
    let isNoise = !isText && context.isGuess && traits.contains(.nonASCII) && TextEncoding.isNoise(bytes)
    guard traits.contains(.control) || isNoise else { return inspect(text: bytes, traits, context) }
    let mark = hits.count
    guard !bytes.hasPrefix(PropertyList.binaryMagic) else {
      if !openPropertyList(bytes, context) { rereading(since: mark) { search(binary: bytes, context) } }
      return
    }
    let isOpened = openBinary(bytes, context)
    rereading(since: mark) {
      if isOpened {
        report(canaries.matches(inBinary: bytes), in: bytes, context)
      } else if isText {
        search(text: bytes, TextTraits(rawValue: .max), context)
      } else {
        search(binary: bytes, context)
      }
    }
  }

  private func inspect(text: Bytes, _ traits: TextTraits, _ context: Context) {
    let mark = hits.count
    if !openText(text, traits, context) { rereading(since: mark) { search(text: text, traits, context) } }
  }

  /// Inspects what a document was parsed into, and then its own bytes for canaries.
  private func inspect(_ value: Value, from document: Bytes, as format: String, _ context: Context) {
    surveying(document, context) { unwrap(format, size: document.count, context) { inspect(value, $0) } }
  }

  /// Returns whether every value in the text has been inspected through its structure.
  private func openText(_ text: Bytes, _ traits: TextTraits, _ context: Context) -> Bool {
    if traits.contains(.nonASCII), let decoded = Self.transcoded(text) {
      inspect(.text(decoded.text), from: text, as: decoded.format, context)
      return true
    }
    guard let first = text.first(where: { !$0.isSpace }) else { return true }
    if traits.contains(.newline), openTable(text, context) { return true }
    switch first {
    case "{", "[", "\"":
      let (value, isComplete) = text.count <= Self.wholeFileLimit ? JSONDocument.parse(text) : (.null, false)
      guard isComplete else { return false }
      inspect(value, from: text, as: "json", context)
    case "<":
      guard !PropertyList.isPropertyList(text) else { return openPropertyList(text, context) }
      guard text.count <= Self.wholeFileLimit, let tree = XMLTree.parse(text) else { return false }
      inspect(tree, from: text, as: "xml", context)
    case "-": return openMultipart(text, context)
    default: return traits.contains(.equals) && openForm(text, context)
    }
    return true
  }

  private static func transcoded(_ text: Bytes) -> (format: String, text: Bytes)? {
    let unmarked = TextEncoding.honouringByteOrderMark(text)
    if unmarked != text { return (text[0] == 0xEF ? "utf-8" : "utf-16", unmarked) }
    return TextEncoding.isLatin1(text) ? ("latin-1", TextEncoding.utf8(fromLatin1: text)) : nil
  }

  private func openForm(_ text: Bytes, _ context: Context) -> Bool {
    // A password with `=` in it is a password, not a form.
    guard context.name?.candidates.isEmpty != false, text.count <= Self.wholeFileLimit,
      let (base, pairs) = FormData.parse(text)
    else { return false }
    let mark = hits.count
    inspect(.map(pairs), from: text, as: "form", context.named(nil))
    rereading(since: mark) {
      if !base.isEmpty { search(text: base, TextTraits(of: base), context.named(nil)) }
      // A key such as `AccountKey=…` spans a pair. Numbers need their name to be judged, and have had it.
      matchShapes(in: text, withNumbers: false, context.named(nil))
      // A writer that forgot to escape leaves `&` and `+` in a value.
      guard !canaries.canaries.isEmpty, text.find(byte: 0x25) != nil else { return }
      let decoded = Escapes.percentDecoded(text, plusIsSpace: false)
      rereading(since: mark) { report(canaries.matches(inBinary: decoded), in: decoded, context) }
    }
    return true
  }

  private func openMultipart(_ bytes: Bytes, _ context: Context) -> Bool {
    guard let parts = Multipart.parts(of: bytes) else { return false }
    inspect(.map(parts), from: bytes, as: "multipart", context.named(nil))
    return true
  }

  private func openPropertyList(_ bytes: Bytes, _ context: Context) -> Bool {
    let (value, damage) = PropertyList.salvage(bytes)
    if let damage { note(damage, in: context) }
    inspect(value, from: bytes, as: "plist", context)
    return damage == nil
  }

  /// Damage is a gap only in what certainly is that format and is still in use.
  func note(_ damage: FormatError, in context: Context) {
    if !context.isGuess, !context.isFragment { note(damage) }
  }

  /// Returns whether nothing is left to search but the canaries' own forms.
  private func openBinary(_ bytes: Bytes, _ context: Context) -> Bool {
    if let isComplete = openCompressed(bytes, context) { return isComplete }
    if openArchive(MemorySource(bytes), head: bytes, context) || openMultipart(bytes, context) { return true }
    if bytes.count >= 24, openStore(bytes, context) { return true }
    if let text = TextEncoding.utf8(ifUTF16: bytes) {
      unwrap("utf-16", size: bytes.count, context) { inspect(bytes: text, isText: true, $0) }
      return !TextTraits(of: text).contains(.control)
    }
    matchKey(inBinary: bytes, context)
    guard !Self.isMedia(bytes) else { return false }
    let mark = hits.count
    if !openFrames(bytes, context), !openRawDeflate(bytes, context), !openProtobuf(bytes, context) {
      for message in Protobuf.delimitedMessages(in: bytes) { openProtobuf(message, context) }
    }
    // A C string, or a file that was given its size in advance.
    guard bytes.last == 0, case let text = bytes.untilNul, text.count >= 4,
      bytes.slice(from: text.count).isAllZero,
      !TextTraits(of: text).contains(.control)
    else { return false }
    rereading(since: mark) { inspect(bytes: text, isText: false, context) }
    return true
  }

  /// gRPC puts a flag and a length before each message.
  private func openFrames(_ bytes: Bytes, _ context: Context) -> Bool {
    var reader = ByteReader(bytes)
    var messages: [Bytes] = []
    while !reader.isAtEnd {
      guard let flag = try? reader.byte(for: "flag"), flag & 0x7E == 0,
        let message = try? reader.take(reader.bigEndian(UInt32.self, for: "length"), for: "message"),
        !message.isEmpty
      else { return false }
      messages.append(message)
    }
    unwrap("grpc", size: bytes.count, context.guessed) {
      for message in messages { inspect(bytes: message, isText: false, $0) }
    }
    return true
  }

  /// Only a column's name makes it worth reading a table cell by cell.
  private func openTable(_ text: Bytes, _ context: Context) -> Bool {
    guard text.count <= Self.wholeFileLimit, let (header, separator) = CSV.header(of: text),
      header.lazy.map({ self.names.entry(for: $0).meaning }).contains(where: {
        $0.explainsNumbers || $0.candidates.contains { !$0.isStrict }
      })
    else { return false }
    let rows = CSV.rows(of: text, separator: separator).dropFirst()
    guard !rows.isEmpty, rows.allSatisfy({ $0.count == header.count }) else { return false }
    let table = Value.list(rows.map { .map(zip(header, $0).map { Value.Member($0, .text($1)) }) })
    inspect(table, from: text, as: "csv", context.named(nil))
    return true
  }

  @discardableResult
  private func openProtobuf(_ bytes: Bytes, _ context: Context) -> Bool {
    // Noise parses as nested messages all too well, so this guess gives way before the limit.
    guard context.depth < Limits.wrappings - 4, let fields = Protobuf.fields(of: bytes) else { return false }
    unwrap("protobuf", size: bytes.count, context.guessed) { inner in
      // A map's entry is a message with the key in field 1 and the value in field 2.
      let key =
        fields.count == 2 && fields[0].number == 1 && fields[0].value.isName ? fields[0].value.bytes : nil
      for (index, field) in fields.enumerated() {
        // Small numbers and scraps are as likely to be noise as a short canary.
        guard field.value.int.map({ $0 >= 100_000 }) ?? (field.value.bytes?.count ?? 0 >= 4) else { continue }
        let name =
          index == 1 && key.map { TextTraits(of: $0).isDisjoint(with: [.control, .nonASCII]) } == true
          ? key : nil
        within(.name("#\(field.number)")) {
          let meaning = name.map { names.entry(for: $0).meaning }
          inspect(
            field.value, namedBySibling: meaning?.candidates.isEmpty == false ? name : nil,
            inner.named(fields.count == 1 ? inner.name : nil))
        }
      }
    }
    return true
  }

  /// Pictures, sound and video hold no encoded values of their own, though their metadata is searched.
  static func isMedia(_ bytes: Bytes) -> Bool {
    bytes.starts(with: [0xFF, 0xD8, 0xFF]) || bytes.has("PNG\r\n", at: 1) || bytes.has("ftyp", at: 4)
      || bytes.hasPrefix("RIFF") || bytes.hasPrefix("GIF8") || bytes.has("KTX ", at: 1)
      || bytes.hasPrefix("AAPL")
  }
}
