import ResidueEssentials
import ResidueFormats
import ResidueModel

/// One way in which a canary may be stored.
struct CanaryForm {
  let canary: Int
  let bytes: Bytes
  /// What to add to the trail when it is found in this form.
  let trail: [String]
  /// A short value turns up by chance, so it counts only as a whole word of text.
  let isShort: Bool
  /// For a fragment of base64: the value, and how many bytes of its first group belong to what precedes it.
  var encoded: (plain: Bytes, lead: Int)?

  /// A fragment leaves out the bits that its ends share with their neighbours, which is all that tells
  /// `secret-1` from `secret-2`. Decoding it with one more character at each end settles it.
  func isConfirmed(at range: Range<Int>, in text: Bytes) -> Bool {
    guard let (plain, lead) = encoded else { return true }
    let start = range.lowerBound - min(lead, 1)
    guard start >= 0 else { return false }
    let padding = Bytes(repeatElement(0x41, count: lead))
    return Base64.decode(Bytes(joining: [padding, text.slice(from: start).slice(upTo: range.count + 2)])).has(
      plain, at: lead)
  }

  /// Forms that decoding cannot be relied on to undo: a fragment of base64, a hash, text in binary data.
  static func all(of value: String, meaning: CanaryMeaning, canary: Int) -> [CanaryForm] {
    var forms: [CanaryForm] = []
    var seen: Set<Bytes> = []
    var spelled: Set<Bytes> = []
    for plain in Spelling.all(of: Bytes(utf8: value)) where !plain.isEmpty && spelled.insert(plain).inserted {
      let spelling = plain.string
      let isShort = spelling.count < 8
      func add(_ bytes: Bytes, _ trail: String..., isShort: Bool = isShort, lead: Int? = nil) {
        guard seen.insert(bytes).inserted else { return }
        forms.append(
          CanaryForm(
            canary: canary, bytes: bytes, trail: trail, isShort: isShort, encoded: lead.map { (plain, $0) }))
      }
      add(plain)
      add(Bytes(plain.map { $0 == 0x20 ? 0x2B : $0 }), "form")
      // The hex of a short number is just another number.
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
      // Four characters of a large script are as telling as eight bytes.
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
    forms += printed(value, meaning: meaning).map {
      CanaryForm(canary: canary, bytes: Bytes(utf8: $0.text), trail: [$0.form], isShort: true)
    }
    for plain in meaning.normalised(value).map(Bytes.init(utf8:)) where spelled.insert(plain).inserted {
      for function in [HashFunction.md5, .sha1, .sha256] {
        let (hash, trail) = (function.hash(plain), [function.rawValue, "normalised"])
        forms.append(CanaryForm(canary: canary, bytes: hash, trail: trail, isShort: false))
        forms.append(
          CanaryForm(canary: canary, bytes: Bytes(utf8: hash.hex), trail: ["hex"] + trail, isShort: false))
      }
    }
    return forms
  }

  /// As Foundation prints a date, and Swift an array of digits.
  private static func printed(_ value: String, meaning: CanaryMeaning) -> [(text: String, form: String)] {
    if case .date(let days) = meaning { return days.flatMap(\.shortSpellings).map { ($0, "date") } }
    guard let digits = Spelling.digits(of: value), digits.count <= 8 else { return [] }
    return ["", "\""].map { quote in
      ("[" + digits.map { "\(quote)\($0)\(quote)" }.joined(separator: ", ") + "]", "pieces")
    }
  }

  /// A hash of a secret is no copy of it. The walk decodes most encodings, so among many secrets the plain form must do.
  static func copies(of secret: Bytes, canary: Int, isOneOfMany: Bool) -> [CanaryForm] {
    guard !isOneOfMany else { return [CanaryForm(canary: canary, bytes: secret, trail: [], isShort: false)] }
    let wide = Bytes(secret.flatMap { [$0, 0] }.dropLast())
    let whole: [(Bytes, [String])] = [(secret, []), (Bytes(utf8: secret.hex), ["hex"]), (wide, ["utf-16"])]
    return whole.map { CanaryForm(canary: canary, bytes: $0, trail: $1, isShort: false) }
      + base64Fragments(of: secret).enumerated().map { lead, fragment in
        CanaryForm(
          canary: canary, bytes: fragment, trail: ["base64"], isShort: false, encoded: (secret, lead))
      }
  }

  /// Writes each byte above ASCII as `escape` makes of its two hex digits.
  private static func escaped(_ bytes: Bytes, _ escape: (String) -> String) -> Bytes {
    Bytes(bytes.flatMap { $0 < 0x80 ? [$0] : Array(escape(Bytes([$0]).hex).utf8) })
  }

  private static func base64(_ bytes: Bytes) -> Bytes { Bytes(Data(bytes).base64EncodedData()) }

  /// For each of the three alignments, the characters that do not depend on the neighbouring bytes.
  private static func base64Fragments(of plain: Bytes) -> [Bytes] {
    (0..<3).map { lead in
      base64(Bytes(repeatElement(0, count: lead) + Array(plain)))
        .slice((lead * 8 + 5) / 6..<(lead + plain.count) * 8 / 6)
    }
  }
}
