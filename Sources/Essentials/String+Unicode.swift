internal import CUTF8Proc

extension String {
  /// Normalisation form C, in which most text is typed.
  package var composed: String { normalized(UTF8PROC_COMPOSE) }

  /// Normalisation form D, in which Apple's file systems keep names.
  package var decomposed: String { normalized(UTF8PROC_DECOMPOSE) }

  /// Without the accents of Latin, Greek and Cyrillic letters. In other scripts a mark makes another letter.
  package var withoutDiacritics: String {
    let firstOtherScript: Unicode.Scalar = "\u{530}"
    return reduce(into: "") { plain, character in
      let scalars = String(character).decomposed.unicodeScalars
      guard let base = scalars.first, base < firstOtherScript else { return plain.append(character) }
      plain.unicodeScalars.append(base)
      plain.unicodeScalars += scalars.dropFirst().filter { !$0.properties.isGraphemeExtend }
    }
  }

  private func normalized(_ form: utf8proc_option_t) -> String {
    guard utf8.contains(where: { $0 >= 0x80 }) else { return self }
    var mapped: UnsafeMutablePointer<UInt8>?
    defer { free(mapped) }
    let options = utf8proc_option_t(form.rawValue | UTF8PROC_STABLE.rawValue)
    let count = utf8proc_map(Array(utf8), utf8.count, &mapped, options)
    // A string is valid UTF-8, so only a lack of memory fails.
    return count < 0
      ? self : String(decoding: UnsafeBufferPointer(start: mapped, count: count), as: UTF8.self)
  }
}
