import ResidueEssentials
import ResidueModel

/// Runs a program from `PATH` as a filter, without a shell.
package struct Subprocess {
  package enum Failure: Error { case notStarted, timedOut, failed }

  private static let mostOutput: Int = 64 << 20

  private let arguments: [String]
  private let environment: [String: String]

  /// `environment` is added to this process's own.
  package init(_ program: String, _ arguments: [String], environment: [String: String] = [:]) {
    self.arguments = [program] + arguments
    self.environment = ProcessInfo.processInfo.environment.merging(environment) { $1 }
  }

  /// What it writes if it succeeds. Its error output is discarded.
  package func output(for input: Bytes, timeout: Duration) throws(Failure) -> Bytes {
    let (status, output) = try run(on: input, timeout: timeout)
    guard status == 0 else { throw .failed }
    return output
  }

  /// Throws if it does not exit by itself.
  package func run(on input: Bytes, withErrorOutput: Bool = false, timeout: Duration) throws(Failure) -> (
    status: Int32, output: Bytes
  ) {
    let deadline = ContinuousClock.now + timeout
    let (ours, theirs) = try Self.channel()
    defer { close(ours) }
    let (child, failure) = spawn(
      arguments, descriptors: [theirs, theirs, withErrorOutput ? theirs : nil], environment: environment)
    close(theirs)
    guard failure == 0 else { throw .notStarted }
    var status: Int32 = -1
    do throws(Failure) {
      let output = try Self.exchange(input, over: ours, until: deadline)
      while waitpid(child, &status, WNOHANG) == 0 {
        guard ContinuousClock.now < deadline else { throw .timedOut }
        usleep(1000)
      }
      if status & 0x7F == 0 { return (status >> 8 & 0xFF, output) }
    } catch {
      kill(child, SIGKILL)
      while waitpid(child, &status, 0) < 0, errno == EINTR {}
      throw error
    }
    throw .failed
  }

  /// A socket pair serves as the pipe: it can be written without SIGPIPE, and no other thread's child
  /// inherits it.
  private static func channel() throws(Failure) -> (Int32, Int32) {
    #if canImport(Darwin)
      let type = SOCK_STREAM
    #else
      let type = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
    #endif
    var ends: [Int32] = [-1, -1]
    guard socketpair(AF_UNIX, type, 0, &ends) == 0 else { throw .failed }
    _ = fcntl(ends[0], F_SETFL, O_NONBLOCK)
    return (ends[0], ends[1])
  }

  /// Writes and reads in turn, since a filter may answer before it has read everything.
  private static func exchange(_ input: Bytes, over channel: Int32, until deadline: ContinuousClock.Instant)
    throws(Failure) -> Bytes
  {
    var unsent: Bytes? = input
    var output: [UInt8] = []
    var buffer = [UInt8](repeating: 0, count: 1 << 16)
    var wouldBlock: Bool { errno == EAGAIN || errno == EINTR }
    while ContinuousClock.now < deadline {
      var request = pollfd(fd: channel, events: Int16(unsent == nil ? POLLIN : POLLIN | POLLOUT), revents: 0)
      poll(&request, 1, 50)
      if let rest = unsent {
        let sent = rest.withBuffer { send(channel, $0.baseAddress, $0.count, Int32(MSG_NOSIGNAL)) }
        unsent = sent == rest.count || (sent < 0 && !wouldBlock) ? nil : rest.slice(from: sent)
        if unsent == nil { shutdown(channel, Int32(SHUT_WR)) }
      }
      let received = read(channel, &buffer, 1 << 16)
      if received == 0 || (received < 0 && !wouldBlock) { return Bytes(output) }
      output += buffer.prefix(max(received, 0))
      guard output.count <= mostOutput else { throw .failed }
    }
    throw .timedOut
  }
}
