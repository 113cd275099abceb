import ResidueFormats
import ResidueModel

/// Reads text logs of any size. A log is recognised by its name, by its folder, or because its first lines
/// look like console output.
struct TextLogCarver: Carver {
  static let summary: String = "Text logs, syslog captures, the unified log and Apple System Log stores"
  private static let paths: [String] = [
    "*.log", "*.LOG", "*.log.*", "*.log-*", "*.log_*", "log.txt", "logs.txt", "*-log.txt", "*_log.txt",
    "syslog*", "*.syslog", "Logs/**/*", "logs/**/*", "Log/*", "log/*",
  ]

  let descriptor: CarverDescriptor = .init(
    kind: .log, summary: summary,
    claims: paths.map { Claim.content { head, _ in isLogText(head) }.at($0) }
      + [.content { head, _ in startsAsConsoleOutput(head) && isLogText(head) }]
  ).setting(\.recoversFreeSpace)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    // Lines are emitted in blocks, since a record for each line would cost more than the search itself. The
    // scan works out the line number of each match.
    try PlainText.forEachBlock(in: file.source) { text, firstLine, lineCount in
      sink.count(liveRecords: lineCount)
      try sink.emit(uncounted: Field("", .text(text), role: .message), firstLine: firstLine)
    }
    // `residue device log` writes this first line when the device offers only the older syslog service.
    let partial: Bytes = "residue: debug and info messages were not captured\n"
    if try file.source.read(at: 0, upTo: partial.count) == partial {
      sink.detail = "debug and info messages were not captured"
    }
    // `residue device log` writes this last line when the capture stops before its time is up.
    let lost: Bytes = "residue: this capture ended early\n"
    if try file.source.read(at: max(file.size - lost.count, 0), upTo: lost.count) == lost {
      throw FormatError.because("the capture ended early")
    }
  }

  /// Returns whether `head` is plain text. This rules out LevelDB's binary `.log` files, compressed logs,
  /// property lists and PDFs, which are read elsewhere.
  private static func isLogText(_ head: Bytes) -> Bool {
    PlainText.isText(head.slice(upTo: 1024)) && !PropertyList.isPropertyList(head) && !head.hasPrefix("%PDF")
  }

  /// Patterns for the timestamps that start a line of syslog, `NSLog` and `log show`. `9` matches a digit or
  /// a space, and `a` matches a letter.
  private static let timestamps: [Bytes] = ["aaa 99 99:99:99", "9999-99-99 99:99:99"]

  /// Returns whether one of the first two lines has a timestamp and a process id. The second line is tried
  /// because a captured log may start with a banner.
  private static func startsAsConsoleOutput(_ head: Bytes) -> Bool {
    let head = head.slice(upTo: 512)
    return [0, (head.find(byte: UInt8(ascii: "\n")) ?? head.count) + 1].contains { start in
      let line = head.slice(from: start).slice(upTo: 160)
      return timestamps.contains { starts(line, withPattern: $0) } && hasProcessID(line)
    }
  }

  private static func starts(_ line: Bytes, withPattern pattern: Bytes) -> Bool {
    line.count > pattern.count
      && zip(pattern, line).allSatisfy {
        $0.is("9") ? $1.isDigit || $1.is(" ") : $0.is("a") ? $1.isLetter : $0 == $1
      }
  }

  /// Returns whether `line` has a `[` followed by a digit, as in `Bank[412]`.
  private static func hasProcessID(_ line: Bytes) -> Bool {
    zip(line, line.dropFirst()).contains { $0.is("[") && $1.isDigit }
  }
}
