import ResidueEssentials
import ResiduePlatform

/// Runs jobs on threads of the calling process, for callers that cannot fork safely.
final class ThreadPool: @unchecked Sendable {
  private let plan: WorkPlan
  /// The lock and condition variable for the mutable properties below.
  private let condition: Lock = .init()
  private var waiting: ArraySlice<Job>
  private var batch: BatchResult = .init()
  private var running: Int = 0
  private var isStopped: Bool = false

  init(_ plan: WorkPlan, jobs: [Job]) {
    self.plan = plan
    waiting = jobs[...]
  }

  /// Runs the jobs and returns their combined results. If `progress` throws, each worker stops after its
  /// current file.
  func run(workers: Int, progress: (inout BatchResult) throws -> Void) rethrows -> BatchResult {
    running = workers
    for _ in 0..<workers {
      // Decoding nested values recurses deeply, and a secondary thread's default stack is too small.
      if !BackgroundThread.start(stackSize: 16 << 20, { self.work() }) { work() }
    }
    return try condition.withLock {
      defer {
        isStopped = true
        while running > 0 { condition.wait(milliseconds: 100) }
      }
      // Report progress at least once, since the workers may finish before this thread gets the lock.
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
