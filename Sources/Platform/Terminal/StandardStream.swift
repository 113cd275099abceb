import ResidueEssentials
import ResidueModel

/// Standard output or standard error. Writes are unbuffered, so a forked worker inherits no pending output
/// that it could print a second time.
package struct StandardStream: Sendable {
  package static let output: StandardStream = .init(descriptor: STDOUT_FILENO)
  package static let error: StandardStream = .init(descriptor: STDERR_FILENO)

  private let descriptor: Int32

  /// Opens `/dev/null` in place of any closed standard stream. Call this at startup: otherwise the next file
  /// to be opened would take the stream's descriptor and receive its output.
  package static func fillClosedStreams() {
    for descriptor in [STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO] where fcntl(descriptor, F_GETFD, 0) < 0 {
      // The stand-in for standard output is read-only, so that writing a report fails instead of silently
      // discarding it.
      _ = open("/dev/null", descriptor == STDERR_FILENO ? O_WRONLY : O_RDONLY)
    }
  }

  /// Whether the stream is a terminal that understands escape sequences.
  package var isTerminal: Bool {
    isatty(descriptor) == 1 && ProcessInfo.processInfo.environment["TERM"] != "dumb"
  }

  /// The terminal's width in columns; nil for a file or a pipe.
  package var width: Int? {
    var size = winsize()
    return ioctl(descriptor, UInt(TIOCGWINSZ), &size) == 0 && size.ws_col > 0 ? Int(size.ws_col) : nil
  }

  /// Writes `text`. A broken pipe is not an error, so that piping into a command such as `head` works.
  package func write(_ text: String) throws(FormatError) {
    let handler = signal(SIGPIPE, SIG_IGN)
    defer { signal(SIGPIPE, handler) }
    do {
      try AtomicFile.write(Bytes(utf8: text), toDescriptor: descriptor)
    } catch {
      guard errno == EPIPE else { throw error }
    }
  }
}
