import ResidueEssentials
import ResidueModel

package enum Entropy {
  /// Whether the bytes are as evenly spread as ciphertext is. Too few to tell is a no.
  package static func looksEncrypted(_ bytes: Bytes) -> Bool {
    guard bytes.count >= 64, bytes.slice(upTo: 512).contains(where: { $0 >= 0x80 }) else { return false }
    let expected = Double(bytes.count) / 256
    let histogram = bytes.reduce(into: [Int](repeating: 0, count: 256)) { $0[Int($1)] += 1 }
    let chiSquared = histogram.reduce(0) { $0 + pow(Double($1) - expected, 2) / expected }
    // Random bytes give 255 with a standard deviation of 23.
    return chiSquared < 420
  }

  /// Whether about half of the first bytes are above ASCII, as in compressed data and in no text or table.
  package static func looksCompressed(_ bytes: Bytes) -> Bool {
    (300...724).contains(bytes.prefix(1024).count { $0 >= 0x80 })
  }
}
