import ResidueModel

/// A file's latest values that were walked in full and held nothing. A database's log repeats most many times.
///
/// It keeps their bytes and not only a hash, so that no value can be made to pass for another.
final class CleanValueCache {
  /// What the walk takes some bytes for.
  enum Reading: UInt8 {
    case data, text
    /// Printable bytes within binary data.
    case string
    /// See ``Layer/Content/scrap(_:)``.
    case scrap
  }

  /// All that the walk of a value can see without asking where it stands.
  struct Key {
    fileprivate let bytes: Bytes
    fileprivate let circumstances: Circumstances
    fileprivate let hash: UInt64

    /// Nil for a value too large to keep.
    init?(_ bytes: Bytes, as reading: Reading, mode: SearchMode, name: NameMeaning?) {
      guard bytes.count <= CleanValueCache.largest else { return nil }
      self.bytes = bytes
      circumstances = Circumstances(reading: reading, mode: mode, name: name.map(ObjectIdentifier.init))
      hash = bytes.quickHash(
        seed: withUnsafeBytes(of: mode) { $0.reduce(Int(reading.rawValue)) { $0 &* 2 &+ Int($1) } })
    }
  }

  fileprivate struct Circumstances: Equatable {
    var reading: Reading = .data
    var mode: SearchMode = .init()
    var name: ObjectIdentifier?
  }

  private struct Slot {
    var hash: UInt64 = 0
    /// How many bytes had been written before it.
    var start: Int = 0
    var count: Int32 = -1
    var circumstances: Circumstances = .init()
  }

  private static let largest: Int = 32 << 10
  private static let capacity: Int = 1 << 19
  private static let slotBits: UInt64 = 13

  /// Written round and round, with room for the last value to run past its end.
  private let ring: UnsafeMutablePointer<UInt8> = .allocate(capacity: capacity + largest)
  @exclusivity(unchecked) private var slots: [Slot] = Array(repeating: Slot(), count: 1 << slotBits)
  /// Some bits of each slot's hash. They fit the processor's nearest cache, and turn most new values away.
  private let marks: UnsafeMutablePointer<UInt8> = .allocate(capacity: 1 << slotBits)
  @exclusivity(unchecked) private var written: Int = 0

  init() { marks.initialize(repeating: 0, count: slots.count) }

  deinit {
    ring.deallocate()
    marks.deallocate()
  }

  func contains(_ key: Key) -> Bool {
    guard marks[Self.index(of: key)] == UInt8(truncatingIfNeeded: key.hash) else { return false }
    let slot = slots[Self.index(of: key)]
    guard slot.hash == key.hash, slot.count == key.bytes.count, slot.circumstances == key.circumstances,
      written - slot.start <= Self.capacity
    else { return false }
    return Bytes.borrowing(UnsafeBufferPointer(memory(at: slot.start, count: key.bytes.count))) {
      $0 == key.bytes
    }
  }

  func insert(_ key: Key) {
    marks[Self.index(of: key)] = UInt8(truncatingIfNeeded: key.hash)
    slots[Self.index(of: key)] = Slot(
      hash: key.hash, start: written, count: Int32(key.bytes.count), circumstances: key.circumstances)
    _ = key.bytes.withBuffer(memory(at: written, count: key.bytes.count).initialize(fromContentsOf:))
    written += key.bytes.count
  }

  /// As if the ring had been overwritten.
  func removeAll() { written += Self.capacity + 1 }

  private func memory(at start: Int, count: Int) -> UnsafeMutableBufferPointer<UInt8> {
    UnsafeMutableBufferPointer(start: ring + start % Self.capacity, count: count)
  }

  private static func index(of key: Key) -> Int { Int(key.hash >> (64 - slotBits)) }
}
