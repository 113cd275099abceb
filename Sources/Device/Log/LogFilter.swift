import ResidueModel

/// Selects one process's messages from the syslog relay, which sends lines such as
/// `May  4 17:19:02 iPhone Bank(CFNetwork)[412] <Notice>: text`.
struct LogFilter {
  private static let timestampLength: Int = 16
  /// The length to which the kernel cuts a process's name.
  private static let longestName: Int = 31

  private let process: Bytes
  private let deviceName: Bytes
  private var acceptedLast: Bool = false

  init(process: String, deviceName: String) {
    self.process = Bytes(utf8: process)
    self.deviceName = Bytes(utf8: deviceName + " ")
  }

  /// Returns whether the process sent `message`. A message without a header continues the previous message,
  /// and gets the same answer.
  mutating func accepts(_ message: Bytes) -> Bool {
    guard message.has(":", at: 9), message.has(":", at: 12), let end = message.find("] <") else {
      return acceptedLast
    }
    let header = message.slice(upTo: end).slice(from: Self.timestampLength)
    // The process name follows the device's name, which is either one word (`Maras-iPhone Bank[412]`) or the
    // full name with its spaces (`Mara's iPhone Bank[412]`). Both positions are tried.
    let senders = [
      header.find(byte: UInt8(ascii: " ")).map { $0 + 1 },
      header.hasPrefix(deviceName) ? deviceName.count : nil,
    ]
    acceptedLast = senders.compactMap { $0.map(header.slice(from:)) }.contains { sender in
      sender.hasPrefix(process.slice(upTo: Self.longestName))
        && (process.count >= Self.longestName || sender.has("[", at: process.count)
          || sender.has("(", at: process.count))
    }
    return acceptedLast
  }

  /// Decodes the relay's vis(3) escapes, such as `\M-C\M-$` for `ä`. A canary with such a letter would not be
  /// found in the escaped text.
  static func unescaped(_ message: Bytes) -> Bytes {
    var output: [UInt8] = []
    var position = 0
    while position < message.count {
      let (byte, length) =
        message[position].is("\\") ? escape(at: message.slice(from: position)) : (message[position], 1)
      output.append(byte)
      position += length
    }
    return Bytes(output)
  }

  private static func escape(at text: Bytes) -> (byte: UInt8, length: Int) {
    if text.count > 3, text.hasPrefix("\\M-") { return (text[3] | 0x80, 4) }
    if text.count > 3, text.hasPrefix("\\M^") { return (text[3] ^ 0x40 | 0x80, 4) }
    if text.count > 2, text.hasPrefix("\\^") { return (text[2] ^ 0x40, 3) }
    if text.count > 3, text[1].isDigit, let byte = UInt8(text.slice(1..<4).string, radix: 8) {
      return (byte, 4)
    }
    return (text[0], text.hasPrefix("\\\\") ? 2 : 1)
  }
}
