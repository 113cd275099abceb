import ResidueModel

/// The patterns of the rules and of the wrappings, behind one prefilter.
final class ShapeSet: Sendable {
  enum Owner: Sendable {
    case rule(Int)
    case wrapping(Int)
  }

  /// No number that a pattern looks for is shorter.
  private static let shortestNumber: Int = 9

  let entries: [(owner: Owner, shape: Shape)]
  /// Whether a value can only match if the document around it does. A team's pattern may say `^…$`.
  let isFoundInDocuments: Bool
  private let prefilter: Prefilter
  private let numberPrefilter: Prefilter

  init(_ rules: [Rule], wrappings: WrappingTable) {
    let ofRules: [(owner: Owner, shape: Shape)] = rules.enumerated().compactMap { index, rule in
      if case .shape(let shape) = rule.test { (.rule(index), shape) } else { nil }
    }
    let entries = ofRules + wrappings.patterns.map { (.wrapping($0.position), $0.shape) }
    func compile(numeric: Bool) -> Prefilter {
      Prefilter(
        triggers: entries.indices.filter { entries[$0].shape.isNumeric == numeric }.map {
          ($0, entries[$0].shape.trigger)
        })
    }
    self.entries = entries
    isFoundInDocuments = !rules.contains { $0.origin == .team }
    prefilter = compile(numeric: false)
    numberPrefilter = compile(numeric: true)
  }

  /// One worker's means of searching.
  final class Search {
    let set: ShapeSet
    private let prefilter: Prefilter.Scratch
    private let numberPrefilter: Prefilter.Scratch
    private let budget: Budget
    /// Compiled when first needed.
    private var patterns: [Pattern?]

    init(_ set: ShapeSet, budget: Budget) {
      self.set = set
      self.budget = budget
      prefilter = Prefilter.Scratch(set.prefilter)
      numberPrefilter = Prefilter.Scratch(set.numberPrefilter)
      patterns = Array(repeating: nil, count: set.entries.count)
    }

    /// The entries that may match.
    func candidates(in text: Bytes, words: Bool, numbers: Bool) -> [Int] {
      do {
        let found = words ? try prefilter.candidates(in: text) : []
        guard numbers, text.count >= ShapeSet.shortestNumber else { return found }
        let numeric = try numberPrefilter.candidates(in: text)
        return numeric.isEmpty ? found : found + numeric
      } catch {
        budget.giveUp(error)
        return []
      }
    }

    func ranges(of entry: Int, in text: Bytes) -> [Range<Int>] {
      do {
        guard let pattern = patterns[entry] ?? Pattern(set.entries[entry].shape.pattern) else {
          throw FormatError.because("a rule's pattern does not compile")
        }
        patterns[entry] = pattern
        return try pattern.ranges(in: text)
      } catch {
        budget.giveUp(.wording(error))
        return []
      }
    }
  }
}
