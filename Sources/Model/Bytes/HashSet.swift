/// An open-addressing set of 64-bit hashes. It is faster than `Set<UInt64>`, which would hash each member
/// again.
package struct HashSet {
  /// A random odd number. It is generated once per process, because generating it takes a system call.
  private static let secretMultiplier: UInt64 = .random(in: 0 ... .max) | 1

  package private(set) var count: Int = 0
  /// The hash table. Zero marks an empty slot, so every member is stored with its lowest bit set.
  private var slots: [UInt64] = Array(repeating: 0, count: 256)
  /// The multiplier that maps a member to a slot. It is secret, so that crafted evidence cannot make all
  /// members collide.
  private let multiplier: UInt64 = HashSet.secretMultiplier

  package init() {}

  package func contains(_ hash: UInt64) -> Bool { slots[slot(for: hash | 1)] != 0 }

  /// Inserts `hash`, and returns true if it was not already a member.
  @discardableResult
  package mutating func insert(_ hash: UInt64) -> Bool {
    let slot = slot(for: hash | 1)
    guard slots[slot] == 0 else { return false }
    slots[slot] = hash | 1
    count += 1
    if count * 2 > slots.count { grow() }
    return true
  }

  private mutating func grow() {
    let members = slots
    slots = Array(repeating: 0, count: members.count * 2)
    for member in members where member != 0 { slots[slot(for: member)] = member }
  }

  private func slot(for member: UInt64) -> Int {
    let mask = slots.count - 1
    var slot = Int((member &* multiplier) >> 32) & mask
    while slots[slot] != 0, slots[slot] != member { slot = (slot + 1) & mask }
    return slot
  }
}
