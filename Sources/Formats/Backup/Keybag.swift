import ResidueModel

/// The keys of an encrypted backup, one for each protection class, wrapped under its password.
/// Format: https://github.com/doronz88/pyiosbackup, `keybag.py`
package struct Keybag {
  /// The unwrapped keys.
  package struct ClassKeys: Sendable {
    fileprivate let keys: [Int: Bytes]
    fileprivate let boundToDevice: Set<Int>

    /// Nil for a class that also needs the device. Its key unwraps all the same, to a wrong one.
    func keyForKeychain(ofClass number: Int) -> Bytes? { boundToDevice.contains(number) ? nil : keys[number] }

    /// A file's own key, from its class number and wrapped key.
    package func unwrap(_ wrapped: Bytes) -> Bytes? {
      guard let number = try? wrapped.littleEndian(UInt32.self, at: 0, for: "class") else { return nil }
      return keys[Int(number)].flatMap { AES.unwrap(wrapped.slice(from: 4), key: $0) }
    }
  }

  /// iOS asks for 10 million rounds of SHA-256 and 10,000 of SHA-1.
  private static let mostOuterRounds: Int = 50_000_000
  private static let mostInnerRounds: Int = 1_000_000

  private let inner: (salt: Bytes, rounds: Int32)
  /// Added in iOS 10.2.
  private let outer: (salt: Bytes, rounds: Int32)?
  private var wrappedKeys: [Int: Bytes] = [:]
  private var boundToDevice: Set<Int> = []

  package init(_ bytes: Bytes) throws(FormatError) {
    var reader = ByteReader(bytes)
    var sections: [[Bytes: Bytes]] = [[:]]
    while reader.remaining >= 8 {
      let tag = try reader.take(4, for: "keybag")
      let value = try reader.take(reader.bigEndian(UInt32.self, for: "keybag"), for: "keybag")
      // The header has a UUID, and each further one opens a class.
      if tag == "UUID", sections.last?[tag] != nil { sections.append([:]) }
      sections[sections.count - 1][tag] = value
    }
    guard let salt = sections[0]["SALT"] else { throw .because("the keybag has no salt") }
    inner = (salt, try Self.rounds(sections[0]["ITER"], atMost: Self.mostInnerRounds))
    if let salt = sections[0]["DPSL"] {
      outer = (salt, try Self.rounds(sections[0]["DPIC"], atMost: Self.mostOuterRounds))
    } else {
      outer = nil
    }
    for section in sections.dropFirst() where (Self.number(section["WRAP"]) ?? 0) & 2 != 0 {
      guard let number = Self.number(section["CLAS"]) else { continue }
      wrappedKeys[number] = section["WPKY"]
      if (Self.number(section["WRAP"]) ?? 0) & 1 != 0 { boundToDevice.insert(number) }
    }
    guard !wrappedKeys.isEmpty else { throw .because("the keybag has no key that a password opens") }
  }

  /// Nil if the password is wrong.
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
