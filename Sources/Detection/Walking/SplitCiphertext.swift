import ResidueFormats
import ResidueModel

/// Reassembles a ciphertext that an app stored in parts, either as `IV:DATA:TAG` or in separate fields.
enum SplitCiphertext {
  /// The maximum length of a prefix that is not part of the ciphertext, such as the `v1` in `v1:IV:DATA`.
  private static let longestPrefix: Int = 12

  /// Decodes up to three colon-separated parts from hex or base64 and joins them, dropping any short prefix.
  /// Returns nil if `text` has another format.
  static func joined(_ text: Bytes) -> Bytes? {
    guard text.count >= 32, text.slice(upTo: 48).holds(":"), text.allSatisfy({ $0.isBase64 || $0.is(":") })
    else { return nil }
    let parts = Array(text.parts(separatedBy: ":").drop { $0.count <= longestPrefix })
    guard (1...3).contains(parts.count), parts.allSatisfy({ $0.count > longestPrefix }) else { return nil }
    return Bytes(joining: parts.map { Hex.decode($0) ?? Base64.decode($0) })
  }

  /// Joins the fields of a sealed box such as `{"nonce": …, "ciphertext": …, "tag": …}` in that order. `body`
  /// is the ciphertext. If no field holds the tag, the tag is assumed to be at the end of `body`.
  ///
  /// Returns nil unless a sibling field has the name and size of a nonce.
  static func sealedBox(_ body: Bytes, among neighbours: [Value.Member]) -> Bytes? {
    func part(ofSize size: Int, endingIn names: [Bytes]) -> Bytes? {
      neighbours.lazy.compactMap { member -> Bytes? in
        guard let stored = member.value.bytes, (size...size * 2).contains(stored.count),
          names.contains(where: Bytes(member.key.map(\.lowered)).hasSuffix)
        else { return nil }
        return stored.count == size ? stored : Hex.decode(stored) ?? Base64.decode(stored)
      }.first { $0.count == size }
    }
    guard let nonce = part(ofSize: 12, endingIn: ["nonce", "iv"]), !body.hasPrefix(nonce) else { return nil }
    let tag = part(ofSize: 16, endingIn: ["tag", "mac"]) ?? Bytes()
    return tag == body ? nil : Bytes(joining: [nonce, body, body.hasSuffix(tag) ? Bytes() : tag])
  }
}
