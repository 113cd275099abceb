internal import CProcess
import ResidueEssentials
import ResidueModel

/// A forked copy of this process, which answers each request with one message.
///
/// The process must have no other thread when it forks.
package final class WorkerProcess {
  private let id: pid_t
  private let requests: Int32
  private let replies: Int32

  package static var processorCount: Int { Int(residue_processor_count()) }

  /// In milliseconds, and the same in every process. It stands still while the machine sleeps.
  package static var uptime: Int { Int(residue_uptime()) }

  /// `serve` runs in the child and makes the function that answers requests. Nil if the system refuses.
  package init?(serve: () -> (Bytes) -> Bytes) {
    var (down, up): ([Int32], [Int32]) = ([-1, -1], [-1, -1])
    signal(SIGPIPE, SIG_IGN)
    let hasPipes = pipe(&down) == 0 && pipe(&up) == 0
    // The OCR program must not hold a pipe open after its worker has died.
    for end in down + up { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
    let id = hasPipes ? residue_fork_worker() : -1
    if id == 0 {
      close(down[1])
      close(up[0])
      residue_keep_freed_memory()
      let answer = serve()
      while let request = Self.receive(from: down[0]) { Self.send(answer(request), to: up[1]) }
      _exit(0)
    }
    for end in id < 0 ? down + up : [down[0], up[1]] { close(end) }
    guard id > 0 else { return nil }
    (self.id, requests, replies) = (id, down[1], up[0])
  }

  package func send(_ request: Bytes) { Self.send(request, to: requests) }

  /// Nil if the worker has died.
  package func receive() -> Bytes? { Self.receive(from: replies) }

  package func stop() {
    kill(id, SIGKILL)
    close(requests)
    close(replies)
    while waitpid(id, nil, 0) < 0, errno == EINTR {}
  }

  /// Waits until some workers have a reply or have died, and returns their indices.
  package static func ready(among workers: [WorkerProcess], withinMilliseconds wait: Int32) -> Set<Int> {
    var watched = workers.map { pollfd(fd: $0.replies, events: Int16(POLLIN), revents: 0) }
    guard poll(&watched, nfds_t(watched.count), wait) > 0 else { return [] }
    return Set(watched.indices.filter { watched[$0].revents != 0 })
  }

  private static func send(_ message: Bytes, to pipe: Int32) {
    var rest = Bytes(joining: [withUnsafeBytes(of: Int64(message.count).littleEndian) { Bytes($0) }, message])
    while !rest.isEmpty {
      let written = rest.withBuffer { write(pipe, $0.baseAddress, $0.count) }
      guard written >= 0 || errno == EINTR else { return }
      rest = rest.slice(from: written)
    }
  }

  private static func receive(from pipe: Int32) -> Bytes? {
    let length = try? receive(8, from: pipe)?.littleEndian(Int64.self, at: 0, for: "length")
    return length.flatMap { receive(Int($0), from: pipe) }
  }

  private static func receive(_ count: Int, from pipe: Int32) -> Bytes? {
    let bytes = Bytes(capacity: count) { buffer in
      var filled = 0
      while filled < count {
        let got = read(pipe, buffer.baseAddress?.advanced(by: filled), count - filled)
        guard got > 0 || (got < 0 && errno == EINTR) else { break }
        filled += max(got, 0)
      }
      return filled
    }
    return bytes.count == count ? bytes : nil
  }
}
