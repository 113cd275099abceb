import ResidueEssentials
import ResidueReporting

/// Reads a file again to get the values around one match, for `residue show`.
///
/// It walks the file twice, first to find the match's record and then to collect that record's values, so
/// that it keeps only what it will print.
struct ExcerptReader {
  private static let mostValues: Int = 40
  /// The most levels by which a shown value may branch off from the match's key path. For a match at
  /// `user › token`, `user › address › city` is shown, but nothing deeper.
  private static let deepestBranch: Int = 2

  private let match: Match
  private let file: FileID
  private let located: LocatedFinding

  init(of match: Match, in file: FileID, located: LocatedFinding) {
    self.match = match
    self.file = file
    self.located = located
  }

  func excerpt() -> FindingProof.Excerpt {
    var observed: Walker.ObservedMatch?
    var similarity: Int = 0
    let modified = walk { walker in
      walker.observer = .matches {
        if self.similarity(of: $0.located) > similarity {
          observed = $0
          similarity = self.similarity(of: $0.located)
        }
      }
    }
    let printer = located.plan.reveal ? .revealing : located.printer
    var excerpt = FindingProof.Excerpt(
      path: printer.text(located.plan.path(of: file)), record: printer.location(match.label),
      state: match.state, modified: modified.flatMap(Timestamp.iso8601))
    excerpt.expires = match.annotations.expires
    excerpt.flags = match.annotations.flags.map(printer.texts)?.wrappedValue
    guard let observed, !match.value.isEmpty else { return excerpt }
    let own = located.standIns.text(for: match)
    var levels: [Int: [(order: Int, leaf: Walker.Leaf)]] = [:]
    var total: Int = 0
    walk { walker in
      walker.observer = .leaves { leaf in
        guard leaf.record == observed.record else { return }
        total += 1
        guard let level = Self.level(of: leaf, around: observed), levels[level]?.count ?? 0 < Self.mostValues
        else { return }
        levels[level, default: []].append((total, leaf))
      }
    }
    // Choose the matched value first, then the record's own fields, and then the other values from the
    // nearest outward.
    let chosen = levels.sorted { rank($0.key) > rank($1.key) }.flatMap(\.value).prefix(Self.mostValues)
    excerpt.values = chosen.sorted { $0.order < $1.order }.map { _, leaf in
      let isOwn = Self.level(of: leaf, around: observed) == .max
      let passage = isOwn ? observed.passage.map { ExcerptValue.passage($0, isLog: leaf.isLog) } : nil
      let value = passage ?? (isOwn && !printer.isRevealing ? .withheld : Self.value(of: leaf))
      let standIn =
        isOwn ? own : located.standIns.text(forNeighbour: leaf.value.bytes?.slice(upTo: 1024).string ?? "")
      return FindingProof.Line(
        name: printer.location(
          isOwn && observed.fullKeyPath.count > leaf.keyPath.count
            ? observed.fullKeyPath : printable(leaf.keyPath, beside: observed)),
        text: printer.text(of: value, standIn: standIn),
        isFound: isOwn)
    }
    // Two variants of a picture's recognised text are searched, which can give the same line twice.
    var seen: Set<FindingProof.Line> = []
    excerpt.values.removeAll { !seen.insert($0).inserted }
    // A match in free space or binary data is not among the record's values, so add the passage that it was
    // found in.
    if !excerpt.values.contains(where: \.isFound), !isCollection(observed) {
      let text = printer.text(
        of: .passage(observed.passage ?? (match.value, match.value.indices), isLog: false), standIn: own)
      excerpt.values.append(
        FindingProof.Line(name: printer.location(match.keyPath), text: text, isFound: true))
    }
    excerpt.valuesLeftOut = total - chosen.count
    return excerpt
  }

  /// Returns `keyPath` with any name masked that could be a secret. If only some files were scanned, a secret
  /// from another file is unknown, and could be a dictionary key here. A name is then printed only if it is
  /// in the match's key path, is in the stored report, or is a SQL table's column.
  private func printable(_ keyPath: [LocationStep], beside observed: Walker.ObservedMatch) -> [LocationStep] {
    guard let safeNames = located.safeNames, !located.plan.reveal else { return keyPath }
    let isRow = match.label.contains { $0.kind == .table }
    return keyPath.enumerated().map { depth, step in
      let isSafe =
        !step.isName || isRow && depth == 0 || safeNames.contains(step.text)
        || observed.fullKeyPath.contains(step)
      return isSafe ? step : .part(LocationTemplate.mask)
    }
  }

  private static func value(of leaf: Walker.Leaf) -> ExcerptValue {
    if case .data(let bytes) = leaf.value { return .data(size: bytes.count) }
    return .text(
      leaf.value.plainText.slice(upTo: 8 * Printer.margin).string,
      time: leaf.name.flatMap { RecordTime.iso8601(of: leaf.value, named: $0) }, isMetadata: leaf.isMetadata)
  }

  /// Returns whether the matched value is a whole list or map, whose items the excerpt already shows.
  private func isCollection(_ observed: Walker.ObservedMatch) -> Bool {
    observed.passage == nil && located.plan.detector.rules[match.rule].has(.isColumn)
  }

  /// Returns the priority for showing the values at a ``level(of:around:)``, highest first. The top-level
  /// fields of a record come right after the matched value.
  private func rank(_ level: Int) -> Int { level == 0 && !match.label.isEmpty ? .max - 1 : level }

  /// Scores how well a walked value corresponds to the match, with 0 for a different value. The locations
  /// need not be equal, since ``Reconciler`` may have given the match another match's key path.
  private func similarity(of other: LocatedValue) -> Int {
    guard other.value == match.value else { return 0 }
    return 1 + (other.label == match.label ? 4 : 0) + (other.provenance.keyPath == match.keyPath ? 2 : 0)
      + (other.provenance.state == match.state ? 1 : 0)
  }

  /// Returns the number of leading keys and indices that a leaf's key path shares with the match's. Returns
  /// `.max` for the matched value itself, and nil for a leaf that is too far away to show.
  private static func level(of leaf: Walker.Leaf, around observed: Walker.ObservedMatch) -> Int? {
    let shared = zip(leaf.keyPath, observed.fullKeyPath).prefix { $0 == $1 }.count
    let branch = leaf.keyPath.dropFirst(shared)
    guard let turn = branch.first else {
      // A long text is searched in pieces with one leaf each, so pick the piece that has the passage.
      return (observed.passage.map { leaf.value.bytes?.find($0.text) != nil } ?? true) ? .max : nil
    }
    let isOtherItem =
      turn.kind == .index && shared < observed.fullKeyPath.count
      && (branch.count > 1 || shared + 1 < observed.fullKeyPath.count)
    return isOtherItem || branch.count > deepestBranch ? nil : shared
  }

  /// Scans the file with the observer that `prepare` installs, and returns the file's modification time.
  @discardableResult
  private func walk(observing prepare: (Walker) -> Void) -> Int? {
    let scanner = FileScanner(located.plan)
    prepare(scanner.walker)
    var result: FileResult?
    scanner.unlocking(file, with: located.keys[file]) {
      result = scanner.rescan(file, decrypted: $0, pictures: Limits.pictures)
    }
    return result?.modified
  }
}
