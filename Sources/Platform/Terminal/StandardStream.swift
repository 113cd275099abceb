import ResidueEssentials
import ResidueModel

/// Standard output or standard error, unbuffered so that a forked worker has nothing to flush twice.
package struct StandardStream: Sendable {
  package static let output: StandardStream = .init(descriptor: STDOUT_FILENO)
  package static let error: StandardStream = .init(descriptor: STDERR_FILENO)

  private let descriptor: Int32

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
