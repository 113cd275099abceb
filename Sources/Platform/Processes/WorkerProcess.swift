internal import CProcess
import ResidueEssentials
import ResidueModel

/// A child process that runs this program's own code, so that a crash on a bad file does not end the scan.
package final class WorkerProcess {
  /// The descriptor numbers at which a spawned worker finds its pipes, counters and optional file.
  private enum Inherited: Int32, CaseIterable {
    case incoming = 3
    case outgoing, counters, file
  }

  private static let workerArgument: String = "--serve-as-worker"

  package let link: WorkerLink
  private let id: pid_t

  package static var processorCount: Int { Int(residue_processor_count()) }

  /// The time in milliseconds on a clock that all processes share. The clock stops while the machine sleeps.
  package static var uptime: Int { Int(residue_uptime()) }

  #if os(Linux)
    /// Forks a worker that runs `serve`. This process must have no other threads. Fails if the fork does.
    ///
    /// This is unavailable on macOS, where Apple's frameworks must not be used after a fork.
    package convenience init?(forking serve: (WorkerLink) -> Void) {
      self.init(SharedCounters(withDescriptor: false)) { parent, worker in
        let id = residue_fork()
        guard id == 0 else { return id }
        parent.closePipes()
        residue_become_worker()
        serve(worker)
        _exit(0)
      }
    }
  #endif

  /// Starts a new instance of this program as a worker, which inherits the open `file`. The program must call
  /// ``serveIfSpawned(_:)`` at startup. Fails if the process cannot be started.
  package convenience init?(spawningWith file: RegularFile?) {
    var path = [CChar](repeating: 0, count: Int(PATH_MAX))
    guard residue_own_executable(&path, UInt32(path.count)) else { return nil }
    let program = String(
      decoding: path.prefix { $0 != 0 }.map(UInt8.init(truncatingIfNeeded:)), as: UTF8.self)
    self.init(SharedCounters(withDescriptor: true)) { _, worker in
      let sources = [worker.incoming, worker.outgoing, worker.counters.descriptor, file?.descriptor]
      // The child receives these as descriptors 3 to 6. Copy them to higher numbers first, so that assigning
      // one of those four cannot overwrite a descriptor that is still needed.
      let copies = sources.map { $0.map { fcntl($0, F_DUPFD_CLOEXEC, Inherited.file.rawValue + 1) } }
      defer { for case let copy? in copies { close(copy) } }
      let (child, failure) = spawn([program, Self.workerArgument], descriptors: [nil, nil, nil] + copies)
      return failure == 0 ? child : -1
    }
  }

  private init?(_ counters: SharedCounters?, start: (_ parent: WorkerLink, _ worker: WorkerLink) -> pid_t) {
    signal(SIGPIPE, SIG_IGN)
    guard let (parent, worker) = counters.flatMap(WorkerLink.pair) else { return nil }
    let id = start(parent, worker)
    worker.closePipes()
    guard id > 0 else {
      parent.closePipes()
      return nil
    }
    self.id = id
    link = parent
  }

  /// In a spawned worker, runs `serve` with the inherited file and then exits. In any other process, does
  /// nothing.
  package static func serveIfSpawned(_ serve: (WorkerLink, RegularFile?) -> Void) {
    guard CommandLine.arguments.dropFirst() == [workerArgument],
      let counters = SharedCounters(descriptor: Inherited.counters.rawValue)
    else { return }
    for descriptor in Inherited.allCases { _ = fcntl(descriptor.rawValue, F_SETFD, FD_CLOEXEC) }
    residue_become_worker()
    // Exit when the parent does. A hung worker would not notice its pipe closing, and macOS has no way to end
    // a process together with its parent.
    let parent = getppid()
    _ = BackgroundThread.start(stackSize: 1 << 20) {
      while getppid() == parent { sleep(1) }
      _exit(0)
    }
    serve(
      WorkerLink(
        counters: counters, incoming: Inherited.incoming.rawValue, outgoing: Inherited.outgoing.rawValue),
      try? RegularFile(descriptor: Inherited.file.rawValue))
    _exit(0)
  }

  package static func stop(_ workers: [WorkerProcess]) {
    for worker in workers { kill(worker.id, SIGKILL) }
    for worker in workers {
      worker.link.closePipes()
      waitForExit(of: worker.id)
    }
  }

  /// Waits until some workers have replied or died, and returns their indices. The set is empty on timeout.
  package static func ready(among workers: [WorkerProcess], withinMilliseconds wait: Int32) -> Set<Int> {
    var watched = workers.map { pollfd(fd: $0.link.incoming, events: Int16(POLLIN), revents: 0) }
    guard poll(&watched, nfds_t(watched.count), wait) > 0 else { return [] }
    return Set(watched.indices.filter { watched[$0].revents != 0 })
  }
}
