import ResidueFormats
import ResidueModel

/// Reads text logs of any size, known by their name, their folder or their first lines.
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
    // A record for each line would cost more than searching it. The scan works out a hit's own line.
    try PlainText.forEachBlock(in: file.source) { text, firstLine, lineCount in
      sink.count(liveRecords: lineCount)
      try sink.emit(uncounted: Field("", .text(text), role: .message), firstLine: firstLine)
    }
    // `residue device log` starts with this when the device offers only the older log service.
    let partial: Bytes = "residue: debug and info messages were not captured\n"
    if try file.source.read(at: 0, upTo: partial.count) == partial {
      sink.detail = "debug and info messages were not captured"
    }
    // `residue device log` signs off with this when it loses the device.
    let lost: Bytes = "residue: this capture ended early\n"
    if try file.source.read(at: max(file.size - lost.count, 0), upTo: lost.count) == lost {
      throw FormatError.because("the capture ended early")
    }
  }

  /// Leaves LevelDB's binary `.log` files, compressed logs and property lists to others.
  private static func isLogText(_ head: Bytes) -> Bool {
    PlainText.isText(head.slice(upTo: 1024)) && !PropertyList.isPropertyList(head) && !head.hasPrefix("%PDF")
  }

  /// How syslog, `NSLog` and `log show` start a line: `9` is a digit or padding and `a` a letter.
  private static let timestamps: [Bytes] = ["aaa 99 99:99:99", "9999-99-99 99:99:99"]

  /// Whether one of the first two lines has a timestamp and a process; a capture may start with a banner.
  private static func startsAsConsoleOutput(_ head: Bytes) -> Bool {
    let head = head.slice(upTo: 512)
    return [0, (head.find(byte: UInt8(ascii: "\n")) ?? head.count) + 1].contains { start in
      let line = head.slice(from: start).slice(upTo: 160)
      return timestamps.contains { fits(line, $0) } && hasProcess(line)
    }
  }

  private static func fits(_ line: Bytes, _ shape: Bytes) -> Bool {
    line.count > shape.count
      && zip(shape, line).allSatisfy {
        $0.is("9") ? $1.isDigit || $1.is(" ") : $0.is("a") ? $1.isLetter : $0 == $1
      }
  }

  private static func hasProcess(_ line: Bytes) -> Bool {
    zip(line, line.dropFirst()).contains { $0.is("[") && $1.isDigit }
  }
}
