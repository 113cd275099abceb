internal import CProcess
import ResidueEssentials

/// Numbers that a process shares with a worker, and that outlive its crash.
package final class SharedCounters: @unchecked Sendable {
  /// Nil for memory that only a forked worker can share.
  let descriptor: Int32?
  private let memory: UnsafeMutablePointer<Int64>

  private static let size: Int = 64

  /// All zero. Nil if the system refuses the memory.
  convenience init?(withDescriptor: Bool) {
    self.init(descriptor: withDescriptor ? residue_shared_memory(Self.size) : nil)
  }

  /// Takes `descriptor` over.
  init?(descriptor: Int32?) {
    let flags = descriptor == nil ? MAP_SHARED | MAP_ANON : MAP_SHARED
    guard let memory = mmap(nil, Self.size, PROT_READ | PROT_WRITE, flags, descriptor ?? -1, 0),
      memory != MAP_FAILED
    else {
      if let descriptor { close(descriptor) }
      return nil
    }
    self.descriptor = descriptor
    self.memory = memory.bindMemory(to: Int64.self, capacity: Self.size / 8)
  }

  deinit {
    munmap(memory, Self.size)
    if let descriptor { close(descriptor) }
  }

  package subscript(index: Int) -> Int {
    get { Int(residue_load(slot(index))) }
    set { residue_store(slot(index), Int64(newValue)) }
  }

  private func slot(_ index: Int) -> UnsafeMutablePointer<Int64> {
    precondition(index >= 0 && index < Self.size / 8)
    return memory + index
  }
}
