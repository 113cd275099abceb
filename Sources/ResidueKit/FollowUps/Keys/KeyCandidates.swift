import ResidueEssentials
import ResidueFormats

/// Derives the keys that an app might make from a stored value, and lists well-known weak keys.
enum KeyCandidates {
  /// The largest data in which every offset is tried as the start of a Realm key.
  private static let slidingLimit: Int = 16 << 10

  /// The example keys in the documentation of react-native-mmkv, redux-persist-transform-encrypt, CryptoJS,
  /// RNCryptor, CryptoSwift and Dart's encrypt.
  static let examples: [Bytes] = [
    "hunter2", "my-super-secret-key", "secret key 123", "Secret Passphrase", "Secret password",
    "keykeykeykeykeyk", "passwordpassword",
    "my 32 length key................", "my32lengthsupersecretnooneknows1",
  ]

  /// Trivial AES keys of each size: one repeated byte, or a counting sequence such as `0123456789`.
  static let trivial: [(key: Bytes, description: String)] = [16, 24, 32].flatMap { size in
    let runs: [Bytes] = [
      "0123456789", "1234567890", "0123456789abcdef", "0123456789ABCDEF", "abcdefghijklmnopqrstuvwxyz123456",
      Bytes(0..<32), Bytes(1...32),
    ]
    return (0...UInt8.max).map { (Bytes(repeatElement($0, count: size)), "one repeated byte") }
      + runs.map { run in (Bytes((0..<size).map { run[$0 % run.count] }), "counting bytes") }
  }

  /// Calls `visit` with each AES key that an app could make from `value`. Binary data is used as it is. Text
  /// is cut or zero-padded to a key size, hashed with SHA-256, and decoded as hex or base64.
  static func forAES(from value: Bytes, _ visit: (Bytes) -> Void) {
    guard value.isPrintableUTF8 else {
      // A 48-byte value may be a raw SQLCipher key followed by its salt.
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

  /// Returns a secret and, if it is binary, its base64 and hex forms. Apps often encode random bytes as text
  /// to use them as a passphrase.
  static func spellings(ofSecret secret: Bytes) -> [Bytes] {
    secret.textOrHex == secret.string
      ? [secret] : [secret, Bytes(Data(secret).base64EncodedData()), Bytes(utf8: secret.hex)]
  }

  /// Calls `visit` with each run of printable ASCII, between quotes or binary bytes, in a script or an
  /// executable.
  static func literals(in code: Bytes, _ visit: (Bytes) -> Void) {
    code.withBuffer { buffer in
      var start = 0
      for index in 0...buffer.count {
        let byte = index < buffer.count ? buffer[index] : 0
        guard byte &- 0x20 >= 0x5F || byte == 0x22 || byte == 0x27 || byte == 0x60 else { continue }
        // Skip mangled Swift symbols, which make up most of an executable's strings.
        if (6...128).contains(index - start), !code.has("_$", at: start), !code.has("$s", at: start) {
          visit(code.slice(start..<index))
        }
        start = index + 1
      }
    }
  }

  /// Calls `visit` with every 16-byte and 32-byte window of the text in Hermes bytecode. Hermes stores its
  /// strings without separators, so a key's boundaries are unknown.
  static func windows(inHermes code: Bytes, _ visit: (Bytes) -> Void) {
    for run in code.split(whereSeparator: { $0 &- 0x21 >= 0x5E }) where run.count >= 32 {
      for size in [16, 32] {
        for start in run.indices.dropLast(size - 1) { visit(code.slice(start..<start + size)) }
      }
    }
  }

  /// Calls `visit` with each Realm key that `bytes` could contain: raw, hex, base64, a list of numbers, or
  /// padded text. `isThorough` also tries every offset of binary data.
  static func forRealm(from bytes: Bytes, isThorough: Bool, _ visit: (Bytes) -> Void) {
    let size = RealmCipher.keySize
    let isText = PlainText.isText(bytes.slice(upTo: 512)) && bytes.contains(where: \.isSpace)
    if bytes.count == size || bytes.count > size && !isText && bytes.count <= slidingLimit && isThorough {
      for start in 0...bytes.count - size { visit(bytes.slice(start..<start + size)) }
    } else if bytes.slice(upTo: 512).find(byte: 0) == nil {
      for word in bytes.split(whereSeparator: { $0.isSpace || "\"'`=:,<>".utf8.contains($0) })
      where word.count == size { visit(bytes.slice(word.indices)) }
    }
    // A key in hex or base64 may be joined to other text. Try each offset in a run of hex digits, and the 86
    // characters before each `==`.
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
    // An app may pad or repeat a short text to make 64 bytes.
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
  /// The bytes as text if they are printable UTF-8, and otherwise in hex. A report reveals secrets in this
  /// form.
  var textOrHex: String {
    Bytes(utf8: string) == self && allSatisfy { $0 >= 0x20 || $0.isSpace } ? string : hex
  }
}
