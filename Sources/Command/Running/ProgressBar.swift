import ResidueEssentials
import ResiduePlatform

/// A progress line on standard error. It is drawn only if standard error is a terminal.
package final class ProgressBar {
  private static let eraseLine: String = "\r\u{1B}[K"

  private let isShown: Bool
  private var start: ContinuousClock.Instant?
  private var lastDrawn: ContinuousClock.Instant?
  private var timeLeft: TimeLeft = .init()

  package init(for invocation: Invocation) {
    isShown = StandardStream.error.isTerminal && !invocation.has(.quiet)
  }

  package func show(files: Int, of total: Int, bytes: Int) {
    draw(done: Double(files), of: Double(total)) {
      Self.facts(files: files, of: total, bytes: bytes, seconds: $0)
    }
  }

  package func show(_ label: String, fraction: Double) {
    draw(done: fraction, of: 1) { _ in [label] }
  }

  /// Erases the progress line. Call this method before printing anything else.
  package func clear() {
    if lastDrawn != nil { try? StandardStream.error.write(Self.eraseLine) }
    start = nil
    lastDrawn = nil
    timeLeft = TimeLeft()
  }

  /// Returns the figures beside the bar, such as `3/10 files` and `1.5 MB`. A `total` of 0 means unknown.
  static func facts(files: Int, of total: Int, bytes: Int, seconds: Double) -> [String] {
    let count = total > 0 ? "\(files)/\(total) files" : files.counting("file")
    return [count, size(Double(bytes))] + (seconds > 0 ? [size(Double(bytes) / seconds) + "/s"] : [])
  }

  /// Returns the whole progress line. If `fraction` is nil, the line has figures but no bar.
  static func line(_ facts: [String], fraction: Double?, secondsLeft: Int?) -> String {
    let bar = fraction.map { Int(min(max($0, 0), 1) * 16) }.map {
      "[" + String(repeating: "#", count: $0) + String(repeating: "-", count: 16 - $0) + "]"
    }
    let left = secondsLeft.map { $0 < 60 ? "\($0) s left" : "\($0 / 60) min left" }
    return ([bar] + facts + [left]).compactMap(\.self).joined(separator: "  ")
  }

  private static func size(_ bytes: Double) -> String {
    let (unit, name) = [(1e9, "GB"), (1e6, "MB")].first { bytes >= $0.0 } ?? (1e3, "kB")
    return "\((bytes / unit * 10).rounded(.toNearestOrEven) / 10) \(name)"
  }

  private func draw(done: Double, of total: Double, facts: (_ seconds: Double) -> [String]) {
    guard isShown else { return }
    let now = ContinuousClock.now
    if let lastDrawn, now - lastDrawn < .milliseconds(100) { return }
    let began = start ?? now
    start = began
    lastDrawn = now
    let seconds = (now - began) / .seconds(1)
    let left = timeLeft.update(done: done, of: total, at: seconds)
    let line = Self.line(facts(seconds), fraction: total > 0 ? done / total : nil, secondsLeft: left)
    // The line is cut to the terminal's width, because a line that wraps cannot be erased.
    let text = line.prefix((StandardStream.error.width ?? 80) - 1)
    try? StandardStream.error.write(Self.eraseLine + text)
  }
}
