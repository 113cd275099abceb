import ResidueEssentials

package enum PasswordPrompt {
  /// Asks for a password on the terminal, without echo. Returns nil if there is no terminal or nothing is
  /// typed.
  package static func ask(_ question: String) -> String? {
    var original = termios()
    guard isatty(STDERR_FILENO) == 1, tcgetattr(STDIN_FILENO, &original) == 0 else { return nil }
    var silent = original
    // Make Ctrl-C end the line instead of the process, so that echo is always turned back on.
    silent.c_lflag &= ~tcflag_t(ECHO | ISIG)
    let interrupt = withUnsafeMutableBytes(of: &silent.c_cc) { keys in
      keys[Int(VEOL)] = keys[Int(VINTR)]
      return keys[Int(VINTR)]
    }
    guard tcsetattr(STDIN_FILENO, TCSAFLUSH, &silent) == 0 else { return nil }
    try? StandardStream.error.write(question)
    var line: [UInt8] = []
    var key: UInt8 = 0x0A
    while read(STDIN_FILENO, &key, 1) == 1, key != 0x0A, key != interrupt { line.append(key) }
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &original)
    try? StandardStream.error.write("\n")
    guard key != interrupt else {
      raise(SIGINT)
      // `raise` returns only if the parent process left SIGINT blocked or ignored.
      exit(128 + SIGINT)
    }
    return line.isEmpty ? nil : String(decoding: line, as: UTF8.self)
  }
}
