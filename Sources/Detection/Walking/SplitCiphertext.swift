import ResidueFormats
import ResidueModel

/// Reads a ciphertext that an app wrote in parts with colons between them, such as `v2:BOX` or `IV:DATA:TAG`.
enum SplitCiphertext {
  private static let longestMark: Int = 12

  /// The parts, decoded from hex or base64 and joined, without a short mark before them. Nil for any other text.
  static func joined(_ text: Bytes) -> Bytes? {
    guard text.count >= 32, text.slice(upTo: 48).holds(":"), text.allSatisfy({ $0.isBase64 || $0.is(":") })
    else { return nil }
    let parts = Array(text.parts(separatedBy: ":").drop { $0.count <= longestMark })
    guard (1...3).contains(parts.count), parts.allSatisfy({ $0.count > longestMark }) else { return nil }
    return Bytes(joining: parts.map { Hex.decode($0) ?? Base64.decode($0) })
  }
}
