import ResidueModel

/// Decrypts Keychain items whose keys are in the evidence, as in an encrypted backup or a Simulator. It never
/// guesses keys.
struct KeychainCipher {
  /// The result of trying to decrypt an item.
  enum Contents {
    case attributes([Value.Member])
    /// Only the device has the item's key. The accessibility class, if known, comes from the unencrypted
    /// header.
    case sealed(KeychainItem.Accessibility?)
  }

  static let undecryptable: FormatError = .because("a Keychain item does not decrypt with its own key")
  private static let part: StaticString = "Keychain item"
  /// The IV that all version 3 items in a Keychain database share.
  private static let fixedIV: Bytes = .init([
    0x1E, 0xA0, 0x5C, 0xA9, 0x98, 0x2E, 0x87, 0xDC, 0xF1, 0x45, 0xE8, 0x24,
  ])

  /// The class keys of an encrypted backup, or nil for other evidence.
  var classKeys: Keybag.ClassKeys?
  /// The wrapped keys that protect item attributes, by protection class, from the database's `metadatakeys`
  /// table.
  var metadataKeys: [Int: Bytes] = [:]

  func decryptItem(_ data: Bytes) throws(FormatError) -> Contents {
    let version = try data.littleEndian(UInt32.self, at: 0, for: Self.part)
    switch version & ~(1 << 31) {
    case 3: return try open(version3: data, hasIV: version >> 31 == 1)
    // Versions 0 to 2 predate iOS 8, and are not supported. Versions 4 to 6 use access control, so only the
    // device can decrypt them.
    case 0...2, 4...6: return .sealed(nil)
    case 7, 8: return try open(version7: data.slice(from: 4))
    case let other: throw .because("a Keychain item has the unknown version", Int(other))
    }
  }

  /// Decrypts an `_SFAuthenticatedCiphertext` object stored as a keyed archive.
  static func decrypt(archive: Bytes?, key: Bytes?) throws(FormatError) -> Bytes {
    let parts = KeyedArchive.resolve(try PropertyList.parse(archive ?? Bytes()))
    guard let key, let text = parts?["SFCiphertext"]?.bytes, let tag = parts?["SFAuthenticationCode"]?.bytes,
      let iv = parts?["SFInitializationVector"]?.bytes,
      let plain = AES.decryptAuthenticated(text, tag: tag, key: key, iv: iv)
    else { throw undecryptable }
    return plain
  }

  static func attributes(in plain: Bytes) throws(FormatError) -> [Value.Member] {
    guard let members = try DER.value(of: plain).members else {
      throw .invalid("Keychain attributes", offset: 0)
    }
    return members
  }

  private func open(version3 data: Bytes, hasIV: Bool) throws(FormatError) -> Contents {
    let keyClass = Int(try data.littleEndian(UInt32.self, at: 4, for: Self.part) & 31)
    guard try data.littleEndian(UInt32.self, at: 8, for: Self.part) == 40 else {
      throw .because("a Keychain item's key has an unexpected length")
    }
    let wrapped = try data.slice(at: 12, count: 40, for: Self.part)
    let text = try data.slice(at: 52, count: data.count - 68, for: Self.part)
    let tag = data.slice(from: data.count - 16)
    let classKey = classKeys?.keyForKeychain(ofClass: keyClass)
    guard
      let key = classKey.map({ AES.unwrap(wrapped, key: $0) ?? Bytes() }) ?? Self.key(paddedIn: wrapped)
    else { return .sealed(KeychainItem.Accessibility(rawValue: keyClass)) }
    let plain =
      hasIV
      ? AES.decryptAuthenticated(text, tag: tag, key: key, iv: Self.fixedIV, associated: data.slice(upTo: 12))
      : AES.decryptGCM(withoutIV: text, tag: tag, key: key)
    guard let plain else { throw Self.undecryptable }
    return .attributes(try Self.attributes(in: plain))
  }

  private func open(version7 message: Bytes) throws(FormatError) -> Contents {
    guard let secret = Protobuf.field(1, of: .data(message)),
      let metadata = Protobuf.field(2, of: .data(message)),
      let keyClass = Protobuf.field(3, of: .data(message))?.int.map({ $0 & 31 })
    else { throw .invalid(Self.part, offset: 4) }
    let secretKey = Protobuf.field(1, of: Protobuf.field(2, of: secret))?.bytes.flatMap(
      Self.key(paddedIn:))
    guard let classKey = metadataKeys[keyClass].flatMap(Self.key(paddedIn:)) else {
      guard secretKey == nil else {
        throw .because("the Keychain database is missing the key for protection class", keyClass)
      }
      return .sealed(KeychainItem.Accessibility(rawValue: keyClass))
    }
    let key = try Self.decrypt(archive: Protobuf.field(2, of: metadata)?.bytes, key: classKey)
    let attributes = try Self.attributes(
      in: Self.decrypt(archive: Protobuf.field(1, of: metadata)?.bytes, key: key))
    guard let secretKey else { return .attributes(attributes) }
    return .attributes(
      try attributes
        + Self.attributes(in: Self.decrypt(archive: Protobuf.field(1, of: secret)?.bytes, key: secretKey))
    )
  }

  /// Returns the first 32 bytes of a "wrapped" key that is really a plain key and 8 bytes of padding. A
  /// Simulator stores keys that way, since it has no key hardware. Returns nil for a key that is really
  /// wrapped.
  private static func key(paddedIn wrapped: Bytes) -> Bytes? {
    guard wrapped.count == 40, [0xFF, 0x08].contains(wrapped[32]),
      wrapped[32...].allSatisfy({ $0 == wrapped[32] })
    else { return nil }
    return wrapped.slice(upTo: 32)
  }
}
