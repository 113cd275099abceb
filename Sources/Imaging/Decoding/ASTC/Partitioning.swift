/// ASTC's function that assigns each texel of a block to a partition. A hash of the block's seed defines one
/// sawtooth wave for each partition, and a texel belongs to the partition whose wave is highest there.
struct Partitioning {
  private let count: Int
  private let slopeAcross: SIMD4<UInt32>
  private let slopeDown: SIMD4<UInt32>
  private let start: SIMD4<UInt32>

  init(seed: Int, count: Int, texelCount: Int) {
    let hash = Self.hash(UInt32(seed + (count - 1) * 1024))
    let bySeed: UInt32 = seed.bits(1) == 1 ? 4 : 5
    let byCount: UInt32 = count == 3 ? 6 : 5
    let scale: UInt32 = texelCount < 31 ? 2 : 1
    func slopes(from nibbles: SIMD4<UInt32>, shift: UInt32) -> SIMD4<UInt32> {
      let roots: SIMD4<UInt32> = (SIMD4(repeating: hash) &>> nibbles) & 15
      return ((roots &* roots) &>> shift) &* scale
    }
    self.count = count
    slopeAcross = slopes(from: SIMD4(0, 8, 16, 24), shift: seed.bits(0) == 1 ? bySeed : byCount)
    slopeDown = slopes(from: SIMD4(4, 12, 20, 28), shift: seed.bits(0) == 1 ? byCount : bySeed)
    start = SIMD4(hash >> 14, hash >> 10, hash >> 6, hash >> 2)
  }

  func partition(x: Int, y: Int) -> Int {
    guard count > 1 else { return 0 }
    let heights: SIMD4<UInt32> = (slopeAcross &* UInt32(x) &+ slopeDown &* UInt32(y) &+ start) & 63
    var highest = 0
    for partition in 1..<count where heights[partition] > heights[highest] { highest = partition }
    return highest
  }

  private static func hash(_ seed: UInt32) -> UInt32 {
    var hash = (seed ^ seed >> 15) &* 0xEEDE_0891
    hash ^= hash >> 5
    hash &+= hash << 16
    hash ^= hash >> 7
    hash ^= hash >> 3
    hash ^= hash << 6
    return hash ^ hash >> 17
  }
}
