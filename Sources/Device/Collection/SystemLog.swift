import CMobileDevice
import ResidueModel

/// One app's messages from the device's system log.
package struct SystemLog {
  /// The system cuts messages far shorter; this only bounds a stream that never ends one.
  private static let longestMessage: Int = 1 << 20

  package private(set) var text: [UInt8] = []
  package private(set) var messages: Int = 0
  /// False when the device went away, or the capture grew too large, before the time was up.
  package private(set) var isComplete: Bool = true

  package init(of app: InstalledApp, on device: Device, seconds: Int, progress: (_ fraction: Double) -> Void)
    throws
  {
    let deviceName = device.identity.name
    let relay = try Lockdown(device).connect(to: SYSLOG_RELAY_SERVICE_NAME, with: syslog_relay_client_new)
    defer { syslog_relay_client_free(relay) }
    var filter = LogFilter(process: app.executable, deviceName: deviceName)
    var message: [UInt8] = []
    let start = ContinuousClock.now
    var fraction = 0.0
    while fraction < 1, isComplete {
      // One byte at a time: over TLS, libimobiledevice 1.3 drops what it has read of a longer request
      // when that times out.
      var (byte, count): (CChar, UInt32) = (0, 0)
      let status = syslog_relay_receive_with_timeout(relay, &byte, 1, &count, 100)
      let arrived = status == SYSLOG_RELAY_E_SUCCESS && count == 1
      if arrived, byte != 0 { message.append(UInt8(truncatingIfNeeded: byte)) }
      if arrived, byte == 0 || message.count >= Self.longestMessage { take(&message, through: &filter) }
      guard !arrived || message.isEmpty else { continue }
      isComplete = (arrived || status == SYSLOG_RELAY_E_TIMEOUT) && text.count < Limits.loadedBytes
      fraction = (ContinuousClock.now - start) / .seconds(seconds)
      progress(fraction)
    }
    take(&message, through: &filter)
    if !isComplete { text += "residue: this capture ended early\n".utf8 }
  }

  private mutating func take(_ message: inout [UInt8], through filter: inout LogFilter) {
    defer { message.removeAll(keepingCapacity: true) }
    let decoded = LogFilter.unescaped(Bytes(message))
    guard !decoded.isEmpty, filter.accepts(decoded) else { return }
    text += decoded
    if !decoded.hasSuffix("\n") { text.append(0x0A) }
    messages += 1
  }
}
