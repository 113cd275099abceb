internal import CUTF8Proc

extension String {
  /// The string in Unicode normalisation form C (NFC), which is how most text is typed.
  package var composed: String { normalized(UTF8PROC_COMPOSE) }

  /// The string in Unicode normalisation form D (NFD), which is how Apple's file systems store names.
  package var decomposed: String { normalized(UTF8PROC_DECOMPOSE) }

  /// The string without accents on Latin, Greek and Cyrillic letters, so that `José` becomes `Jose`. Other
  /// scripts are unchanged, because their marks make different letters.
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
    // A `String` is always valid UTF-8, so utf8proc can fail only by running out of memory.
    return count < 0
      ? self : String(decoding: UnsafeBufferPointer(start: mapped, count: count), as: UTF8.self)
  }
}
