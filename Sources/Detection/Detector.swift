import ResidueModel

/// The rules, canaries, carvers and marks of a scan, compiled once and shared by all workers.
///
/// A detector holds no mutable state. Each worker makes its own ``Walker`` from the detector to search files.
package final class Detector: Sendable {
  /// The rules, from the most specific to the least. A match refers to its rule by an index into this array.
  package let rules: [Rule]
  package let runner: CarverRunner
  /// Whether every location of a known value is kept, as the `search` command needs. When false, repeats of a
  /// value in one column are merged into a single match with a count.
  package let listsEveryLocation: Bool
  /// The hashes of the values that a fresh install of the app already has. Nil unless the scan is part of a
  /// check of what the app keeps after a logout.
  ///
  /// When this is set, every column lists the hashes of its values, so that the signed-in and signed-out
  /// copies can be compared. A value from the fresh install helps to classify its column, but is not
  /// reported.
  package let freshHashes: Set<Int>?
  /// Whether the walker may skip work by using its caches. False only in the test which checks that the
  /// caches change no result.
  let usesCaches: Bool
  /// The values that are searched for literally: first the canaries, then the values from the Keychain, from
  /// captures and, when a logout is checked, from the signed-in copy of the app.
  package let known: [KnownValue]
  /// The keys and columns that the tester has marked as findings in the configuration.
  package let marks: [MarkedLocation]
  let canarySet: CanarySet
  let names: NameIndex
  let patterns: PatternSet
  let exceptions: ExceptionIndex
  private let ruleIndices: [RuleID: Int]

  package init(
    rules: [Rule] = Rule.builtIn, canaries: [Canary] = [], carvers: [any Carver] = [],
    options: CarvingOptions = .init(), listsEveryLocation: Bool = false, usesCaches: Bool = true,
    freshHashes: Set<Int>? = nil, marks: [MarkedLocation] = []
  ) {
    let indices = Dictionary(rules.enumerated().map { ($1.ruleID, $0) }) { first, _ in first }
    self.rules = rules
    self.listsEveryLocation = listsEveryLocation
    self.usesCaches = usesCaches
    self.freshHashes = freshHashes
    self.marks = marks
    ruleIndices = indices
    runner = CarverRunner(carvers, options: options)
    known = canaries.map { KnownValue(Bytes(utf8: $0.value), from: [.canary(label: $0.label)]) }
    canarySet = CanarySet(canaries)
    names = NameIndex(rules)
    patterns = PatternSet(rules, wrappings: .builtIn)
    exceptions = ExceptionIndex(RuleException.builtIn) { indices[$0] }
  }

  private init(_ other: Detector, known: [KnownValue]) {
    rules = other.rules
    runner = other.runner
    listsEveryLocation = other.listsEveryLocation
    ruleIndices = other.ruleIndices
    names = other.names
    patterns = other.patterns
    exceptions = other.exceptions
    usesCaches = other.usesCaches
    freshHashes = other.freshHashes
    marks = other.marks
    self.known = known
    let copies = known.dropFirst(other.canaries.count).map(\.bytes)
    canarySet = copies.isEmpty ? other.canarySet : CanarySet(other.canaries, secrets: copies)
  }

  /// Returns a copy of this detector that searches for the values in `known`. The array must start with this
  /// detector's canaries.
  package func searching(for known: [KnownValue]) -> Detector { Detector(self, known: known) }

  package var canaries: [Canary] { canarySet.canaries }

  package func index(of rule: RuleID) -> Int? { ruleIndices[rule] }
}
