import ResidueEssentials
import ResidueFormats
import ResidueModel

/// One byte sequence that a canary may be stored as, such as its hex, its UTF-16 or its SHA-256.
///
/// The canary `Fake-Horse7` has the form `46616b652d486f72736537`, whose encodings are `["hex"]`.
struct CanaryForm {
  /// The value's index in ``Detector/known``.
  let canary: Int
  let bytes: Bytes
  /// The encodings to report when the canary is found in this form. Empty for plain text.
  let encodings: [String]
  /// Whether the form is short enough to appear by chance, and so counts only as a whole word.
  let isShort: Bool
  /// For a base64 form that may be part of longer base64, the plain value and its alignment. `lead` is the
  /// number of other bytes (0 to 2) before the value in its first three-byte block. Nil for any other form.
  var base64Origin: (plain: Bytes, lead: Int)?

  /// Returns whether the form at `range` really encodes the canary. Always true without ``base64Origin``.
  ///
  /// A base64 form omits the characters at its ends that also hold bits of neighbouring bytes, and those may
  /// be all that tells `secret-1` from `secret-2`. So it is decoded with one more character at each end.
  func isConfirmed(at range: Range<Int>, in text: Bytes) -> Bool {
    guard let (plain, lead) = base64Origin else { return true }
    let start = range.lowerBound - min(lead, 1)
    guard start >= 0 else { return false }
    let padding = Bytes(repeatElement(0x41, count: lead))
    return Base64.decode(Bytes(joining: [padding, text.slice(from: start).slice(upTo: range.count + 2)])).has(
      plain, at: lead)
  }

  /// Returns the forms to search for in each spelling of a canary. They cover what the walker cannot always
  /// decode, such as a hash, a piece of longer base64, or UTF-16 in binary data.
  static func all(of value: String, meaning: CanaryMeaning, canary: Int) -> [CanaryForm] {
    var forms: [CanaryForm] = []
    var seen: Set<Bytes> = []
    var spelled: Set<Bytes> = []
    for plain in ValueSpelling.all(of: Bytes(utf8: value))
    where !plain.isEmpty && spelled.insert(plain).inserted {
      let spelling = plain.string
      let isShort = spelling.count < 8
      func add(_ bytes: Bytes, _ encodings: String..., isShort: Bool = isShort, lead: Int? = nil) {
        guard seen.insert(bytes).inserted else { return }
        forms.append(
          CanaryForm(
            canary: canary, bytes: bytes, encodings: encodings, isShort: isShort,
            base64Origin: lead.map { (plain, $0) }))
      }
      add(plain)
      add(Bytes(plain.map { $0 == 0x20 ? 0x2B : $0 }), "form")
      // The hex of fewer than four bytes would match unrelated numbers.
      if !isShort || plain.count >= 4 { add(Bytes(utf8: plain.hex), "hex") }
      for function in HashFunction.allCases {
        let hash = function.hash(plain)
        add(hash, function.rawValue, isShort: false)
        add(Bytes(utf8: hash.hex), "hex", function.rawValue, isShort: false)
      }
      if plain.count > spelling.utf16.count {
        add(escaped(plain) { "=" + $0.uppercased() }, "quoted-printable")
        if spelling.utf16.allSatisfy({ $0 < 256 }) {
          add(escaped(Bytes(spelling.utf16.map { UInt8($0) })) { "\\'" + $0 }, "rtf")
        }
      }
      // Four Chinese, Japanese or Korean characters are as distinctive as eight Latin ones.
      if !isShort || spelling.utf16.count(where: { $0 >= 0x2E80 }) >= 4 {
        add(Bytes(spelling.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }), "utf-16", isShort: false)
        add(Bytes(spelling.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] }), "utf-16", isShort: false)
      }
      guard !isShort else {
        if plain.count >= 4 { add(Bytes(base64(plain).prefix { !$0.is("=") }), "base64") }
        continue
      }
      for (lead, fragment) in base64Fragments(of: plain).enumerated() {
        add(fragment, "base64", lead: lead)
        add(Bytes(fragment.map { $0.is("+") ? 0x2D : $0.is("/") ? 0x5F : $0 }), "base64url", lead: lead)
      }
      if spelling.utf16.allSatisfy({ $0 < 256 }) { add(Bytes(spelling.utf16.map { UInt8($0) }), "latin-1") }
    }
    forms += printedForms(value, meaning: meaning).map {
      CanaryForm(canary: canary, bytes: Bytes(utf8: $0.text), encodings: [$0.form], isShort: true)
    }
    for plain in meaning.normalised(value).map(Bytes.init(utf8:)) where spelled.insert(plain).inserted {
      for function in [HashFunction.md5, .sha1, .sha256] {
        let hash = function.hash(plain)
        let encodings = [function.rawValue, "normalised"]
        forms.append(CanaryForm(canary: canary, bytes: hash, encodings: encodings, isShort: false))
        forms.append(
          CanaryForm(
            canary: canary, bytes: Bytes(utf8: hash.hex), encodings: ["hex"] + encodings, isShort: false)
        )
      }
    }
    return forms
  }

  /// Returns a date in `DateFormatter`'s short styles, or a PIN as Swift prints an array: `[4, 8, 2, 9]`.
  private static func printedForms(_ value: String, meaning: CanaryMeaning) -> [(text: String, form: String)]
  {
    if case .date(let days) = meaning { return days.flatMap(\.shortSpellings).map { ($0, "date") } }
    guard let digits = ValueSpelling.digits(of: value), digits.count <= 8 else { return [] }
    return ["", "\""].map { quote in
      ("[" + digits.map { "\(quote)\($0)\(quote)" }.joined(separator: ", ") + "]", "pieces")
    }
  }

  /// Returns the forms of a Keychain secret or a value from reference evidence. Hashes are left out, because
  /// storing a hash does not copy the secret.
  ///
  /// With `isPlainOnly`, only the plain bytes are returned. That keeps the search small when there are many
  /// secrets, and the walker decodes most encodings anyway.
  static func all(ofSecret secret: Bytes, canary: Int, isPlainOnly: Bool) -> [CanaryForm] {
    guard !isPlainOnly else {
      return [CanaryForm(canary: canary, bytes: secret, encodings: [], isShort: false)]
    }
    let wide = Bytes(secret.flatMap { [$0, 0] }.dropLast())
    let whole: [(Bytes, [String])] = [(secret, []), (Bytes(utf8: secret.hex), ["hex"]), (wide, ["utf-16"])]
    return whole.map { CanaryForm(canary: canary, bytes: $0, encodings: $1, isShort: false) }
      + base64Fragments(of: secret).enumerated().map { lead, fragment in
        CanaryForm(
          canary: canary, bytes: fragment, encodings: ["base64"], isShort: false, base64Origin: (secret, lead)
        )
      }
  }

  /// Replaces each non-ASCII byte with the result of calling `escape` on its two hex digits.
  private static func escaped(_ bytes: Bytes, _ escape: (String) -> String) -> Bytes {
    Bytes(bytes.flatMap { $0 < 0x80 ? [$0] : Array(escape(Bytes([$0]).hex).utf8) })
  }

  private static func base64(_ bytes: Bytes) -> Bytes { Bytes(Data(bytes).base64EncodedData()) }

  /// Returns, for each of base64's three alignments, the characters that encode only bytes of `plain`.
  private static func base64Fragments(of plain: Bytes) -> [Bytes] {
    (0..<3).map { lead in
      base64(Bytes(repeatElement(0, count: lead) + Array(plain)))
        .slice((lead * 8 + 5) / 6..<(lead + plain.count) * 8 / 6)
    }
  }
}
