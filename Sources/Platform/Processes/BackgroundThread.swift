internal import CProcess

package enum BackgroundThread {
  private final class Work {
    let body: @Sendable () -> Void

    init(_ body: @escaping @Sendable () -> Void) { self.body = body }
  }

  /// Runs `body` on a new detached thread. Returns false if the thread could not be created.
  package static func start(stackSize: Int, _ body: @escaping @Sendable () -> Void) -> Bool {
    let work = Unmanaged.passRetained(Work(body))
    let isStarted = residue_start_thread(stackSize, work.toOpaque()) { work in
      if let work { Unmanaged<Work>.fromOpaque(work).takeRetainedValue().body() }
      return nil
    }
    if !isStarted { work.release() }
    return isStarted
  }
}
