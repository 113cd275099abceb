/// A set of hashes, which `Set` would hash once more.
package struct HashSet {
  /// It is drawn once, since each draw is a system call.
  private static let secretMultiplier: UInt64 = .random(in: 0 ... .max) | 1

  package private(set) var count: Int = 0
  /// Zero marks a free slot, so each member has its lowest bit set.
  private var slots: [UInt64] = Array(repeating: 0, count: 256)
  /// Unknown to whoever wrote the evidence, who could otherwise make all members start at one slot.
  private let multiplier: UInt64 = HashSet.secretMultiplier

  package init() {}

  package func contains(_ hash: UInt64) -> Bool { slots[slot(for: hash | 1)] != 0 }

  /// Whether it is new.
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
