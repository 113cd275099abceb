import ResidueFormats
import ResidueModel

/// Unwraps values and matches canaries and rules against every layer. Each worker owns one.
///
/// Its extensions hold the passes: `+Values` and `+Neighbours` walk trees, `+Wrappings`, `+Containers` and
/// `+Encodings` open things, `+Text` and `+Binary` search what is left, and `+Records` is the way in.
package final class Inspector {
  /// Where the walk stands. Strings are made from it only when something is found.
  enum Step {
    case key(Bytes)
    case name(String)
    case index(Int)
  }

  /// What holds for a value because of what it was found in.
  struct Context {
    var name: NameMeaning?
    var depth: Int = 0
    /// Set inside a guess, where a failure to decode means nothing.
    var isGuess: Bool = false
    /// Set inside bytes of unknown structure.
    var isFragment: Bool = false
    /// Set inside a log, which holds values and no code.
    var isLog: Bool = false

    func named(_ name: NameMeaning?) -> Context { changed { $0.name = name } }

    var unwrapped: Context { changed { $0.depth += 1 } }
    var guessed: Context { changed { $0.isGuess = true } }

    private func changed(_ change: (inout Context) -> Void) -> Context {
      var copy = self
      change(&copy)
      return copy
    }
  }

  /// The most of a file that is decoded in one piece. Larger ones are searched in overlapping chunks.
  package static let wholeFileLimit: Int = 16 << 20
  private static let hitLimit: Int = 200_000

  package let detector: Detector
  /// Sees every text and data value, with a way to ask where it lies. The Realm key search uses it.
  @exclusivity(unchecked) package var observer: ((Bytes, _ place: () -> [String]) -> Void)?

  let canaries: CanarySet
  let prefilter: Prefilter.Scratch
  let numberPrefilter: Prefilter.Scratch
  let names: NameCache
  private var patterns: [Pattern?]

  @exclusivity(unchecked) var hits: [Hit] = []
  @exclusivity(unchecked) var steps: [Step] = []
  @exclusivity(unchecked) var trail: [String] = []
  /// The part of the outermost text that is being decoded, which is where hits inside it lie.
  @exclusivity(unchecked) var origin: (text: Bytes, range: Range<Int>)?
  @exclusivity(unchecked) var survey: Survey = Survey()
  /// What this file may still decode, in bytes.
  @exclusivity(unchecked) private var budget: Int = 0
  private var problems: [String] = []

  package init(_ detector: Detector) {
    self.detector = detector
    canaries = detector.canarySet
    prefilter = Prefilter.Scratch(detector.prefilter)
    numberPrefilter = Prefilter.Scratch(detector.numberPrefilter)
    names = NameCache(detector.names)
    patterns = Array(repeating: nil, count: detector.rules.count + 1)
  }

  /// Starts on a file of `size` bytes.
  package func begin(size: Int) {
    budget = 768 << 20
    extendBudget(forSize: size)
    problems.removeAll()
  }

  /// Allows for a companion.
  package func extendBudget(forSize size: Int) {
    if hasBudget { budget += min(size, 1 << 40) * 16 }
  }

  package var hasHits: Bool { !hits.isEmpty }

  /// What has been found since the last call.
  package func takeHits() -> [Hit] {
    defer { hits = [] }
    return hits
  }

  /// Why part of the file went unread.
  package var damage: [String] { problems }

  func note(_ problem: FormatError) {
    if problems.count < 3, !problems.contains(problem.description) { problems.append(problem.description) }
  }

  /// Pays for decoding `count` bytes; false, with a gap, once the file has had its share.
  func spend(_ count: Int) -> Bool {
    budget -= min(count, 1 << 50) + 64
    guard budget < 0 else { return true }
    budget = -1
    note(.limit("decoded bytes per file"))
    return false
  }

  var hasBudget: Bool { budget >= 0 }

  func pattern(of rule: Int, _ shape: Shape) -> Pattern? {
    if patterns[rule] == nil { patterns[rule] = Pattern(shape.pattern) }
    return patterns[rule]
  }

  @inline(__always)
  func within(_ step: Step, _ body: () -> Void) {
    steps.append(step)
    body()
    steps.removeLast()
  }

  @inline(__always)
  func through(_ format: String, _ body: () -> Void) {
    trail.append(format)
    body()
    trail.removeLast()
  }

  /// Runs `body` on what `range` of `text` decodes to.
  func decoding(_ range: Range<Int>, of text: Bytes, _ body: () -> Void) {
    guard origin == nil else { return body() }
    origin = (text, range)
    body()
    origin = nil
  }

  /// Runs a second reading of the bytes whose hits start at `mark`, and keeps only what it adds.
  @inline(__always)
  func rereading(since mark: Int, _ body: () -> Void) {
    let end = hits.count
    body()
    if end > mark, hits.count > end { dropRepeats(of: mark..<end) }
  }

  private func dropRepeats(of earlier: Range<Int>) {
    let known = KnownHits(hits[earlier])
    hits[earlier.upperBound...].removeAll { known.explains($0) }
  }

  var keyPath: [String] {
    steps.map {
      switch $0 {
      case .key(let key): key.string
      case .name(let name): name
      case .index(let index): "[\(index)]"
      }
    }
  }

  func report(
    rule: Int, value: Bytes, range: Range<Int>? = nil, detail: String? = nil, _ context: Context,
    canary: Int? = nil, storedForm: Bytes? = nil
  ) {
    guard hits.count < Self.hitLimit else { return note(.limit("findings per file")) }
    var hit = Hit(rule: rule, canary: canary, value: value.detached)
    hit.keyPath = keyPath
    hit.trail = trail
    hit.detail = detail
    hit.range = origin?.range ?? range
    hit.isFragment = context.isFragment
    hit.storedForm = (storedForm ?? origin.map { $0.text.slice($0.range) })
      .flatMap { $0.count <= 512 && $0 != value ? $0.detached : nil }
    hits.append(hit)
  }

  func report(canary: Int, range: Range<Int>? = nil, storedForm: Bytes? = nil, _ context: Context) {
    report(
      rule: detector.canaryRule, value: Bytes(utf8: canaries.canaries[canary].value), range: range, context,
      canary: canary, storedForm: storedForm)
  }

  func report(_ matches: [CanarySet.Match], in bytes: Bytes, _ context: Context) {
    guard !matches.isEmpty else { return }
    // A canary repeated all through a file is one leak; a few sightings show it.
    var sightings: [Int: Int] = [:]
    for match in matches.sorted(by: {
      ($0.trail.count, $0.range.lowerBound) < ($1.trail.count, $1.range.lowerBound)
    }) {
      sightings[match.canary, default: 0] += 1
      guard sightings[match.canary, default: 0] <= 20 else { continue }
      trail += match.trail
      report(canary: match.canary, range: match.range, storedForm: bytes.slice(match.range), context)
      trail.removeLast(match.trail.count)
    }
  }
}
