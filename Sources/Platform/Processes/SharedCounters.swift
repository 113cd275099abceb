internal import CProcess
import ResidueEssentials

/// Eight integers in memory shared between the main process and a worker. The main process can still read
/// them after the worker crashes.
package final class SharedCounters: @unchecked Sendable {
  /// The descriptor to pass to a spawned worker. Nil for anonymous memory, which only a forked worker can
  /// share.
  let descriptor: Int32?
  private let memory: UnsafeMutablePointer<Int64>

  private static let size: Int = 64

  /// Creates counters that are all zero. Fails if the memory cannot be allocated.
  convenience init?(withDescriptor: Bool) {
    self.init(descriptor: withDescriptor ? residue_shared_memory(Self.size) : nil)
  }

  /// Maps the counters, taking ownership of `descriptor`. With nil, maps new anonymous memory.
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
