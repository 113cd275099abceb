import ResidueEssentials
import ResidueModel

/// Runs a program found on `PATH` as a filter, without a shell: bytes go to its input, and its output is
/// collected.
package struct Subprocess {
  package enum Failure: Error { case notStarted, timedOut, failed }

  private static let maxOutputBytes: Int = 64 << 20

  private let arguments: [String]
  package init(_ program: String, _ arguments: [String]) { self.arguments = [program] + arguments }

  /// Runs the program on `input`, and returns its exit status and output. If a signal ends the program, the
  /// status is 128 plus the signal's number, as in a shell.
  package func run(on input: Bytes, withErrorOutput: Bool = false, timeout: Duration) throws(Failure) -> (
    status: Int32, output: Bytes
  ) {
    let deadline = ContinuousClock.now + timeout
    // Use pipes and not sockets, because a program cannot open a socket as `/dev/stdin`.
    guard let toChild = privatePipe(), let fromChild = privatePipe() else { throw .failed }
    // Keeping the input pipe's read end open in this process prevents SIGPIPE if the program exits early.
    defer { for end in [toChild.reading, fromChild.reading] { close(end) } }
    var sending: Int32? = toChild.writing
    defer { if let sending { close(sending) } }
    let (child, failure) = spawn(
      arguments, descriptors: [toChild.reading, fromChild.writing, withErrorOutput ? fromChild.writing : nil])
    close(fromChild.writing)
    guard failure == 0 else { throw .notStarted }
    var status: Int32 = -1
    do throws(Failure) {
      let output = try Self.exchange(input, to: &sending, from: fromChild.reading, until: deadline)
      while waitpid(child, &status, WNOHANG) == 0 {
        guard ContinuousClock.now < deadline else { throw .timedOut }
        usleep(1000)
      }
      return (status & 0x7F == 0 ? status >> 8 & 0xFF : 128 + (status & 0x7F), output)
    } catch {
      kill(child, SIGKILL)
      waitForExit(of: child)
      throw error
    }
  }

  /// Sends `input` and collects the output. Writing and reading alternate, because a program that writes
  /// before it has read all of its input would otherwise deadlock.
  private static func exchange(
    _ input: Bytes, to sending: inout Int32?, from receiving: Int32, until deadline: ContinuousClock.Instant
  ) throws(Failure) -> Bytes {
    var unsent = input
    var output: [UInt8] = []
    var buffer = [UInt8](repeating: 0, count: 1 << 16)
    for case let end? in [sending, receiving] { _ = fcntl(end, F_SETFL, O_NONBLOCK) }
    while ContinuousClock.now < deadline {
      var requests = [
        pollfd(fd: receiving, events: Int16(POLLIN), revents: 0),
        pollfd(fd: sending ?? -1, events: Int16(POLLOUT), revents: 0),
      ]
      poll(&requests, 2, 50)
      if let end = sending {
        unsent = unsent.slice(from: max(unsent.withBuffer { write(end, $0.baseAddress, $0.count) }, 0))
        if unsent.isEmpty {
          close(end)
          sending = nil
        }
      }
      let received = read(receiving, &buffer, 1 << 16)
      if received == 0 || received < 0 && errno != EAGAIN && errno != EINTR { return Bytes(output) }
      output += buffer.prefix(max(received, 0))
      guard output.count <= maxOutputBytes else { throw .failed }
    }
    throw .timedOut
  }
}
