import ResidueEssentials
import ResidueFormats

/// How likely a stored value is to be a key or a passphrase. The likeliest comes first.
enum KeyLikelihood: Comparable {
  case namedForDatabase, namedAsSecret, random, secretText, oneWord, unlikely

  static let lengths: ClosedRange<Int> = 4...256

  /// `name` is its key's or its small file's, and nil for a string in code.
  init(of value: Bytes, named name: String?) {
    // The walk searches names too.
    if let name, value != Bytes(utf8: name), case let words = Lexicon.split(name), words.has(.keyMaterial) {
      self = words.has(.database) ? .namedForDatabase : .namedAsSecret
    } else if !value.isTextKey {
      self = [16, 24, 32, 48, 64].contains(value.count) ? .random : .unlikely
    } else if value.count < 6 || value.hasSuffix(":") || value[0].is("_") || value[0].is("/")
      || value.find("://") != nil || value.holds("%") && value.holds(" ")
    {
      self = .unlikely
    } else if !value.holds(" "), value.count >= 12,
      value.contains(where: { $0.isDigit || "!@#$^&*".utf8.contains($0) }), value.isRandomText
    {
      self = .random
    } else if value.count <= 48,
      Lexicon.split(value).has(.secretText)
        || !value.holds(" ") && value.contains(where: { $0.isDigit || "!@#$".utf8.contains($0) })
    {
      self = .secretText
    } else {
      self = value.holds(" ") || value.holds(".") ? .unlikely : .oneWord
    }
  }
}

/// The keys that an app may make of one value.
enum KeyCandidates {
  /// Data up to this size is tried at every offset as a Realm's key.
  private static let slidingLimit: Int = 16 << 10

  /// From the documentation of react-native-mmkv, redux-persist-transform-encrypt, CryptoJS, RNCryptor, CryptoSwift and
  /// Dart's encrypt.
  static let examples: [Bytes] = [
    "hunter2", "my-super-secret-key", "secret key 123", "Secret Passphrase", "Secret password",
    "keykeykeykeykeyk", "passwordpassword",
    "my 32 length key................", "my32lengthsupersecretnooneknows1",
  ]

  /// One repeated byte, and counting bytes or characters, in each size.
  static let trivial: [(key: Bytes, description: String)] = [16, 24, 32].flatMap { size in
    let runs: [Bytes] = [
      "0123456789", "1234567890", "0123456789abcdef", "0123456789ABCDEF", "abcdefghijklmnopqrstuvwxyz123456",
      Bytes(0..<32), Bytes(1...32),
    ]
    return (0...UInt8.max).map { (Bytes(repeatElement($0, count: size)), "one repeated byte") }
      + runs.map { run in (Bytes((0..<size).map { run[$0 % run.count] }), "counting bytes") }
  }

  /// As it is, cut or padded with zeros, in hex, or as its SHA-256. The walk has undone base64.
  static func forAES(from value: Bytes, _ visit: (Bytes) -> Void) {
    guard value.isTextKey else {
      // SQLCipher's raw key may have its salt after it.
      if [16, 24, 32, 48].contains(value.count) { visit(value.slice(upTo: 32)) }
      return
    }
    for size in [16, 32] + (value.count == 24 ? [24] : []) {
      visit(
        value.count >= size
          ? value.slice(upTo: size) : Bytes(joining: [value, zeros.slice(upTo: size - value.count)]))
    }
    visit(HashFunction.sha256.hash(value))
    if value.hasPrefix("x'"), let raw = Hex.decode(value.slice(from: 2).slice(upTo: 64)) { visit(raw) }
    if value.count == 32 || value.count == 64, let raw = Hex.decode(value) { visit(raw) }
    if value.count == 24 || value.count == 44, value.hasSuffix("="), case let raw = Base64.decode(value),
      raw.count.isMultiple(of: 16)
    {
      visit(raw)
    }
  }

  private static let zeros: Bytes = .init(repeatElement(0, count: 64))

  /// Random bytes are often written out before they are used as a passphrase.
  static func spellings(ofSecret secret: Bytes) -> [Bytes] {
    secret.textOrHex == secret.string
      ? [secret] : [secret, Bytes(Data(secret).base64EncodedData()), Bytes(utf8: secret.hex)]
  }

  /// The texts between quotes or NULs in a script or an executable.
  static func literals(in code: Bytes, _ visit: (Bytes) -> Void) {
    code.withBuffer { buffer in
      var start = 0
      for index in 0...buffer.count {
        let byte = index < buffer.count ? buffer[index] : 0
        guard byte &- 0x20 >= 0x5F || byte == 0x22 || byte == 0x27 || byte == 0x60 else { continue }
        // Swift's symbols are most of an executable's strings.
        if (6...128).contains(index - start), !code.has("_$", at: start), !code.has("$s", at: start) {
          visit(code.slice(start..<index))
        }
        start = index + 1
      }
    }
  }

  /// Hermes stores its strings end to end, so a key has its neighbours run into it.
  static func windows(inHermes code: Bytes, _ visit: (Bytes) -> Void) {
    for run in code.split(whereSeparator: { $0 &- 0x21 >= 0x5E }) where run.count >= 32 {
      for size in [16, 32] {
        for start in run.indices.dropLast(size - 1) { visit(code.slice(start..<start + size)) }
      }
    }
  }

  static func forRealm(from bytes: Bytes, isThorough: Bool, _ visit: (Bytes) -> Void) {
    let size = RealmCipher.keySize
    let isText = PlainText.isText(bytes.slice(upTo: 512)) && bytes.contains(where: \.isSpace)
    if bytes.count == size || bytes.count > size && !isText && bytes.count <= slidingLimit && isThorough {
      for start in 0...bytes.count - size { visit(bytes.slice(start..<start + size)) }
    } else if bytes.slice(upTo: 512).find(byte: 0) == nil {
      for word in bytes.split(whereSeparator: { $0.isSpace || "\"'`=:,<>".utf8.contains($0) })
      where word.count == size { visit(bytes.slice(word.indices)) }
    }
    // Hex and base64 that other strings run into.
    for run in bytes.split(whereSeparator: { !$0.isHexDigit }) where (size * 2...size * 3).contains(run.count)
    {
      for start in run.startIndex...run.endIndex - size * 2 {
        Hex.decode(bytes.slice(start..<start + size * 2)).map(visit)
      }
    }
    for padding in sequence(first: 84, next: { bytes.find("==", from: $0 + 2) }).dropFirst() {
      visit(Base64.decode(bytes.slice(padding - 86..<padding)))
    }
    if (size * 2 - 1...size * 6).contains(bytes.count) {
      visit(
        Bytes(
          bytes.split { !$0.isDigit && !$0.is("-") }.compactMap { Int(Bytes($0).string) }.map {
            UInt8(truncatingIfNeeded: $0)
          }))
    }
    // A short text that the app stretches.
    for part in bytes.split(whereSeparator: { $0 == 0 })
    where (4..<size).contains(part.count) && part.allSatisfy({ $0 &- 0x20 < 0x5F }) {
      let text = Bytes(part)
      for filler in ["\0", " ", "0", text] as [Bytes] {
        visit(Bytes(joining: [text] + Array(repeating: filler, count: size / filler.count)).slice(upTo: size))
      }
    }
  }
}

extension Bytes {
  /// A secret as a report reveals it.
  var textOrHex: String {
    Bytes(utf8: string) == self && allSatisfy { $0 >= 0x20 || $0.isSpace } ? string : hex
  }
}
