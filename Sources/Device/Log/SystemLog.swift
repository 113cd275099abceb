import ResidueModel

/// A service that streams the device's log.
protocol LogRelay {
  /// Waits a moment at most. Nil unless that completed a message of the app's.
  mutating func nextMessage() throws(ServiceConnection.Lost) -> Bytes?

  /// What has come of a message of the app's that did not end.
  mutating func unfinishedMessage() -> Bytes?
}

/// One app's messages from the device's system log.
package struct SystemLog {
  package private(set) var text: [UInt8] = []
  package private(set) var messages: Int = 0
  /// False when the device went away, or the capture grew too large, before the time was up.
  package private(set) var isComplete: Bool = true
  /// False when the device offered only the older service, which starts at the level of notices.
  package let hasEveryLevel: Bool

  package init(of app: InstalledApp, on device: Device, seconds: Int, progress: (_ fraction: Double) -> Void)
    throws
  {
    let trace = try? TraceRelay(of: app, on: device)
    var relay: any LogRelay = try trace ?? SyslogRelay(of: app, on: device)
    hasEveryLevel = trace != nil
    // The log carver knows this line and the last one.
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
