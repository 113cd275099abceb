import ResiduePlatform

/// Runs a plan in three phases: it scans every file, reads the pictures that were set aside, and then
/// searches for the keys of encrypted data.
struct Schedule {
  private let plan: WorkPlan
  private let workers: Int
  /// The pool of worker processes, or nil if the workers are threads.
  private let processes: ProcessPool?
  private let progress: ((ScanProgress) -> Void)?
  private let isCancelled: () -> Bool

  init(_ plan: WorkPlan, order: WorkOrder?, of scan: Scan) {
    self.plan = plan
    progress = scan.progress
    isCancelled = scan.isCancelled
    let workers = min(max(scan.options.jobs ?? WorkerProcess.processorCount, 1), 256)
    self.workers = workers
    processes = order.map { ProcessPool(plan, order: $0, workers: workers) }
  }

  /// Runs all phases. The results are in the order of the evidence, whatever the number of workers.
  func run() throws -> BatchResult {
    // Batching saves messages, but small batches balance the load better and lose less work in a crash.
    let size = min(max(plan.units.count / (workers * 48), 1), 512)
    var ranges: [Range<Int>] = []
    while case let start = ranges.last?.upperBound ?? 0, start < plan.units.count {
      // Extend the batch so that files which are classified together, such as `people/*.json`, stay in one.
      let end = (min(start + size, plan.units.count)...).first { !plan.groupedWithPrevious.contains($0) }
      ranges.append(start..<(end ?? plan.units.count))
    }
    // File sizes are not known yet. A store with companions, such as a database with a `-wal`, usually takes
    // longest, so its batch starts first.
    func isSlow(_ range: Range<Int>) -> Bool {
      size <= 16 && plan.units[range].contains { !plan.attachments(of: $0).isEmpty }
    }
    let batches = (ranges.filter(isSlow) + ranges.filter { !isSlow($0) }).map { Job.scan($0, .none) }
    var rationed = 0
    var batch = try run(batches) { batch in
      progress?(ScanProgress(files: batch.files, totalFiles: plan.fileCount, bytes: batch.bytes))
      // Pictures embedded in files wait in memory. Whenever their number doubles, free those that are over
      // their container's limit.
      guard batch.pictures.count > rationed * 2 else { return }
      PictureJob.ration(&batch.pictures, plan: plan)
      rationed = batch.pictures.count
    }
    batch.results.sort { $0.file < $1.file }
    try readPictures(for: &batch)
    let locked = batch.results.compactMap(\.locked).filter {
      plan.scope.includes(plan.container(of: $0.file))
    }
    let families = Dictionary(grouping: locked) { plan.owningApp(of: $0.file) }.values.sorted {
      $0[0].file < $1[0].file
    }
    let searches = families.map { Job.searchKeys($0, among: families.count) }
    batch.append(followUps: try run(followUps: searches, after: batch), plan: plan)
    for list in plan.fileLists { batch.apply(list, plan: plan) }
    return batch
  }

  private func readPictures(for batch: inout BatchResult) throws {
    var waiting: [PictureJob] = []
    swap(&waiting, &batch.pictures)
    PictureJob.ration(&waiting, plan: plan)
    var read = try run(followUps: waiting.filter { $0.allowance > 0 }.map(Job.readPicture), after: batch)
    // Workers return a file's pictures in any order, so sort them to keep the report deterministic.
    let keys = read.additions.map {
      ($0.file, Location($0.matches.first.map { $0.label + $0.keyPath } ?? []).printed)
    }
    read.additions = keys.indices.sorted { keys[$0] < keys[$1] }.map { read.additions[$0] }
    read.additions += waiting.filter { $0.allowance == 0 }.map(\.leftUnread)
    batch.append(followUps: read, plan: plan)
  }

  /// Runs follow-up jobs, counting each as one more file in the scan's progress.
  private func run(followUps jobs: [Job], after batch: borrowing BatchResult) throws -> BatchResult {
    let bytes = batch.bytes
    return try run(jobs) { done in
      progress?(
        ScanProgress(
          files: plan.fileCount + done.followUps, totalFiles: plan.fileCount + jobs.count, bytes: bytes))
    }
  }

  private func run(_ jobs: [Job], progress: (inout BatchResult) -> Void) throws -> BatchResult {
    guard !jobs.isEmpty else { return BatchResult() }
    func watch(_ batch: inout BatchResult) throws {
      progress(&batch)
      if isCancelled() { throw CancellationError() }
    }
    return try processes?.run(jobs, progress: watch)
      ?? ThreadPool(plan, jobs: jobs).run(workers: min(workers, jobs.count), progress: watch)
  }
}
