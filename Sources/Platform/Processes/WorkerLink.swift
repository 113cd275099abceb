import ResidueEssentials
import ResidueModel

/// One end of the connection between the main process and a worker: a message pipe in each direction, and
/// shared counters.
package struct WorkerLink {
  package let counters: SharedCounters
  let incoming: Int32
  let outgoing: Int32

  /// Creates both ends of a connection. Returns nil if the pipes cannot be created.
  static func pair(sharing counters: SharedCounters) -> (parent: WorkerLink, worker: WorkerLink)? {
    // The pipes close on exec, so that a program started by the worker cannot keep them open after the worker
    // dies.
    guard let down = privatePipe() else { return nil }
    guard let up = privatePipe() else {
      for end in [down.reading, down.writing] { close(end) }
      return nil
    }
    return (
      WorkerLink(counters: counters, incoming: up.reading, outgoing: down.writing),
      WorkerLink(counters: counters, incoming: down.reading, outgoing: up.writing)
    )
  }

  func closePipes() {
    close(incoming)
    close(outgoing)
  }

  /// Sends a length-prefixed message. Errors are ignored, since the next ``receive()`` reports a dead peer.
  package func send(_ message: Bytes) {
    let length = withUnsafeBytes(of: Int64(message.count).littleEndian) { Bytes($0) }
    try? AtomicFile.write(Bytes(joining: [length, message]), toDescriptor: outgoing)
  }

  /// Waits for the next message. Returns nil if the other process has closed its end or died.
  package func receive() -> Bytes? {
    let length = try? readExactly(8)?.littleEndian(Int64.self, at: 0, for: "length")
    return length.flatMap { readExactly(Int($0)) }
  }

  private func readExactly(_ count: Int) -> Bytes? {
    let bytes = Bytes(capacity: count) { buffer in
      var filled = 0
      while filled < count {
        let got = read(incoming, buffer.baseAddress?.advanced(by: filled), count - filled)
        guard got > 0 || (got < 0 && errno == EINTR) else { break }
        filled += max(got, 0)
      }
      return filled
    }
    return bytes.count == count ? bytes : nil
  }
}
