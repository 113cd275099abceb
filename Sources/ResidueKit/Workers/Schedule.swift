import ResiduePlatform

/// Runs a plan: every file first, then a key search for each encrypted Realm that turned up.
struct Schedule {
  private let plan: WorkPlan
  private let workers: Int
  /// Nil where the workers are threads.
  private let order: WorkOrder?
  private let progress: ((ScanProgress) -> Void)?
  private let isCancelled: () -> Bool

  init(_ plan: WorkPlan, order: WorkOrder?, of scan: Scan) {
    self.plan = plan
    self.order = order
    progress = scan.progress
    isCancelled = scan.isCancelled
    workers = min(max(scan.jobs ?? WorkerProcess.processorCount, 1), 256)
  }

  /// The results are in the order of the evidence, whatever the number of workers.
  func run() throws -> Harvest {
    // Batches keep messages few; small ones keep the workers evenly loaded and a crash cheap.
    let size = min(max(plan.units.count / (workers * 48), 1), 512)
    let batches = stride(from: 0, to: plan.units.count, by: size).map {
      Job(task: .scan($0..<min($0 + size, plan.units.count), .none))
    }
    var harvest = try run(batches) {
      progress?(ScanProgress(files: $0.files, totalFiles: plan.fileCount, bytes: $0.bytes))
    }
    let locked = harvest.results.filter { $0.is(.realm) && $0.status == .encrypted }
    let searched = try run(locked.map { Job(task: .searchRealmKey($0.file)) }) { _ in }.results
    harvest.results.sort { $0.file < $1.file }
    for result in searched {
      guard let index = harvest.results.firstIndex(where: { $0.file == result.file }) else { continue }
      // A search that crashed says only that.
      if result.carver == nil {
        harvest.results[index].add(damage: result.damage)
      } else {
        harvest.results[index] = result
      }
    }
    return harvest
  }

  private func run(_ jobs: [Job], progress: (Harvest) -> Void) throws -> Harvest {
    guard !jobs.isEmpty else { return Harvest() }
    let count = min(workers, jobs.count)
    func watch(_ harvest: Harvest) throws {
      progress(harvest)
      if isCancelled() { throw CancellationError() }
    }
    guard let order else { return try ThreadPool(plan, jobs: jobs).run(workers: count, progress: watch) }
    return try ProcessPool(plan, order: order, workers: count).run(jobs, progress: watch)
  }
}
