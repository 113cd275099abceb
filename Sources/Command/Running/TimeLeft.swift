/// Estimates how long a task still needs, steadily enough to be read while it is redrawn ten times a second.
///
/// ```swift
/// var estimate = TimeLeft()
/// estimate.update(done: 0, of: 100, at: 0)    // nil, since nothing shows the pace yet
/// estimate.update(done: 25, of: 100, at: 50)  // 180: 150 seconds, rounded up to whole minutes
/// ```
struct TimeLeft {
  /// There is no estimate until this much time has passed and this share of the work is done, because the
  /// pace at the start is unreliable.
  private static let warmUp: (seconds: Double, share: Double) = (3, 0.01)
  /// The estimate is smoothed, so that a change of pace takes up to about this many seconds to show.
  private static let longestLag: Double = 15
  /// The figure that is shown rises only once the estimate exceeds it by this factor.
  private static let tolerance: Double = 1.25

  /// The progress and time at which the current stage began. A new total starts a new stage, as when a scan
  /// turns from files to pictures.
  private var start: (done: Double, total: Double, time: Double)?
  private var last: (left: Double, shown: Double, time: Double)?

  /// Returns the seconds that are left, or nil while there is no estimate. The result is rounded up to five
  /// seconds, or to whole minutes above a minute.
  mutating func update(done: Double, of total: Double, at time: Double) -> Int? {
    guard let start, start.total == total else {
      self.start = (done, total, time)
      last = nil
      return nil
    }
    let elapsed = time - start.time
    let progress = done - start.done
    guard done < total, elapsed >= Self.warmUp.seconds, progress > (total - start.done) * Self.warmUp.share
    else { return nil }
    var left = elapsed * (total - done) / progress
    if let last {
      // Blends the new estimate with the previous one, less the time that has passed since. Near the end,
      // `lag` shrinks so that the new estimate weighs more.
      let step = time - last.time
      let lag = min(Self.longestLag, left / 4)
      left += (max(last.left - step, 0) - left) * lag / (lag + step)
    }
    let unit: Double = left > 60 ? 60 : 5
    var shown = max((left / unit).rounded(.up), 1) * unit
    if let last, left < last.shown * Self.tolerance { shown = min(shown, last.shown) }
    last = (left, shown, time)
    return Int(shown)
  }
}
