import ResidueEssentials
import ResidueEvidence
import ResiduePlatform

/// Runs jobs in worker processes, since a Swift trap cannot be caught. One that dies or hangs costs one file.
///
/// On Linux a worker is forked and inherits the plan. On macOS it is spawned and makes the plan again.
final class ProcessPool {
  private final class Worker {
    let process: WorkerProcess
    /// True until a spawned worker has shown that its plan is ours.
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
  /// Set once a spawned worker has failed to make our plan. Later ones would fail too.
  private var isPlanOutdated: Bool = false
  private var workers: [Worker] = []
  /// The next job is last.
  private var waiting: [Job] = []
  private var batch: BatchResult = .init()
  /// Why each file that took a worker down did so.
  private var casualties: [FileID: String] = [:]
  private var abandoned: Set<FileID> = []

  init(_ plan: WorkPlan, order: WorkOrder, workers: Int) {
    self.plan = plan
    self.order = order
    size = workers
  }

  deinit { WorkerProcess.stop(workers.map(\.process)) }

  /// The workers stay for the next call, with all that they have loaded.
  func run(_ jobs: [Job], progress: (inout BatchResult) throws -> Void) throws -> BatchResult {
    (waiting, casualties, abandoned) = (jobs.reversed(), [:], [])
    defer { batch = BatchResult() }
    while !waiting.isEmpty || workers.contains(where: { $0.job != nil }) {
      while workers.count < min(size, jobs.count), !waiting.isEmpty, !isPlanOutdated, let worker = start() {
        workers.append(worker)
      }
      if workers.isEmpty {
        guard isPlanOutdated else { throw UsageError("the system would not start a worker process") }
        // Only this process has the plan now. Every file is still read, but a crash ends the scan.
        batch.add(try ThreadPool(plan, jobs: waiting.reversed()).run(workers: size, progress: progress))
        break
      }
      for worker in workers where worker.job == nil && !worker.isStarting { assign(to: worker) }
      collect()
      try progress(&batch)
    }
    markCasualties()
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

  private func admit(_ worker: Worker) {
    worker.isStarting = false
    guard worker.process.link.receive() != checksum else { return }
    isPlanOutdated = true
    dismiss(worker)
  }

  private func dismiss(_ worker: Worker) {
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

  private func collect() {
    let busy = workers.filter { $0.job != nil || $0.isStarting }
    let ready = WorkerProcess.ready(among: busy.map(\.process), withinMilliseconds: 100)
    for (index, worker) in busy.enumerated() {
      if worker.isStarting {
        if ready.contains(index) { admit(worker) }
        continue
      }
      guard ready.contains(index) else {
        if worker.status.deadline < WorkerProcess.uptime { bury(worker, "past the limit on time per file") }
        continue
      }
      guard let reply = worker.process.link.receive() else {
        bury(worker, "reading it crashed a worker")
        continue
      }
      // The worker gets its next job before its reply is decoded.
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

  /// Takes up the dead worker's job again, with more caution for the file that it was reading.
  private func bury(_ worker: Worker, _ reason: String) {
    dismiss(worker)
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
    casualties[file] = "\(reason); only its raw bytes were searched"
    waiting.append(.scan(culprit..<culprit + 1, next))
  }

  private func giveUp(on job: Job, _ reason: String) {
    switch job {
    case .scan(let units, _):
      for file in plan.units[units] { casualties[file] = reason }
      abandoned.formUnion(plan.units[units])
      batch.files += units.count
    case .readPicture(let job):
      batch.additions.append(FileResult(file: job.file, damage: ["a picture was not read: \(reason)"]))
    case .searchKeys(let locked, _):
      let stores = locked.map(\.file)
      batch.additions += stores.map { FileResult(file: $0, damage: ["the key search failed: \(reason)"]) }
    }
  }

  private func markCasualties() {
    for index in batch.results.indices where !casualties.isEmpty {
      guard let reason = casualties.removeValue(forKey: batch.results[index].file) else { continue }
      batch.results[index].damage.insert(reason, at: 0)
      batch.results[index].status = .unreadable
    }
    for (file, reason) in casualties {
      // A cautious second reading has counted it already, unless that failed too.
      if !abandoned.contains(file) { batch.unremarkable -= 1 }
      batch.results.append(FileResult(file: file, status: .unreadable, damage: [reason]))
    }
  }
}
