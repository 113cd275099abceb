import ResidueEssentials
import ResidueEvidence
import ResiduePlatform

/// Runs jobs in worker processes, since a Swift trap cannot be caught. A worker that dies or hangs costs one
/// file.
///
/// On Linux a worker is forked and inherits the plan. On macOS it is spawned and builds the plan again.
final class ProcessPool {
  private final class Worker {
    let process: WorkerProcess
    /// True until a spawned worker has sent a checksum of its plan.
    var isStarting: Bool
    var job: Job?

    var status: SharedCounters { process.link.counters }

    init(_ process: WorkerProcess, isStarting: Bool) {
      self.process = process
      self.isStarting = isStarting
    }
  }

  private let plan: WorkPlan
  private let order: WorkOrder
  private let size: Int
  private lazy var checksum: Bytes = plan.checksum
  /// Whether a spawned worker failed to build the same plan as the main process. Later workers would fail
  /// too.
  private var isPlanOutdated: Bool = false
  private var workers: [Worker] = []
  /// The jobs not yet assigned, as a stack: the next job is last.
  private var waiting: [Job] = []
  private var batch: BatchResult = .init()
  /// The gap reason for each file that crashed a worker or timed out.
  private var failures: [FileID: String] = [:]
  /// The failed files for which no retry produced a result.
  private var abandoned: Set<FileID> = []

  init(_ plan: WorkPlan, order: WorkOrder, workers: Int) {
    self.plan = plan
    self.order = order
    size = workers
  }

  deinit { WorkerProcess.stop(workers.map(\.process)) }

  /// Runs the jobs and returns their combined results. The workers stay alive for the next call, so that they
  /// keep what they have loaded.
  func run(_ jobs: [Job], progress: (inout BatchResult) throws -> Void) throws -> BatchResult {
    waiting = jobs.reversed()
    failures = [:]
    abandoned = []
    defer { batch = BatchResult() }
    while !waiting.isEmpty || workers.contains(where: { $0.job != nil }) {
      while workers.count < min(size, jobs.count), !waiting.isEmpty, !isPlanOutdated, let worker = start() {
        workers.append(worker)
      }
      if workers.isEmpty {
        guard isPlanOutdated else {
          throw UsageError("cannot start a worker process; check the system's limits on processes and memory")
        }
        // No worker could rebuild the plan, so fall back to threads. Every file is still read, but a crash
        // now ends the scan.
        batch.add(try ThreadPool(plan, jobs: waiting.reversed()).run(workers: size, progress: progress))
        break
      }
      for worker in workers where worker.job == nil && !worker.isStarting { assign(to: worker) }
      collectReplies()
      try progress(&batch)
    }
    recordFailures()
    return batch
  }

  private func start() -> Worker? {
    #if os(Linux)
      if ProcessInfo.processInfo.environment["RESIDUE_WORKERS"] != "spawn" {
        return WorkerProcess(forking: { WorkerService($0).serve(plan) }).map { Worker($0, isStarting: false) }
      }
    #endif
    guard let process = WorkerProcess(spawningWith: ExpandedTar.of(plan.evidence)) else { return nil }
    process.link.send((try? Packer.bytes(of: order)) ?? Bytes())
    return Worker(process, isStarting: true)
  }

  /// Reads a spawned worker's checksum, and stops the worker if its plan differs from the main process's.
  private func verifyPlan(of worker: Worker) {
    worker.isStarting = false
    guard worker.process.link.receive() != checksum else { return }
    isPlanOutdated = true
    stop(worker)
  }

  private func stop(_ worker: Worker) {
    WorkerProcess.stop([worker.process])
    workers.removeAll { $0 === worker }
  }

  private func assign(to worker: Worker) {
    guard let job = waiting.popLast() else { return }
    worker.job = job
    if case .scan(let units, _) = job { worker.status.unit = units.lowerBound }
    worker.status.deadline = WorkerService.nextDeadline
    worker.process.link.send((try? Packer.bytes(of: job)) ?? Bytes())
  }

  /// Waits up to 100 ms for replies, and handles workers that have replied, crashed or timed out.
  private func collectReplies() {
    let busy = workers.filter { $0.job != nil || $0.isStarting }
    let ready = WorkerProcess.ready(among: busy.map(\.process), withinMilliseconds: 100)
    for (index, worker) in busy.enumerated() {
      if worker.isStarting {
        if ready.contains(index) { verifyPlan(of: worker) }
        continue
      }
      guard ready.contains(index) else {
        if worker.status.deadline < WorkerProcess.uptime {
          recover(from: worker, "past the limit on time per file")
        }
        continue
      }
      guard let reply = worker.process.link.receive() else {
        recover(from: worker, "reading it crashed a worker")
        continue
      }
      // Assign the next job first, so that the worker is busy while its reply is decoded.
      let job = worker.job
      worker.job = nil
      assign(to: worker)
      if let done = try? Unpacker.value(BatchResult.self, in: reply) {
        batch.add(done)
      } else if let job {
        giveUp(on: job, "a worker's results were unreadable")
      }
    }
  }

  /// Stops a crashed or hung worker and queues its files again. The file that it was reading is retried
  /// alone, with the next ``FileScanner/Caution``. A picture or a key search is not retried, and becomes a
  /// gap.
  private func recover(from worker: Worker, _ reason: String) {
    stop(worker)
    guard let job = worker.job else { return }
    guard case .scan(let units, let caution) = job else {
      return giveUp(on: job, reason)
    }
    let culprit = min(max(worker.status.unit, units.lowerBound), units.upperBound - 1)
    for rest in [units.lowerBound..<culprit, culprit + 1..<units.upperBound] where !rest.isEmpty {
      waiting.append(.scan(rest, caution))
    }
    let file = plan.units[culprit]
    guard let next = FileScanner.Caution(rawValue: caution.rawValue + 1) else {
      return giveUp(on: .scan(culprit..<culprit + 1, caution), reason)
    }
    failures[file] = "\(reason); only its raw bytes were searched"
    waiting.append(.scan(culprit..<culprit + 1, next))
  }

  private func giveUp(on job: Job, _ reason: String) {
    switch job {
    case .scan(let units, _):
      for file in plan.units[units] { failures[file] = reason }
      abandoned.formUnion(plan.units[units])
      batch.files += units.count
    case .readPicture(let job):
      batch.additions.append(FileResult(file: job.file, damage: ["a picture was not read: \(reason)"]))
    case .searchKeys(let locked, _):
      let stores = locked.map(\.file)
      batch.additions += stores.map { FileResult(file: $0, damage: ["the key search failed: \(reason)"]) }
    }
  }

  /// Marks each failed file as unreadable, with the reason for its failure.
  private func recordFailures() {
    for index in batch.results.indices where !failures.isEmpty {
      guard let reason = failures.removeValue(forKey: batch.results[index].file) else { continue }
      batch.results[index].damage.insert(reason, at: 0)
      batch.results[index].status = .unreadable
    }
    for (file, reason) in failures {
      // A retry that found nothing counted the file in `unremarkable`. It now gets a result, so undo that.
      if !abandoned.contains(file) { batch.unremarkable -= 1 }
      batch.results.append(FileResult(file: file, status: .unreadable, damage: [reason]))
    }
  }
}
