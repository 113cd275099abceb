import ResidueModel

/// What a scan looks for, compiled once and shared by all workers.
package final class Detector: Sendable {
  /// Most specific first. Matches refer to a rule by its position here.
  package let rules: [Rule]
  package let runner: CarverRunner
  /// Whether each place of a canary is kept, where a scan keeps enough to show the leak.
  package let listsEveryPlace: Bool
  let canarySet: CanarySet
  let names: NameIndex
  let shapes: ShapeSet
  let exceptions: ExceptionIndex
  private let ruleIndices: [RuleID: Int]

  package init(
    rules: [Rule] = Rule.builtIn, canaries: [Canary] = [], carvers: [any Carver] = [],
    options: CarvingOptions = .init(), listsEveryPlace: Bool = false
  ) {
    let indices = Dictionary(rules.enumerated().map { ($1.ruleID, $0) }) { first, _ in first }
    self.rules = rules
    self.listsEveryPlace = listsEveryPlace
    ruleIndices = indices
    runner = CarverRunner(carvers, options: options)
    canarySet = CanarySet(canaries)
    names = NameIndex(rules)
    shapes = ShapeSet(rules, wrappings: .builtIn)
    exceptions = ExceptionIndex(RuleException.builtIn) { indices[$0] }
  }

  package var canaries: [Canary] { canarySet.canaries }

  package func index(of rule: RuleID) -> Int? { ruleIndices[rule] }
}
