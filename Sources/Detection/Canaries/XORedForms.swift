import ResidueModel

/// Finds canaries under XOR with one byte, which leaves the XOR of each two neighbours as it was.
struct XORedForms: Sendable {
  /// A shorter canary counts only as a whole value.
  private static let shortestAnywhere: Int = 10
  private static let shortest: Int = 6
  /// A long canary has eight runs of three bytes at its start, so one lies at every eighth offset.
  private static let step: Int = 8

  private let values: [Bytes]
  private var isStart: [Bool] = []
  private var starts: [Int: [(canary: Int, offset: Int)]] = [:]
  private var shortOnes: [Int: [Int]] = [:]

  init(_ canaries: [Canary]) {
    values = canaries.map { Bytes(utf8: $0.value) }
    for (index, value) in values.enumerated() where value.count >= Self.shortest && Set(value).count > 3 {
      guard value.count >= Self.shortestAnywhere else {
        shortOnes[value.count, default: []].append(index)
        continue
      }
      for offset in 0..<Self.step {
        starts[value.withBuffer { Self.differences(in: $0, at: offset) }, default: []].append((index, offset))
      }
    }
    // Runs of one byte are too common to be worth a look.
    if !starts.isEmpty { isStart = Array(repeating: false, count: 1 << 16) }
    for key in starts.keys where key != 0 { isStart[key] = true }
  }

  @inline(__always)
  private static func differences(in bytes: UnsafeBufferPointer<UInt8>, at offset: Int) -> Int {
    Int(bytes[offset] ^ bytes[offset &+ 1]) &<< 8 | Int(bytes[offset &+ 1] ^ bytes[offset &+ 2])
  }

  func matches(in bytes: Bytes) -> [CanarySet.Hit] {
    guard !isStart.isEmpty, bytes.count >= Self.shortestAnywhere else { return [] }
    var hits: [CanarySet.Hit] = []
    isStart.withUnsafeBufferPointer { isStart in
      bytes.withBuffer { buffer in
        var position = 0
        while position < buffer.count &- 2 {
          if case let key = Self.differences(in: buffer, at: position), _slowPath(isStart[key]) {
            hits += self.hits(startingWith: key, at: position, in: bytes)
          }
          position &+= Self.step
        }
      }
    }
    return hits
  }

  @inline(never)
  private func hits(startingWith key: Int, at position: Int, in bytes: Bytes) -> [CanarySet.Hit] {
    starts[key, default: []].compactMap { hit(of: $0.canary, at: position - $0.offset, in: bytes) }
  }

  /// Some other number is a short number's XOR by chance.
  func matches(asWhole value: Bytes) -> [CanarySet.Hit] {
    guard value.count < Self.shortestAnywhere, let canaries = shortOnes[value.count],
      !value.allSatisfy(\.isDigit)
    else { return [] }
    return canaries.compactMap { hit(of: $0, at: 0, in: value) }
  }

  /// Under 0x20, letters are the same text in another case.
  private func hit(of canary: Int, at start: Int, in bytes: Bytes) -> CanarySet.Hit? {
    let value = values[canary]
    guard start >= 0, start + value.count <= bytes.count, case let key = bytes[start] ^ value[0], key != 0,
      value.indices.allSatisfy({ bytes[start + $0] ^ key == value[$0] }),
      key != 0x20 || !value.allSatisfy(\.isLetter)
    else { return nil }
    return CanarySet.Hit(canary: canary, range: start..<start + value.count, trail: ["xor"])
  }
}
