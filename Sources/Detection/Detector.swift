import ResidueModel

/// What a scan looks for, compiled once and shared by all workers.
package final class Detector: Sendable {
  /// No rule, but found as one is. It takes the index after the last rule's.
  static let listedBytes: Shape = Shape(
    trigger: #"[0-9a-f]{8} [0-9a-f]{8}|(?:[ :][0-9a-fA-F]{2}){6}|\d, ?-?\d{1,3}, ?-?\d{1,3},"#,
    #"(?i)\b(?:[0-9a-f]{8}(?: [0-9a-f]{8})++(?: (?:[0-9a-f]{2}){1,3})?|[0-9a-f]{2}(?:[ :][0-9a-f]{2}\b){7,}+)\b"#
      + #"|(?<=\[)-?\d{1,3}+(?:, ?+-?\d{1,3}+){7,999}+(?=\])"#)

  package let rules: [Rule]
  package let dispatch: CarverDispatch
  package let contentDispatch: CarverDispatch
  let canarySet: CanarySet
  let prefilter: Prefilter
  let numberPrefilter: Prefilter
  let names: NameIndex
  let canaryRule: Int
  let hasTeamRules: Bool
  private let ruleIndices: [String: Int]

  package init(rules: [Rule] = Rule.builtIn, canaries: [Canary] = [], carvers: [any Carver] = []) {
    self.rules = rules
    dispatch = CarverDispatch(carvers)
    contentDispatch = dispatch.byContentAlone
    canarySet = CanarySet(canaries)
    names = NameIndex(rules)
    ruleIndices = Dictionary(rules.enumerated().map { ($1.id, $0) }) { first, _ in first }
    canaryRule = ruleIndices[Rule.canary.id] ?? 0
    hasTeamRules = rules.contains(where: \.isTeams)
    func compile(numeric: Bool) -> Prefilter {
      Prefilter(
        triggers: rules.enumerated().compactMap { index, rule in
          if case .shape(let shape) = rule.test, shape.isNumeric == numeric {
            (index, shape.trigger)
          } else {
            nil
          }
        } + (numeric ? [(rules.count, Self.listedBytes.trigger)] : []))
    }
    (prefilter, numberPrefilter) = (compile(numeric: false), compile(numeric: true))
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
