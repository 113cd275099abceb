import ResidueEssentials
import ResidueModel

/// Gathers the values at the marked places of one file, as the walk comes to them.
///
/// Each item of a marked list is one value. A marked map or document is one value too, and all that it holds is masked.
final class MarkReader {
  /// A value is told from others by all of its bytes up to here.
  private static let longestValue: Int = 1 << 20

  private struct Key: Hashable {
    let rule: RuleID
    let place: String
    let owner: String?
  }

  /// False in a file without marks, where the walk asks nothing more.
  @exclusivity(unchecked) private(set) var isActive: Bool = false
  private let position: Position
  private let locator: Locator
  private let names: NameCache
  private let budget: Budget
  private let detector: Detector
  private var marks: [MarkedPlace] = []
  private var app: String?
  private var columns: [MarkedColumn] = []
  private var columnsByKey: [Key: MarkedColumn] = [:]
  /// The columns of the marked values that the walk is inside, with the marks that they belong to.
  private var open: [(mark: Int, column: MarkedColumn)] = []
  /// Steps that have two names, by their positions in the key path. A mark may use either.
  private var otherNames: [(depth: Int, step: Step)] = []

  init(_ detector: Detector, at position: Position, locator: Locator, names: NameCache, budget: Budget) {
    self.detector = detector
    self.position = position
    self.locator = locator
    self.names = names
    self.budget = budget
  }

  /// Starts on a file that has these marks, in the container of `app`.
  func begin(marks: [MarkedPlace], app: String?) {
    guard isActive || !marks.isEmpty else { return }
    self.marks = marks
    self.app = app
    isActive = !marks.isEmpty
    (columns, columnsByKey) = ([], [:])
  }

  /// The columns since the last call.
  func takeColumns() -> [MarkedColumn] {
    defer { begin(marks: marks, app: app) }
    return columns
  }

  /// Whether a mark ends in this name, which makes a CSV table worth reading cell by cell.
  func wants(column name: Bytes) -> Bool { isActive && marks.contains { $0.lastKey == name.string } }

  /// Runs `body`, in which the next step also goes by another name. In the row `{"name": "pin", "value": 1234}`, the
  /// walk is at `pin`, and a mark may call that `value`.
  @inline(__always)
  func alsoNamed<Result>(_ step: @autoclosure () -> Step?, _ body: () -> Result) -> Result {
    guard isActive, let step = step() else { return body() }
    otherNames.append((position.depth.moves, step))
    defer { otherNames.removeLast() }
    return body()
  }

  /// Takes the value in hand if its place is marked. Give the result to ``leave(_:)`` once the value has been walked.
  @inline(never)
  func enter(_ value: Value, _ context: Context) -> Int {
    guard value.items == nil, context.isJudged else { return 0 }
    if !open.isEmpty, value.members == nil, let text = Self.text(of: value) {
      for (_, column) in open { column.mask(text) }
    }
    let before = open.count
    for (number, mark) in marks.enumerated() where !open.contains(where: { $0.mark == number }) {
      guard let renamed = naming(thatFits: mark), let text = Self.text(of: value), !text.isEmpty,
        detector.freshHashes?.contains(text.valueHash) != true,
        let column = column(of: number, at: keyPath(of: mark, renamed: renamed))
      else { continue }
      column.add(text, isRemnant: context.isRemnant, listsHash: detector.freshHashes != nil) {
        var place = locator.place(ofRowAt: nil, context)
        place.site.keyPath = keyPath(of: mark, renamed: renamed)
        let sample = Sighting(value: text.detached, label: place.label, site: place.site)
        position.observe(sample, in: nil)
        return sample
      }
      if !column.marks.contains(mark) { column.marks.append(mark) }
      open.append((number, column))
    }
    // A map may be keyed by its owners, as in `{"patients": {"janedoe": …}}`.
    for member in open.isEmpty ? [] : value.members ?? []
    where !Lexicon.split(member.key).contains(where: Vocabulary.knows) {
      for (_, column) in open { column.mask(member.key) }
    }
    return open.count - before
  }

  func leave(_ entered: Int) { open.removeLast(entered) }

  /// Takes a value that the walk does not go into.
  func take(_ value: Value, _ context: Context) { if isActive { leave(enter(value, context)) } }

  /// The other names under which the mark holds the value in hand, or nil if it does not hold it.
  private func naming(thatFits mark: MarkedPlace) -> [(depth: Int, step: Step)]? {
    guard mark.isOf(app: app) || position.record?.owner.map(mark.isOf) == true else { return nil }
    for renamed in otherNames.isEmpty ? [[]] : [[], otherNames] {
      let steps = Self.steps(locator.keyPath, renamed: renamed)
      // Most values are told by their key, without the cost of wording their row.
      if let key = mark.lastKey, let last = steps.last(where: { $0.kind != .index }),
        !last.text.hasSuffix(key)
      {
        continue
      }
      if mark.holds((position.record?.place ?? []) + steps) { return renamed }
    }
    return nil
  }

  /// As for any column, keys that may be the user's data are left out. The one that the tester has named is masked
  /// instead, so that the mark still knows its finding.
  private func keyPath(of mark: MarkedPlace, renamed: [(depth: Int, step: Step)]) -> [Step] {
    let steps = Self.steps(position.moves.map(\.columnStep), renamed: renamed)
    let isColumn = steps.count == 1 ? !locator.identity.isEmpty : steps.dropLast().last?.kind == .index
    return zip(steps, steps.hidingData(isColumnOfList: isColumn, names: names)).map { step, hidden in
      step != hidden && step.text == mark.lastKey ? .key(PlaceTemplate.mask) : hidden
    }
  }

  /// Nil once the file has more places than it may, which is then a gap.
  private func column(of mark: Int, at keyPath: [Step]) -> MarkedColumn? {
    let words = locator.identity + keyPath.map { $0.kind == .index ? "[]" : $0.text }
    let key = Key(
      rule: marks[mark].rule,
      place: PlaceTemplate.of(words.joined(separator: "\0")), owner: position.record?.owner)
    // Two marks may give one value the same rule, and it counts once.
    if let known = columnsByKey[key] { return open.contains { $0.column === known } ? nil : known }
    guard let rule = detector.index(of: marks[mark].rule) else { return nil }
    guard columns.count < Limits.findings else {
      budget.giveUp(.limit("findings per file"))
      return nil
    }
    columns.append(MarkedColumn(rule: rule))
    columnsByKey[key] = columns.last
    return columns.last
  }

  private static func steps(_ steps: [Step], renamed: [(depth: Int, step: Step)]) -> [Step] {
    renamed.reduce(into: steps) { if $1.depth < $0.count { $0[$1.depth] = $1.step } }
  }

  /// The value as a finding holds it. For a map, that is its values with a comma between them.
  private static func text(of value: Value) -> Bytes? {
    switch value {
    case .null, .reference: return nil
    case .text(let bytes), .data(let bytes): return bytes.slice(upTo: longestValue)
    case .stream(let stream): return try? stream.source.read(at: 0, upTo: longestValue)
    case .bool(let flag): return Bytes(utf8: String(flag))
    case .integer(let number): return Bytes(utf8: String(number))
    case .real(let number): return Bytes(utf8: String(number))
    case .date(let seconds):
      // A date of birth may lie before 1970, and a damaged date beyond any calendar.
      let isWritable = abs(seconds) < 6e10
      return Bytes(
        utf8: isWritable ? Date(timeIntervalSinceReferenceDate: seconds).formatted(.iso8601) : "\(seconds)")
    case .list, .map:
      // The walk has not yet checked the depth of what lies inside, so this does not recurse.
      var (waiting, parts, size): ([Value], [Bytes], Int) = ([value], [], 0)
      while size < longestValue, let next = waiting.popLast() {
        size += 1
        if let inner = next.items ?? next.members?.map(\.value) {
          waiting += inner.reversed()
        } else if let part = text(of: next) {
          parts += parts.isEmpty ? [part] : [", ", part]
          size += part.count
        }
      }
      return Bytes(joining: parts)
    }
  }
}
