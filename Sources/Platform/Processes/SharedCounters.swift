internal import CProcess
import ResidueEssentials

/// Numbers that a process shares with those it forks, and that outlive their crash.
package final class SharedCounters: @unchecked Sendable {
  private let memory: UnsafeMutablePointer<Int64>
  private let count: Int

  /// All zero. Nil if the system refuses the memory.
  package init?(count: Int) {
    guard let memory = mmap(nil, count * 8, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0),
      memory != MAP_FAILED
    else { return nil }
    self.memory = memory.bindMemory(to: Int64.self, capacity: count)
    self.count = count
  }

  deinit { munmap(memory, count * 8) }

  package subscript(index: Int) -> Int {
    get { Int(residue_load(slot(index))) }
    set { residue_store(slot(index), Int64(newValue)) }
  }

  private func slot(_ index: Int) -> UnsafeMutablePointer<Int64> {
    precondition(index >= 0 && index < count)
    return memory + index
  }
}
