import ResidueModel

/// Remembers a file's recent values that were searched in full and had no matches, so that the walker can
/// skip their repeats. A database's write-ahead log repeats most values many times.
///
/// The cache compares bytes as well as hashes, so a crafted hash collision cannot hide a secret.
final class CleanValueCache {
  /// How the walker interprets a value's bytes.
  enum Interpretation: UInt8 {
    case data, text
    /// A run of printable bytes inside binary data.
    case string
    /// Bytes that may start in the middle of a value, such as misaligned base64 after decoding.
    case fragment
  }

  /// What a value is cached under: its bytes, and everything except its location that can affect its matches.
  struct Key {
    fileprivate let bytes: Bytes
    fileprivate let circumstances: Circumstances
    fileprivate let hash: UInt64

    /// Returns nil if the value is too large to cache.
    init?(_ bytes: Bytes, as interpretation: Interpretation, mode: SearchMode, name: NameMeaning?) {
      guard bytes.count <= CleanValueCache.largest else { return nil }
      self.bytes = bytes
      circumstances = Circumstances(
        interpretation: interpretation, mode: mode, name: name.map(ObjectIdentifier.init))
      hash = bytes.quickHash(
        seed: withUnsafeBytes(of: mode) { $0.reduce(Int(interpretation.rawValue)) { $0 &* 2 &+ Int($1) } })
    }
  }

  fileprivate struct Circumstances: Equatable {
    var interpretation: Interpretation = .data
    var mode: SearchMode = .init()
    var name: ObjectIdentifier?
  }

  private struct Slot {
    var hash: UInt64 = 0
    /// The total number of bytes that had been written to the ring buffer before this value.
    var start: Int = 0
    /// The value's length, or -1 for an empty slot.
    var count: Int32 = -1
    var circumstances: Circumstances = .init()
  }

  private static let largest: Int = 32 << 10
  private static let capacity: Int = 1 << 19
  private static let slotBits: UInt64 = 13

  /// A ring buffer of the values' bytes. Extra room at the end lets a value be stored without wrapping.
  private let ring: UnsafeMutablePointer<UInt8> = .allocate(capacity: capacity + largest)
  @exclusivity(unchecked) private var slots: [Slot] = Array(repeating: Slot(), count: 1 << slotBits)
  /// The low byte of each slot's hash. This table fits in the L1 cache and rejects most new values quickly.
  private let hashTags: UnsafeMutablePointer<UInt8> = .allocate(capacity: 1 << slotBits)
  @exclusivity(unchecked) private var written: Int = 0

  init() { hashTags.initialize(repeating: 0, count: slots.count) }

  deinit {
    ring.deallocate()
    hashTags.deallocate()
  }

  func contains(_ key: Key) -> Bool {
    guard hashTags[Self.index(of: key)] == UInt8(truncatingIfNeeded: key.hash) else { return false }
    let slot = slots[Self.index(of: key)]
    guard slot.hash == key.hash, slot.count == key.bytes.count, slot.circumstances == key.circumstances,
      written - slot.start <= Self.capacity
    else { return false }
    return Bytes.borrowing(UnsafeBufferPointer(memory(at: slot.start, count: key.bytes.count))) {
      $0 == key.bytes
    }
  }

  func insert(_ key: Key) {
    hashTags[Self.index(of: key)] = UInt8(truncatingIfNeeded: key.hash)
    slots[Self.index(of: key)] = Slot(
      hash: key.hash, start: written, count: Int32(key.bytes.count), circumstances: key.circumstances)
    _ = key.bytes.withBuffer(memory(at: written, count: key.bytes.count).initialize(fromContentsOf:))
    written += key.bytes.count
  }

  /// Invalidates every entry in constant time, by acting as if the whole ring buffer had been overwritten.
  func removeAll() { written += Self.capacity + 1 }

  private func memory(at start: Int, count: Int) -> UnsafeMutableBufferPointer<UInt8> {
    UnsafeMutableBufferPointer(start: ring + start % Self.capacity, count: count)
  }

  private static func index(of key: Key) -> Int { Int(key.hash >> (64 - slotBits)) }
}
