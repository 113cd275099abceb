import ResidueModel

/// A client for `syslog_relay`, the device's older log service. The service sends lines of text, and no debug
/// or info messages.
struct SyslogRelay: LogRelay {
  /// The most bytes that are buffered for one message. Real messages are far shorter, so this only guards
  /// against a stream that never ends its message.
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
