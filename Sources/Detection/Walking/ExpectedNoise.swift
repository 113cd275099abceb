import ResidueFormats
import ResidueModel

/// Recognises data that naturally looks random: media, fonts, certificates, keys and tokens. The walker does
/// not count such data as unreadable content that might hide something.
enum ExpectedNoise {
  static let longestToken: Int = 8192

  /// The signatures of fonts, MPEG audio without an ID3 tag, asset catalogs, icons, textures, JPEG 2000, JPEG
  /// XL and executables.
  private static let signatures: [Bytes] =
    [
      "wOFF", "wOF2", "OTTO", "ttcf", "BOMStore", "icns", "\0\0\0\u{C}j", "\0\0\0\u{C}JXL",
      "\0asm",
    ]
    + [
      [0xFF, 0xFB], [0xFF, 0xF3], [0xFF, 0xF1], [0xFF, 0xF9], [0x13, 0xAB, 0xA1, 0x5C],
      [0xCF, 0xFA, 0xED, 0xFE],
    ]
    .map { (signature: [UInt8]) in Bytes(signature) }
  private static let mediaSignatures: [Bytes] = [
    "JFIF\0", "Exif\0", "PNG\r\n", "GIF89a", "WEBPVP8", "WAVEfmt", "ftyp", "OggS\0", "caff\0", "wOFF", "wOF2",
  ]
  /// Bytes that appear near a key or certificate: the DER object id prefixes for RSA, PKCS and elliptic
  /// curves, SSH's key type, and the RSA exponent 65537.
  private static let keySignatures: [Bytes] = [
    Bytes([0x2A, 0x86, 0x48, 0x86, 0xF7]), Bytes([0x2A, 0x86, 0x48, 0xCE]), "ssh-rsa",
    Bytes([0x02, 0x03, 0x01, 0x00, 0x01]),
  ]
  /// The object id of signed data in PKCS #7, as in an App Store receipt or a provisioning profile.
  private static let signedData: Bytes = .init([0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D, 1, 7, 2])
  private static let tokenWords: [Bytes] = [
    "token", "bearer", "authorization", "cookie", "jwt", "assertion", "attestation", "signature",
    "certificate",
    "publickey", "privatekey", "pubkey", "keyblock",
  ]
  /// Parts of the paths of web caches and compiled Metal shaders, for files there that no carver claims.
  private static let caches: [Bytes] = [
    "fsCachedData/", "/NetworkCache/", "/CacheStorage/", "/ServiceWorkers/", "/com.apple.metal",
  ]

  /// Returns whether `head` starts a format in which random-looking bytes are normal, such as a picture, a
  /// font or an executable.
  static func isKnownFormat(_ head: Bytes) -> Bool {
    if FileType.isMedia(head) || FileType.isPicture(head) || FileType.isRecording(head) { return true }
    if head.slice(upTo: 16).find(signedData) != nil { return true }
    // Many other formats start with the same bytes as TrueType, so a `cmap` table is required too.
    if head.hasPrefix("\0\u{1}\0\0") { return head.slice(upTo: 512).find("cmap") != nil }
    // One ciphertext in 16,000 starts with the two bytes of an MPEG frame by chance, so that signature is not
    // believed if the data looks encrypted.
    return signatures.contains(where: head.hasPrefix)
      && !(head[0] == 0xFF && Entropy.looksEncrypted(head.slice(upTo: 64 << 10)))
  }

  static func isMedia(before run: Range<Int>, in bytes: Bytes) -> Bool {
    let lead = bytes.slice(upTo: run.lowerBound + 128).slice(from: run.lowerBound - 2048)
    return mediaSignatures.contains { lead.find($0) != nil }
  }

  static func isCertificateOrKey(around run: Range<Int>, in bytes: Bytes) -> Bool {
    let around = bytes.slice(upTo: run.upperBound + 256).slice(from: run.lowerBound - 1024)
    return run.count <= longestToken && keySignatures.contains { around.find($0) != nil }
  }

  static func isCache(_ path: Bytes) -> Bool { caches.contains { path.find($0) != nil } }

  /// Returns whether a value is a token, going by the names of the keys that hold it or by `lead`, the text
  /// just before it. `lead` may be `Authorization: Bearer `, or a JWT up to one of its dots.
  static func isToken(named names: [Bytes], after lead: Bytes) -> Bool {
    if lead.hasSuffix("."), lead.slice(from: lead.count - 2048).find("eyJ") != nil { return true }
    func letters(of text: Bytes) -> Bytes { Bytes(text.filter(\.isLetter).map(\.lowered)) }
    let names = names.map(letters)
    let lastWords = letters(of: lead.slice(from: lead.count - 40))
    return tokenWords.contains { word in lastWords.hasSuffix(word) || names.contains { $0.find(word) != nil }
    }
  }
}
