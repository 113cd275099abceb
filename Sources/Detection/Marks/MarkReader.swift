import ResidueEssentials
import ResidueModel

/// Collects the values at the marked keys and columns of one file, as the walker visits them.
///
/// Each item of a marked list counts as one value. A marked map or document also counts as one value, and
/// everything inside it is masked in the report.
final class MarkReader {
  /// The most bytes of a marked value that are read. Values that differ only after that count as one.
  private static let longestValue: Int = 1 << 20

  private struct Key: Hashable {
    let rule: RuleID
    let location: String
    let owner: String?
  }

  /// Whether the current file has any marks. If not, the walker skips its calls to this class.
  @exclusivity(unchecked) private(set) var isActive: Bool = false
  private let position: Position
  private let locator: Locator
  private let names: NameCache
  private let budget: Budget
  private let detector: Detector
  private var marks: [MarkedLocation] = []
  private var app: String?
  private var columns: [MarkedColumn] = []
  private var columnsByKey: [Key: MarkedColumn] = [:]
  /// The marked values that the walker is currently inside, each as the index of its mark and the column that
  /// collects it.
  private var enclosing: [(mark: Int, column: MarkedColumn)] = []
  /// Alternative names for steps of the current key path, each with the step's index in that path. See
  /// ``alsoNamed(_:_:)``.
  private var otherNames: [(depth: Int, step: LocationStep)] = []

  init(_ detector: Detector, at position: Position, locator: Locator, names: NameCache, budget: Budget) {
    self.detector = detector
    self.position = position
    self.locator = locator
    self.names = names
    self.budget = budget
  }

  /// Resets the reader for a new file. `app` is the app whose container holds the file.
  func begin(marks: [MarkedLocation], app: String?) {
    guard isActive || !marks.isEmpty else { return }
    self.marks = marks
    self.app = app
    isActive = !marks.isEmpty
    columns = []
    columnsByKey = [:]
  }

  /// Returns the columns collected since the last call, and clears them.
  func takeColumns() -> [MarkedColumn] {
    defer { begin(marks: marks, app: app) }
    return columns
  }

  /// Returns whether a mark's location ends in `name`, which makes a CSV table with that column worth reading
  /// cell by cell.
  func wants(column name: Bytes) -> Bool { isActive && marks.contains { $0.lastKey == name.string } }

  /// Runs `body` with `step` as an alternative name for the next step of the key path. In
  /// `{"name": "pin", "value": 1234}`, the walker calls the number `pin`, but a mark may call it `value`.
  @inline(__always)
  func alsoNamed<Result>(_ step: @autoclosure () -> LocationStep?, _ body: () -> Result) -> Result {
    guard isActive, let step = step() else { return body() }
    otherNames.append((position.depth.moves, step))
    defer { otherNames.removeLast() }
    return body()
  }

  /// Collects `value` if the current location is marked. Returns the number of marks that begin to apply
  /// here. Pass that number to ``leave(_:)`` after the value has been walked.
  @inline(never)
  func enter(_ value: Value, _ context: Context) -> Int {
    guard value.items == nil, context.isProfiled else { return 0 }
    if !enclosing.isEmpty, value.members == nil, let text = Self.text(of: value) {
      for (_, column) in enclosing { column.mask(text) }
    }
    let before = enclosing.count
    for (number, mark) in marks.enumerated() where !enclosing.contains(where: { $0.mark == number }) {
      guard let renamed = alternativeNames(matching: mark), let text = Self.text(of: value), !text.isEmpty,
        detector.freshHashes?.contains(text.valueHash) != true,
        let column = column(of: number, at: keyPath(of: mark, renamed: renamed))
      else { continue }
      column.add(text, isRemnant: context.isRemnant, listsHash: detector.freshHashes != nil) {
        var row = locator.location(ofRowAt: nil, context)
        row.provenance.keyPath = keyPath(of: mark, renamed: renamed)
        let sample = LocatedValue(value: text.detached, label: row.label, provenance: row.provenance)
        position.observe(sample, in: nil)
        return sample
      }
      if !column.marks.contains(mark) { column.marks.append(mark) }
      enclosing.append((number, column))
    }
    // The keys of a marked map may be personal data too, as in `{"patients": {"janedoe": …}}`, so keys with
    // no known word are masked.
    for member in enclosing.isEmpty ? [] : value.members ?? []
    where !Lexicon.split(member.key).contains(where: Vocabulary.knows) {
      for (_, column) in enclosing { column.mask(member.key) }
    }
    return enclosing.count - before
  }

  func leave(_ entered: Int) { enclosing.removeLast(entered) }

  /// Collects `value` if its location is marked. Use this for a value whose content the walker does not
  /// enter.
  func take(_ value: Value, _ context: Context) { if isActive { leave(enter(value, context)) } }

  /// Tests `mark` against the current location. Returns an empty array if it matches the key path as it is,
  /// ``otherNames`` if it matches only with those names, and nil if it does not match.
  private func alternativeNames(matching mark: MarkedLocation) -> [(depth: Int, step: LocationStep)]? {
    guard mark.isOf(app: app) || position.record?.owner.map(mark.isOf) == true else { return nil }
    for renamed in otherNames.isEmpty ? [[]] : [[], otherNames] {
      let steps = Self.steps(locator.keyPath, renamed: renamed)
      // Comparing the last key rules out most values, and is much cheaper than formatting the whole location.
      if let key = mark.lastKey, let last = steps.last(where: { $0.kind != .index }),
        !last.text.hasSuffix(key)
      {
        continue
      }
      if mark.covers((position.record?.location ?? []) + steps) { return renamed }
    }
    return nil
  }

  /// Returns the key path under which a marked value is reported. Keys that may be user data, such as
  /// `Sertraline` in `medications › Sertraline`, are hidden. If the mark ends in such a key, the key becomes
  /// `‹redacted›`, which ``MarkedLocation/hasMade(_:)`` treats as a wildcard.
  private func keyPath(of mark: MarkedLocation, renamed: [(depth: Int, step: LocationStep)]) -> [LocationStep]
  {
    let steps = Self.steps(position.moves.map(\.columnStep), renamed: renamed)
    let isColumn = steps.count == 1 ? !locator.identity.isEmpty : steps.dropLast().last?.kind == .index
    return zip(steps, steps.hidingData(isColumnOfList: isColumn, names: names)).map { step, hidden in
      step != hidden && step.text == mark.lastKey ? .key(LocationTemplate.mask) : hidden
    }
  }

  /// Returns the column that collects a mark's values at `keyPath`, creating it if needed. Returns nil if the
  /// value is already counted, if the rule is unknown, or if the file has too many columns, which records a
  /// gap.
  private func column(of mark: Int, at keyPath: [LocationStep]) -> MarkedColumn? {
    let words = locator.identity + keyPath.map { $0.kind == .index ? "[]" : $0.text }
    let key = Key(
      rule: marks[mark].rule, location: LocationTemplate.of(words.joined(separator: "\0")),
      owner: position.record?.owner)
    // If two marks give one value the same rule, the value is counted only once.
    if let known = columnsByKey[key] { return enclosing.contains { $0.column === known } ? nil : known }
    guard let rule = detector.index(of: marks[mark].rule) else { return nil }
    guard columns.count < Limits.findings else {
      budget.giveUp(.limit("findings per file"))
      return nil
    }
    columns.append(MarkedColumn(rule: rule))
    columnsByKey[key] = columns.last
    return columns.last
  }

  private static func steps(_ steps: [LocationStep], renamed: [(depth: Int, step: LocationStep)])
    -> [LocationStep]
  {
    renamed.reduce(into: steps) { if $1.depth < $0.count { $0[$1.depth] = $1.step } }
  }

  /// Returns `value` as the text that a finding holds. The values in a list or map are joined with commas.
  private static func text(of value: Value) -> Bytes? {
    switch value {
    case .null, .reference: return nil
    case .text(let bytes), .data(let bytes): return bytes.slice(upTo: longestValue)
    case .stream(let stream): return try? stream.source.read(at: 0, upTo: longestValue)
    case .bool(let flag): return Bytes(utf8: String(flag))
    case .integer(let number): return Bytes(utf8: String(number))
    case .real(let number): return Bytes(utf8: String(number))
    case .date(let seconds):
      // Dates before 1970 are valid, such as a date of birth, but a damaged date may be too large to format.
      let isWritable = abs(seconds) < 6e10
      return Bytes(
        utf8: isWritable ? Date(timeIntervalSinceReferenceDate: seconds).formatted(.iso8601) : "\(seconds)")
    case .list, .map:
      // Uses a stack instead of recursion, because the walker has not yet checked how deeply the value is
      // nested.
      var waiting: [Value] = [value]
      var parts: [Bytes] = []
      var size = 0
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
