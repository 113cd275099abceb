import ResidueEssentials
import ResiduePlatform

/// Runs jobs in forked workers, since a Swift trap cannot be caught. One that dies or hangs costs one file.
final class ProcessPool {
  private final class Worker {
    let process: WorkerProcess
    /// The unit being read, and the uptime in milliseconds by which it must be done.
    let status: SharedCounters
    var job: Job?

    init(process: WorkerProcess, status: SharedCounters) { (self.process, self.status) = (process, status) }
  }

  private static let (unitSlot, deadlineSlot): (Int, Int) = (0, 1)
  private static var uptime: Int { WorkerProcess.uptime }

  /// Every file gets this long, which OCR's passes fit in, and a second more for each megabyte.
  private let milliseconds: Int =
    ProcessInfo.processInfo.environment["RESIDUE_SECONDS_PER_FILE"].flatMap(UInt16.init).map {
      Int($0) * 1000
    } ?? 200_000
  private let plan: WorkPlan
  private let size: Int
  private var workers: [Worker] = []
  /// The next job is last.
  private var waiting: [Job] = []
  private var harvest: Harvest = Harvest()
  /// Why each file that took a worker down did so.
  private var casualties: [FileID: String] = [:]

  init(_ plan: WorkPlan, workers: Int) { (self.plan, size) = (plan, workers) }

  func run(_ jobs: [Job], progress: (Harvest) -> Void) throws(UsageError) -> Harvest {
    waiting = jobs.reversed()
    defer { for worker in workers { worker.process.stop() } }
    while !waiting.isEmpty || workers.contains(where: { $0.job != nil }) {
      while workers.count < size, !waiting.isEmpty, let worker = start() { workers.append(worker) }
      guard !workers.isEmpty else { throw UsageError("the system would not start a worker process") }
      for worker in workers where worker.job == nil { assign(to: worker) }
      collect()
      progress(harvest)
    }
    markCasualties()
    return harvest
  }

  private func start() -> Worker? {
    guard let status = SharedCounters(count: 2) else { return nil }
    let process = WorkerProcess { [plan, milliseconds] in
      let scanner = FileScanner(plan)
      scanner.willRead = { size in
        status[Self.deadlineSlot] = max(status[Self.deadlineSlot], Self.uptime + milliseconds) + (size >> 10)
      }
      return { request in
        let harvest = try? JSONDecoder().decode(Job.self, from: Data(request)).run(with: scanner) {
          (status[Self.unitSlot], status[Self.deadlineSlot]) = ($0, Self.uptime + milliseconds)
        }
        status[Self.deadlineSlot] = .max
        return Bytes((try? JSONEncoder().encode(harvest)) ?? Data())
      }
    }
    return process.map { Worker(process: $0, status: status) }
  }

  private func assign(to worker: Worker) {
    guard let job = waiting.popLast() else { return }
    worker.job = job
    if case .scan(let units, _) = job.task { worker.status[Self.unitSlot] = units.lowerBound }
    worker.status[Self.deadlineSlot] = Self.uptime + milliseconds
    worker.process.send(Bytes((try? JSONEncoder().encode(job)) ?? Data()))
  }

  private func collect() {
    let busy = workers.filter { $0.job != nil }
    let ready = WorkerProcess.ready(among: busy.map(\.process), withinMilliseconds: 100)
    for (index, worker) in busy.enumerated() {
      guard ready.contains(index) else {
        if worker.status[Self.deadlineSlot] < Self.uptime { bury(worker, "past the limit on time per file") }
        continue
      }
      guard let reply = worker.process.receive() else {
        bury(worker, "reading it crashed a worker")
        continue
      }
      // The worker gets its next job before its reply is decoded.
      let job = worker.job
      worker.job = nil
      assign(to: worker)
      if let done = try? JSONDecoder().decode(Harvest.self, from: Data(reply)) {
        harvest.add(done)
      } else if let job {
        giveUp(on: job, "a worker's results were unreadable")
      }
    }
  }

  /// Takes up the dead worker's job again, with more caution for the file that it was reading.
  private func bury(_ worker: Worker, _ reason: String) {
    worker.process.stop()
    workers.removeAll { $0 === worker }
    guard let job = worker.job else { return }
    guard case .scan(let units, let caution) = job.task else {
      return giveUp(on: job, "the key search failed: \(reason)")
    }
    let culprit = min(max(worker.status[Self.unitSlot], units.lowerBound), units.upperBound - 1)
    for rest in [units.lowerBound..<culprit, culprit + 1..<units.upperBound] where !rest.isEmpty {
      waiting.append(Job(task: .scan(rest, caution)))
    }
    let file = plan.units[culprit]
    guard let next = FileScanner.Caution(rawValue: caution.rawValue + 1) else {
      return giveUp(on: Job(task: .scan(culprit..<culprit + 1, caution)), reason)
    }
    casualties[file] = "\(reason); only its raw bytes were searched"
    waiting.append(Job(task: .scan(culprit..<culprit + 1, next)))
  }

  private func giveUp(on job: Job, _ reason: String) {
    switch job.task {
    case .scan(let units, _):
      for file in plan.units[units] { casualties[file] = reason }
      harvest.files += units.count
    case .searchRealmKey(let realm): casualties[realm] = reason
    }
  }

  private func markCasualties() {
    for index in harvest.results.indices where !casualties.isEmpty {
      guard let reason = casualties.removeValue(forKey: harvest.results[index].file) else { continue }
      harvest.results[index].damage.insert(reason, at: 0)
      harvest.results[index].status = .unreadable
    }
    harvest.results += casualties.map { FileResult(file: $0.key, status: .unreadable, damage: [$0.value]) }
  }
}
