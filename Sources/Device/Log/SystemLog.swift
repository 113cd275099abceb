import ResidueModel

/// A client for a service that streams the device's log.
protocol LogRelay {
  /// Returns the app's next message. Returns nil if nothing arrives within a short wait, or if the message is
  /// from another process.
  mutating func nextMessage() throws(ServiceConnection.Lost) -> Bytes?

  /// Returns the start of a message from the app whose end has not arrived, or nil if there is none. Called
  /// when the capture ends.
  mutating func unfinishedMessage() -> Bytes?
}

/// A capture of one app's messages from the device's system log, as text.
package struct SystemLog {
  package private(set) var text: [UInt8] = []
  package private(set) var messages: Int = 0
  /// False if the capture ended early, because the device was disconnected or the text grew too large.
  package private(set) var isComplete: Bool = true
  /// False if the device offered only the older syslog service, which omits debug and info messages.
  package let hasEveryLevel: Bool

  package init(of app: InstalledApp, on device: Device, seconds: Int, progress: (_ fraction: Double) -> Void)
    throws
  {
    let trace = try? TraceRelay(of: app, on: device)
    var relay: any LogRelay = try trace ?? SyslogRelay(of: app, on: device)
    hasEveryLevel = trace != nil
    // `TextLogCarver` looks for the exact words of this line, and of the "ended early" line below.
    if !hasEveryLevel { text += "residue: debug and info messages were not captured\n".utf8 }
    let start = ContinuousClock.now
    var fraction = 0.0
    while fraction < 1, isComplete {
      do { add(try relay.nextMessage()) } catch { isComplete = false }
      if text.count >= Limits.loadedBytes { isComplete = false }
      fraction = (ContinuousClock.now - start) / .seconds(seconds)
      progress(fraction)
    }
    add(relay.unfinishedMessage())
    if !isComplete { text += "residue: this capture ended early\n".utf8 }
  }

  private mutating func add(_ message: Bytes?) {
    guard let message else { return }
    text += message
    if !message.hasSuffix("\n") { text.append(0x0A) }
    messages += 1
  }
}
