import ResidueEssentials
import ResidueModel

/// Generates the Realm encryption keys that an attacker could guess, such as `password` padded to 64 bytes.
package enum RealmWeakKeys {
  package typealias Candidate = (key: Bytes, description: String)

  private static let size: Int = RealmCipher.keySize

  private static let commonTexts: [Bytes] = [
    "password", "Password", "password123", "passphrase", "secret", "secretkey", "secret_key", "mysecretkey",
    "supersecret", "key", "mykey", "realm", "Realm", "realmkey", "realmKey", "realm_key", "encryption",
    "encryptionkey", "encryptionKey", "encryption_key", "database", "default", "test", "testkey", "admin",
    "changeme", "qwerty", "abc", "abcd", "abc123", "123", "1234", "12345", "123456", "12345678", "123456789",
    "1234567890", "0123456789", "0123456789abcdef", "0123456789ABCDEF", "1234567890abcdef", "deadbeef",
    "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
  ]

  /// Returns keys made from byte patterns, common passwords, and `texts`, which are the canaries and stored
  /// passwords. A key's description appears in reports, so it never quotes the password.
  package static func candidates(texts: [Bytes]) -> [Candidate] {
    var candidates: [Candidate] = []
    for byte in UInt8.min...UInt8.max {
      candidates += [
        (Bytes(repeatElement(byte, count: size)), "one repeated byte"),
        (Bytes((0..<UInt8(size)).map { byte &+ $0 }), "counting bytes"),
        (Bytes((0..<UInt8(size)).map { byte &- $0 }), "counting bytes"),
      ]
    }
    for period in [8, 10, 16, 32] {
      candidates += [0, 1].map { first in
        (Bytes((0..<size).map { UInt8($0 % period + first) }), "counting bytes")
      }
    }
    candidates += commonTexts.flatMap { derived(from: $0, called: "a common text") }
    candidates += texts.flatMap { derived(from: $0, called: "a canary or stored password") }
    var seen: Set<Bytes> = []
    return candidates.filter { seen.insert($0.key).inserted }
  }

  private static func derived(from text: Bytes, called name: String) -> [Candidate] {
    fitted(text, called: name)
      + HashFunction.allCases.flatMap { function in
        let digest = function.hash(text)
        let hash = function.rawValue.uppercased().replacing("SHA", with: "SHA-")
        return fitted(digest, called: "the \(hash) of \(name)")
          + [digest.hex, digest.hex.uppercased()].flatMap {
            fitted(Bytes(utf8: $0), called: "the \(hash) of \(name) in hex")
          }
      }
  }

  /// Returns the ways to make `bytes` 64 bytes long: by truncating, by padding at either end, or by
  /// repeating.
  private static func fitted(_ bytes: Bytes, called name: String) -> [Candidate] {
    guard !bytes.isEmpty else { return [] }
    guard bytes.count < size else { return [(bytes.slice(upTo: size), name)] }
    let fillers: Bytes = "\0 0"
    return fillers.flatMap { filler -> [Candidate] in
      let padding = Bytes(repeatElement(filler, count: size - bytes.count))
      return [[bytes, padding], [padding, bytes]].map { (Bytes(joining: $0), "\(name), padded") }
    } + [(Bytes((0..<size).map { bytes[$0 % bytes.count] }), "\(name), repeated")]
  }
}
