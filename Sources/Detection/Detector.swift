import ResidueModel

/// What a scan looks for, compiled once and shared by all workers.
package final class Detector: Sendable {
  package let rules: [Rule]
  package let dispatch: CarverDispatch
  let canarySet: CanarySet
  let prefilter: Prefilter
  let names: NameIndex
  let canaryRule: Int
  private let ruleIndices: [String: Int]

  package init(rules: [Rule] = Rule.builtIn, canaries: [Canary] = [], carvers: [any Carver] = []) {
    self.rules = rules
    dispatch = CarverDispatch(carvers)
    canarySet = CanarySet(canaries)
    names = NameIndex(rules)
    ruleIndices = Dictionary(rules.enumerated().map { ($1.id, $0) }) { first, _ in first }
    canaryRule = ruleIndices[Rule.canary.id] ?? 0
    prefilter = Prefilter(
      triggers: rules.enumerated().compactMap { index, rule in
        if case .shape(let shape) = rule.test { (index, shape.trigger) } else { nil }
      })
  }

  package var canaries: [Canary] { canarySet.canaries }

  package func index(ofRule id: String) -> Int? { ruleIndices[id] }

  package func hit(for fact: Fact) -> Hit? {
    index(ofRule: fact.rule).map {
      var hit = Hit(rule: $0)
      hit.keyPath = fact.place
      hit.detail = fact.detail
      return hit
    }
  }
}
