import ResidueModel

/// SplitMix64, so that a failing property test fails again.
struct SeededRandom: RandomNumberGenerator {
  private var state: UInt64

  init(_ seed: UInt64) { state = seed }

  mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    var mixed = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    mixed = (mixed ^ mixed >> 27) &* 0x94D0_49BB_1331_11EB
    return mixed ^ mixed >> 31
  }

  mutating func int(_ range: Range<Int>) -> Int { Int.random(in: range, using: &self) }

  mutating func bytes(_ count: Int) -> Bytes {
    Bytes((0..<count).map { _ in UInt8(truncatingIfNeeded: next()) })
  }

  mutating func text(
    _ count: Int, from alphabet: String = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
  ) -> String {
    let characters = Array(alphabet)
    return String((0..<count).map { _ in characters[int(0..<characters.count)] })
  }
}
