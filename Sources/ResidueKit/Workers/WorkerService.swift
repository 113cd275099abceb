import ResidueEssentials
import ResiduePlatform

/// What runs in a worker process: it answers each ``Job`` with a ``BatchResult``.
struct WorkerService {
  /// Every file gets this long, which OCR's passes fit in, and a second more for each megabyte.
  static let millisecondsPerFile: Int =
    ProcessInfo.processInfo.environment["RESIDUE_SECONDS_PER_FILE"].flatMap(UInt16.init).map {
      Int($0) * 1000
    }
    ?? 200_000

  static var nextDeadline: Int { WorkerProcess.uptime + millisecondsPerFile }

  private let link: WorkerLink

  init(_ link: WorkerLink) { self.link = link }

  /// Returns when the parent has gone.
  func serve(_ plan: WorkPlan) {
    let status = link.counters
    let scanner = FileScanner(plan)
    scanner.willRead = { size in status.deadline = max(status.deadline, Self.nextDeadline) + (size >> 10) }
    scanner.willReadPicture = { status.deadline = max(status.deadline, Self.nextDeadline) }
    while let request = link.receive() {
      let batch = try? Unpacker.value(Job.self, in: request).run(with: scanner) { unit in
        status.unit = unit
        status.deadline = Self.nextDeadline
        return true
      }
      status.deadline = .max
      link.send((try? batch.map(Packer.bytes)) ?? Bytes())
    }
  }
}

extension SharedCounters {
  /// The position of the unit that the worker is reading.
  var unit: Int {
    get { self[0] }
    set { self[0] = newValue }
  }

  /// The uptime by which it must be done.
  var deadline: Int {
    get { self[1] }
    set { self[1] = newValue }
  }
}
