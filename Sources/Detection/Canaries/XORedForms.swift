import ResidueModel

/// Finds canaries that an app obfuscated by XORing every byte with the same key byte.
///
/// The XOR of two adjacent bytes does not depend on the key: `(a ^ k) ^ (b ^ k)` is `a ^ b`. So one pass that
/// compares these differences covers all 255 keys.
struct XORedForms: Sendable {
  /// The shortest canary that is searched for inside other data. A shorter one is found only if it makes up a
  /// whole value.
  private static let shortestAnywhere: Int = 10
  private static let shortest: Int = 6
  /// The distance between probes. The three-byte windows at a canary's first eight offsets are all indexed,
  /// so probing every eighth byte of the data hits one of them.
  private static let step: Int = 8

  private let values: [Bytes]
  /// A flag for each pair of differences in `windows`, which is quicker to check than the dictionary. Empty
  /// if no canary is long enough.
  private var isIndexed: [Bool] = []
  /// The canary and offset of each indexed three-byte window, keyed by the window's two differences.
  private var windows: [Int: [(canary: Int, offset: Int)]] = [:]
  private var shortCanariesByLength: [Int: [Int]] = [:]

  init(_ canaries: [Canary]) {
    values = canaries.map { Bytes(utf8: $0.value) }
    for (index, value) in values.enumerated() where value.count >= Self.shortest && Set(value).count > 3 {
      guard value.count >= Self.shortestAnywhere else {
        shortCanariesByLength[value.count, default: []].append(index)
        continue
      }
      for offset in 0..<Self.step {
        windows[value.withBuffer { Self.differences(in: $0, at: offset) }, default: []].append(
          (index, offset))
      }
    }
    // Two differences of 0 mean three equal bytes, which are too common in data to be worth checking.
    if !windows.isEmpty { isIndexed = Array(repeating: false, count: 1 << 16) }
    for key in windows.keys where key != 0 { isIndexed[key] = true }
  }

  @inline(__always)
  private static func differences(in bytes: UnsafeBufferPointer<UInt8>, at offset: Int) -> Int {
    Int(bytes[offset] ^ bytes[offset &+ 1]) &<< 8 | Int(bytes[offset &+ 1] ^ bytes[offset &+ 2])
  }

  func hits(in bytes: Bytes) -> [CanarySet.Hit] {
    guard !isIndexed.isEmpty, bytes.count >= Self.shortestAnywhere else { return [] }
    var hits: [CanarySet.Hit] = []
    isIndexed.withUnsafeBufferPointer { isIndexed in
      bytes.withBuffer { buffer in
        var position = 0
        while position < buffer.count &- 2 {
          if case let key = Self.differences(in: buffer, at: position), _slowPath(isIndexed[key]) {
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
    windows[key, default: []].compactMap { hit(of: $0.canary, at: position - $0.offset, in: bytes) }
  }

  /// Returns a hit for each short canary that, XORed with one key byte, equals the whole of `value`. A value
  /// of only digits is skipped, because an unrelated number can be the XOR of a PIN by chance.
  func hits(inWholeValue value: Bytes) -> [CanarySet.Hit] {
    guard value.count < Self.shortestAnywhere, let canaries = shortCanariesByLength[value.count],
      !value.allSatisfy(\.isDigit)
    else { return [] }
    return canaries.compactMap { hit(of: $0, at: 0, in: value) }
  }

  /// Returns a hit if the bytes at `start` are the canary XORed with one key. The key 0x20 does not count for
  /// a canary of only letters, since it merely swaps their case.
  private func hit(of canary: Int, at start: Int, in bytes: Bytes) -> CanarySet.Hit? {
    let value = values[canary]
    guard start >= 0, start + value.count <= bytes.count, case let key = bytes[start] ^ value[0], key != 0,
      value.indices.allSatisfy({ bytes[start + $0] ^ key == value[$0] }),
      key != 0x20 || !value.allSatisfy(\.isLetter)
    else { return nil }
    return CanarySet.Hit(canary: canary, range: start..<start + value.count, encodings: ["xor"])
  }
}
