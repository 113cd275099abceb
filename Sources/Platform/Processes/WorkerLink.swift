import ResidueEssentials
import ResidueModel

/// One end of what joins a process and its worker: a pipe for messages each way, and shared counters.
package struct WorkerLink {
  package let counters: SharedCounters
  let incoming: Int32
  let outgoing: Int32

  /// Nil if the system refuses.
  static func pair(sharing counters: SharedCounters) -> (parent: WorkerLink, worker: WorkerLink)? {
    // A program that the worker starts must not hold a pipe open after the worker has died.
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

  /// If the other end is gone, the next ``receive()`` tells.
  package func send(_ message: Bytes) {
    let length = withUnsafeBytes(of: Int64(message.count).littleEndian) { Bytes($0) }
    try? AtomicFile.write(Bytes(joining: [length, message]), toDescriptor: outgoing)
  }

  /// Nil if the other end is gone.
  package func receive() -> Bytes? {
    let length = try? receive(8)?.littleEndian(Int64.self, at: 0, for: "length")
    return length.flatMap { receive(Int($0)) }
  }

  private func receive(_ count: Int) -> Bytes? {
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
