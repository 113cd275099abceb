import ResidueModel

/// The keys of an encrypted backup: one for each protection class, wrapped with a key derived from the
/// password.
///
/// ``unlock(password:)`` returns the class keys, which in turn unwrap each file's own key from the manifest.
/// Format: https://github.com/doronz88/pyiosbackup, `keybag.py`
package struct Keybag {
  /// The unwrapped key of each protection class.
  package struct ClassKeys: Sendable {
    fileprivate let keys: [Int: Bytes]
    fileprivate let boundToDevice: Set<Int>

    /// Returns the key that decrypts the Keychain items of a protection class. Returns nil if that key is
    /// also wrapped with the device's hardware key. The password alone then seems to unwrap it, but gives
    /// wrong bytes.
    func keyForKeychain(ofClass number: Int) -> Bytes? { boundToDevice.contains(number) ? nil : keys[number] }

    /// Unwraps a file's key. `wrapped` is a four-byte class number followed by the wrapped key.
    package func unwrap(_ wrapped: Bytes) -> Bytes? {
      guard let number = try? wrapped.littleEndian(UInt32.self, at: 0, for: "class") else { return nil }
      return keys[Int(number)].flatMap { AES.unwrap(wrapped.slice(from: 4), key: $0) }
    }
  }

  /// Limits on PBKDF2 rounds, so that a damaged keybag cannot stall the scan. iOS uses 10 million rounds of
  /// SHA-256 (outer) and 10,000 of SHA-1 (inner).
  private static let maxOuterRounds: Int = 50_000_000
  private static let maxInnerRounds: Int = 1_000_000

  private let inner: (salt: Bytes, rounds: Int32)
  /// The parameters of the SHA-256 derivation that runs before the SHA-1 one. Nil for backups before iOS
  /// 10.2.
  private let outer: (salt: Bytes, rounds: Int32)?
  private var wrappedKeys: [Int: Bytes] = [:]
  private var boundToDevice: Set<Int> = []

  package init(_ bytes: Bytes) throws(FormatError) {
    var reader = ByteReader(bytes)
    var sections: [[Bytes: Bytes]] = [[:]]
    while reader.remaining >= 8 {
      let tag = try reader.take(4, for: "keybag")
      let value = try reader.take(reader.bigEndian(UInt32.self, for: "keybag"), for: "keybag")
      // The first UUID tag belongs to the header. Each later one starts the section of a protection class.
      if tag == "UUID", sections.last?[tag] != nil { sections.append([:]) }
      sections[sections.count - 1][tag] = value
    }
    guard let salt = sections[0]["SALT"] else { throw .because("the keybag has no salt") }
    inner = (salt, try Self.rounds(sections[0]["ITER"], atMost: Self.maxInnerRounds))
    if let salt = sections[0]["DPSL"] {
      outer = (salt, try Self.rounds(sections[0]["DPIC"], atMost: Self.maxOuterRounds))
    } else {
      outer = nil
    }
    for section in sections.dropFirst() {
      // In the WRAP flags, 2 means that the password wraps the key, and 1 that the device's own key does.
      let flags = Self.number(section["WRAP"]) ?? 0
      guard flags & 2 != 0, let number = Self.number(section["CLAS"]) else { continue }
      wrappedKeys[number] = section["WPKY"]
      if flags & 1 != 0 { boundToDevice.insert(number) }
    }
    guard !wrappedKeys.isEmpty else { throw .because("the keybag has no key that a password opens") }
  }

  /// Derives the wrapping key from the password and unwraps the class keys. Returns nil if the password is
  /// wrong.
  package func unlock(password: Bytes) -> ClassKeys? {
    let stretched = outer.map {
      HashFunction.sha256.deriveKey(password: password, salt: $0.salt, iterations: $0.rounds, length: 32)
    }
    let key = HashFunction.sha1.deriveKey(
      password: stretched ?? password, salt: inner.salt, iterations: inner.rounds, length: 32)
    let keys = wrappedKeys.compactMapValues { AES.unwrap($0, key: key) }
    return keys.isEmpty ? nil : ClassKeys(keys: keys, boundToDevice: boundToDevice)
  }

  private static func number(_ field: Bytes?) -> Int? {
    (try? field?.bigEndian(UInt32.self, at: 0, for: "keybag")).map(Int.init)
  }

  private static func rounds(_ field: Bytes?, atMost limit: Int) throws(FormatError) -> Int32 {
    guard let rounds = number(field), rounds > 0 else { throw .because("the keybag has no count of rounds") }
    guard rounds <= limit else { throw .limit("rounds of key derivation") }
    return Int32(rounds)
  }
}
