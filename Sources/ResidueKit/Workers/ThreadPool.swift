import ResidueEssentials
import ResiduePlatform

/// Runs jobs inside the caller's process, where forking is not safe.
final class ThreadPool: @unchecked Sendable {
  private let plan: WorkPlan
  /// Guards the properties below it.
  private let condition: Lock = .init()
  private var waiting: ArraySlice<Job>
  private var batch: BatchResult = .init()
  private var running: Int = 0
  private var isStopped: Bool = false

  init(_ plan: WorkPlan, jobs: [Job]) { (self.plan, waiting) = (plan, jobs[...]) }

  /// If `progress` throws, each worker stops after the file that it is reading.
  func run(workers: Int, progress: (inout BatchResult) throws -> Void) rethrows -> BatchResult {
    running = workers
    for _ in 0..<workers {
      // Unwrapping recurses, and a secondary thread's usual stack is small.
      if !BackgroundThread.start(stackSize: 16 << 20, { self.work() }) { work() }
    }
    return try condition.withLock {
      defer {
        isStopped = true
        while running > 0 { condition.wait(milliseconds: 100) }
      }
      // At least once, since the workers may be done before this thread gets the lock.
      repeat {
        if running > 0 { condition.wait(milliseconds: 100) }
        try progress(&batch)
      } while running > 0
      return batch
    }
  }

  private func work() {
    let scanner = FileScanner(plan)
    while let job = condition.withLock({ isStopped ? nil : waiting.popFirst() }) {
      let done = job.run(with: scanner) { _ in condition.withLock { !isStopped } }
      condition.withLock { batch.add(done) }
      condition.signal()
    }
    condition.withLock { running -= 1 }
    condition.signal()
  }
}
