import ResidueMigration
import ResidueModel

/// Compares findings in the upload queues of SDKs, such as analytics events that wait to be sent.
///
/// In a queue, a file's name, whether the file is still open and whether a record is deleted all depend on
/// timing. So findings are compared by event and key across the whole queue.
struct SDKQueues {
  /// The findings of one rule and canary in one app's queue.
  private struct Queue {
    let sublocations: Sublocations
    let worst: Finding
    /// A predicate that guesses from its keys whether the queue holds a finding. Nil unless the old report is
    /// from a release that recorded no events.
    let mayHold: ((Finding) -> Bool)?
  }

  private let before: DiffSide
  private let after: DiffSide
  private let old: [DiffSide.Kind: Queue]
  private let new: [DiffSide.Kind: Queue]

  init(_ before: DiffSide, _ after: DiffSide) {
    func queues(in side: DiffSide, asBaseline: Bool) -> [DiffSide.Kind: Queue] {
      let queued = side.report.findings.filter { $0.queue != nil }
      return Dictionary(grouping: queued) { side.kind(of: $0, in: $0.queue) }.mapValues {
        Queue(
          sublocations: Sublocations($0, migration: side.migration, asBaseline: asBaseline),
          worst: $0.worstOfAll,
          mayHold: before.migration?.membershipTest(ofQueue: $0))
      }
    }
    self.before = before
    self.after = after
    old = queues(in: before, asBaseline: true)
    new = queues(in: after, asBaseline: false)
  }

  /// Returns the change for a finding of the new scan. Returns nil unless the old scan had the same kind of
  /// value in the same queue.
  func change(to finding: Finding, isAtKnownLocation: Bool) -> FindingChange? {
    guard let queue = oldQueue(of: finding), isAtKnownLocation || queue.mayHold?(finding) != false else {
      return nil
    }
    return queue.sublocations.change(to: finding, as: isAtKnownLocation ? .grew : .new)
      ?? FindingChange(finding: finding, status: .unchanged, reason: nil)
  }

  /// Returns the old scan's worst finding with the same rule and canary in the same queue. A finding in a new
  /// queue file has no pair, so it is compared with that one.
  func worst(before finding: Finding) -> Finding? { oldQueue(of: finding)?.worst }

  /// Returns whether a finding of the old scan is still in its queue, possibly in another file.
  func stillHolds(_ finding: Finding) -> Bool {
    guard let queue = new[before.kind(of: finding, in: finding.queue)] else { return false }
    return queue.mayHold?(finding) ?? queue.sublocations.unknown(in: finding).isEmpty
  }

  /// Returns the events and keys of an old finding that its queue no longer has. Returns nil if the queue no
  /// longer holds that kind of value at all.
  func vanishedSublocations(of finding: Finding) -> [Occurrence]? {
    new[before.kind(of: finding, in: finding.queue)]?.sublocations.unknown(in: finding)
  }

  private func oldQueue(of finding: Finding) -> Queue? {
    old.isEmpty ? nil : old[after.kind(of: finding, in: finding.queue)]
  }
}
