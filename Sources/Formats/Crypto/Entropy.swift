import ResidueEssentials
import ResidueModel

package enum Entropy {
  /// Returns whether the byte values are as evenly distributed as in ciphertext. Returns false for fewer than
  /// 64 bytes, which are too few to tell.
  package static func looksEncrypted(_ bytes: Bytes) -> Bool {
    guard bytes.count >= 64, bytes.slice(upTo: 512).contains(where: { $0 >= 0x80 }) else { return false }
    let expected = Double(bytes.count) / 256
    let histogram = bytes.reduce(into: [Int](repeating: 0, count: 256)) { $0[Int($1)] += 1 }
    let chiSquared = histogram.reduce(0) { $0 + pow(Double($1) - expected, 2) / expected }
    // For random bytes, chi-squared has a mean of 255 and a standard deviation of 23.
    return chiSquared < 420
  }

  /// Returns whether about half of the first 1,024 bytes are above ASCII, as in compressed data but not in
  /// text or tables.
  package static func looksCompressed(_ bytes: Bytes) -> Bool {
    (300...724).contains(bytes.prefix(1024).count { $0 >= 0x80 })
  }
}
