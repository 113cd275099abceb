import ResidueEssentials
import ResiduePlatform

/// One line on standard error that is redrawn as work goes on. Silent unless that is a terminal.
package final class ProgressBar {
  private static let eraseLine: String = "\r\u{1B}[K"

  private let isShown: Bool
  private var start: ContinuousClock.Instant?
  private var lastDrawn: ContinuousClock.Instant?

  package init(for invocation: Invocation) {
    isShown = StandardStream.error.isTerminal && !invocation.has(.quiet)
  }

  package func show(files: Int, of total: Int, bytes: Int) {
    draw { Self.line(files: files, of: total, bytes: bytes, seconds: $0) }
  }

  package func show(_ label: String, fraction: Double) {
    draw { Self.line([label], fraction: fraction, seconds: $0) }
  }

  /// Call it before anything else is printed.
  package func clear() {
    if lastDrawn != nil { try? StandardStream.error.write(Self.eraseLine) }
    (start, lastDrawn) = (nil, nil)
  }

  /// A `total` of 0 means that it is not known.
  static func line(files: Int, of total: Int, bytes: Int, seconds: Double) -> String {
    let count = total > 0 ? "\(files)/\(total) files" : files.counting("file")
    let rate = seconds > 0 ? [size(Double(bytes) / seconds) + "/s"] : []
    return line(
      [count, size(Double(bytes))] + rate, fraction: total > 0 ? Double(files) / Double(total) : nil,
      seconds: seconds)
  }

  private static func line(_ facts: [String], fraction: Double?, seconds: Double) -> String {
    guard let fraction = fraction.map({ min(max($0, 0), 1) }) else { return facts.joined(separator: "  ") }
    let filled = Int(fraction * 16)
    var parts = [
      "[" + String(repeating: "#", count: filled) + String(repeating: "-", count: 16 - filled) + "]"
    ]
    parts += facts
    // An estimate from the first moments is noise.
    if seconds >= 1, fraction >= 0.001 {
      let left = Int(seconds * (1 - fraction) / fraction)
      parts.append("\(left / 60):\(left % 60 / 10)\(left % 10) left")
    }
    return parts.joined(separator: "  ")
  }

  private static func size(_ bytes: Double) -> String {
    let (unit, name) = [(1e9, "GB"), (1e6, "MB")].first { bytes >= $0.0 } ?? (1e3, "kB")
    return "\((bytes / unit * 10).rounded(.toNearestOrEven) / 10) \(name)"
  }

  private func draw(_ line: (_ seconds: Double) -> String) {
    guard isShown else { return }
    let now = ContinuousClock.now
    if let lastDrawn, now - lastDrawn < .milliseconds(100) { return }
    let began = start ?? now
    (start, lastDrawn) = (began, now)
    // A line that wraps cannot be erased.
    let text = line((now - began) / .seconds(1)).prefix((StandardStream.error.width ?? 80) - 1)
    try? StandardStream.error.write(Self.eraseLine + text)
  }
}
