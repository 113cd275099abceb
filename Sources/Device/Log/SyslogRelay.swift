import ResidueModel

/// The older log service. It sends lines of text, and none below the level of notices.
struct SyslogRelay: LogRelay {
  /// The system cuts messages far shorter; this only bounds a stream that never ends one.
  private static let longestMessage: Int = 1 << 20

  private let connection: ServiceConnection
  private var filter: LogFilter
  private var message: [UInt8] = []

  init(of app: InstalledApp, on device: Device) throws {
    filter = LogFilter(process: app.executable, deviceName: device.identity.name)
    connection = try ServiceConnection(to: "com.apple.syslog_relay", on: device)
  }

  mutating func nextMessage() throws(ServiceConnection.Lost) -> Bytes? {
    while message.count < Self.longestMessage {
      guard let byte = try connection.nextByte() else { return nil }
      guard byte != 0 else { break }
      message.append(byte)
    }
    return unfinishedMessage()
  }

  mutating func unfinishedMessage() -> Bytes? {
    defer { message.removeAll(keepingCapacity: true) }
    let decoded = LogFilter.unescaped(Bytes(message))
    return !decoded.isEmpty && filter.accepts(decoded) ? decoded : nil
  }
}
