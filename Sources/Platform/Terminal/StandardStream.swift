import ResidueEssentials
import ResidueModel

/// Standard output or standard error, unbuffered so that a forked worker has nothing to flush twice.
package struct StandardStream: Sendable {
  package static let output: StandardStream = .init(descriptor: STDOUT_FILENO)
  package static let error: StandardStream = .init(descriptor: STDERR_FILENO)

  private let descriptor: Int32

  /// For a program to call first. A file that took a closed stream's number would get that stream's output.
  package static func fillClosedStreams() {
    for descriptor in [STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO] where fcntl(descriptor, F_GETFD, 0) < 0 {
      // A report that goes nowhere must still fail.
      _ = open("/dev/null", descriptor == STDERR_FILENO ? O_WRONLY : O_RDONLY)
    }
  }

  /// Whether it is a terminal that understands escape sequences.
  package var isTerminal: Bool {
    isatty(descriptor) == 1 && ProcessInfo.processInfo.environment["TERM"] != "dumb"
  }

  /// The terminal's width in columns; nil for a file or a pipe.
  package var width: Int? {
    var size = winsize()
    return ioctl(descriptor, UInt(TIOCGWINSZ), &size) == 0 && size.ws_col > 0 ? Int(size.ws_col) : nil
  }

  /// A reader that stops early, as `head` does, is no failure.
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
