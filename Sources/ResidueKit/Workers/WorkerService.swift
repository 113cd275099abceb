import ResidueEssentials
import ResiduePlatform

/// The main loop of a worker process, which answers each ``Job`` with a ``BatchResult``.
struct WorkerService {
  /// The time limit for one file, which is long enough for all of OCR's passes. Each megabyte adds a second.
  static let millisecondsPerFile: Int =
    ProcessInfo.processInfo.environment["RESIDUE_SECONDS_PER_FILE"].flatMap(UInt16.init).map {
      Int($0) * 1000
    }
    ?? 200_000

  static var nextDeadline: Int { WorkerProcess.uptime + millisecondsPerFile }

  private let link: WorkerLink

  init(_ link: WorkerLink) { self.link = link }

  /// Answers jobs until the main process closes the connection.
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
  /// The index in ``WorkPlan/units`` of the file that the worker is reading.
  var unit: Int {
    get { self[0] }
    set { self[0] = newValue }
  }

  /// The system uptime, in milliseconds, by which the worker must finish its current file.
  var deadline: Int {
    get { self[1] }
    set { self[1] = newValue }
  }
}
