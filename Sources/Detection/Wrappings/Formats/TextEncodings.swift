import ResidueFormats
import ResidueModel

/// Text with a byte order mark, or in Latin-1.
struct OtherTextEncoding: Wrapping {
  let recognitions: [Recognition] = [.document(holding: .nonASCII)]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    let text = input.bytes
    // A PDF's second line has non-ASCII bytes to mark the file as binary. They are not Latin-1 text.
    guard !text.hasPrefix(PDF.signature) else { return nil }
    let unmarked = TextEncoding.honouringByteOrderMark(text)
    if unmarked != text {
      let format: LayerFormat = text.hasPrefix("\u{FEFF}") ? LayerFormat("utf-8") : .utf16
      visit(Layer(format, .document(.text(unmarked)), cost: text.count))
    } else if TextEncoding.isLatin1(text) {
      visit(
        Layer(LayerFormat("latin-1"), .document(.text(TextEncoding.utf8(fromLatin1: text))), cost: text.count)
      )
    } else {
      return nil
    }
    return .whole
  }
}

struct UTF16Text: Wrapping {
  let recognitions: [Recognition] = [.guess]

  /// Returns true for a large JSON, XML or CSV document in UTF-16, which must be loaded and converted because
  /// the parsers accept only UTF-8. Plain UTF-16 text can be searched in pieces instead.
  func isCertain(of head: Bytes) -> Bool {
    guard head.count == Claim.headSize, let text = TextEncoding.utf8(ifUTF16: head)?.trimmed else {
      return false
    }
    return JSONStream.startsWithKeyedValue(text) || text.hasPrefix("<?xml") || CSV(head: text) != nil
  }

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard let text = TextEncoding.utf8(ifUTF16: input.bytes) else { return nil }
    visit(Layer(.utf16, .value(.text(text)), cost: input.bytes.count))
    return TextTraits(of: text).contains(.control) ? .inPart : .whole
  }
}

/// Text followed by NUL bytes, such as a C string or the content of a preallocated file.
struct PaddedText: Wrapping {
  let recognitions: [Recognition] = [.guess]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard input.bytes.suffix(3).contains(0) else { return nil }
    let text = input.bytes.untilNul
    guard text.count >= 4, input.bytes.slice(from: text.count).trimmed.isAllZero,
      !TextTraits(of: text).contains(.control)
    else { return nil }
    visit(Layer(nil, .value(.data(text))))
    return .whole
  }
}
