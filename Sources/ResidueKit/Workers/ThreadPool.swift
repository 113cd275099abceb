import ResidueEssentials
import ResiduePlatform

/// Runs jobs inside the caller's process, where forking is not safe.
final class ThreadPool: @unchecked Sendable {
  private let plan: WorkPlan
  /// Guards the three properties below it.
  private let condition: Lock = .init()
  private var waiting: ArraySlice<Job>
  private var harvest: Harvest = Harvest()
  private var running: Int = 0

  init(_ plan: WorkPlan, jobs: [Job]) { (self.plan, waiting) = (plan, jobs[...]) }

  func run(workers: Int, progress: (Harvest) -> Void) -> Harvest {
    running = workers
    for _ in 0..<workers {
      // Unwrapping recurses, and a secondary thread's usual stack is small.
      if !BackgroundThread.start(stackSize: 16 << 20, { self.work() }) { work() }
    }
    return condition.withLock {
      while running > 0 {
        condition.wait()
        progress(harvest)
      }
      return harvest
    }
  }

  private func work() {
    let scanner = FileScanner(plan)
    while let job = condition.withLock({ waiting.popFirst() }) {
      let done = job.run(with: scanner)
      condition.withLock { harvest.add(done) }
      condition.signal()
    }
    condition.withLock { running -= 1 }
    condition.signal()
  }
}
