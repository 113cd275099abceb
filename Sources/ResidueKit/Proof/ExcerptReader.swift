import ResidueEssentials
import ResidueReporting

/// Reads a file again for the values around one match. It walks twice, first for the record and then for
/// its values, so that it holds only what it will show.
struct ExcerptReader {
  private static let mostValues: Int = 40
  /// How far below the way to the match a value may lie.
  private static let deepestAside: Int = 2

  private let match: Match
  private let file: FileID
  private let located: LocatedFinding

  init(of match: Match, in file: FileID, located: LocatedFinding) {
    (self.match, self.file, self.located) = (match, file, located)
  }

  func excerpt() -> FindingProof.Excerpt {
    var (scene, likeness): (Walker.Scene?, Int) = (nil, 0)
    let modified = walk { walker in
      walker.observer = .scenes {
        if self.likeness(of: $0.sighting) > likeness {
          (scene, likeness) = ($0, self.likeness(of: $0.sighting))
        }
      }
    }
    let printer = located.plan.reveal ? .revealing : located.printer
    var excerpt = FindingProof.Excerpt(
      path: printer.text(located.plan.path(of: file)), record: printer.place(match.label),
      state: match.state, modified: modified.flatMap(Timestamp.iso8601))
    excerpt.expires = match.annotations.expires
    excerpt.flags = match.annotations.flags.map(printer.texts)?.wrappedValue
    guard let scene, !match.value.isEmpty else { return excerpt }
    let own = located.standIns.text(for: match)
    var (levels, total): ([Int: [(order: Int, leaf: Walker.Leaf)]], Int) = ([:], 0)
    walk { walker in
      walker.observer = .leaves { leaf in
        guard leaf.record == scene.record else { return }
        total += 1
        guard let level = Self.level(of: leaf, around: scene), levels[level]?.count ?? 0 < Self.mostValues
        else { return }
        levels[level, default: []].append((total, leaf))
      }
    }
    // The match's own value, then the record's own fields, then from the nearest outward.
    let chosen = levels.sorted { rank($0.key) > rank($1.key) }.flatMap(\.value).prefix(Self.mostValues)
    excerpt.values = chosen.sorted { $0.order < $1.order }.map { _, leaf in
      let isOwn = Self.level(of: leaf, around: scene) == .max
      let passage = isOwn ? scene.passage.map { ExcerptValue.passage($0, isLog: leaf.isLog) } : nil
      let value = passage ?? (isOwn && !printer.isRevealing ? .withheld : Self.value(of: leaf))
      let standIn =
        isOwn ? own : located.standIns.text(forNeighbour: leaf.value.bytes?.slice(upTo: 1024).string ?? "")
      return FindingProof.Line(
        name: printer.place(
          isOwn && scene.way.count > leaf.keyPath.count ? scene.way : printable(leaf.keyPath, beside: scene)),
        text: printer.text(of: value, standIn: standIn),
        isFound: isOwn)
    }
    // OCR's text is searched in two readings.
    var seen: Set<FindingProof.Line> = []
    excerpt.values.removeAll { !seen.insert($0).inserted }
    // Free space and binary data have no values, only what was cut out of them.
    if !excerpt.values.contains(where: \.isFound), !isSpread(scene) {
      let text = printer.text(
        of: .passage(scene.passage ?? (match.value, match.value.indices), isLog: false), standIn: own)
      excerpt.values.append(FindingProof.Line(name: printer.place(match.keyPath), text: text, isFound: true))
    }
    excerpt.valuesLeftOut = total - chosen.count
    return excerpt
  }

  /// A scan of a few files does not know the values in all the others, and one of them may be a key here. So a key off
  /// the way to the match is printed only if the stored report prints it, or if it is a column of a table.
  private func printable(_ keyPath: [Step], beside scene: Walker.Scene) -> [Step] {
    guard let safeNames = located.safeNames, !located.plan.reveal else { return keyPath }
    let isRow = match.label.contains { $0.kind == .table }
    return keyPath.enumerated().map { depth, step in
      let isSafe =
        !step.isName || isRow && depth == 0 || safeNames.contains(step.text) || scene.way.contains(step)
      return isSafe ? step : .part(PlaceTemplate.mask)
    }
  }

  private static func value(of leaf: Walker.Leaf) -> ExcerptValue {
    if case .data(let bytes) = leaf.value { return .data(size: bytes.count) }
    return .text(
      leaf.value.plainText.slice(upTo: 8 * Printer.margin).string,
      time: leaf.name.flatMap { RecordTime.reading(of: leaf.value, named: $0) }, isMetadata: leaf.isMetadata)
  }

  /// Whether the value is a list or a map, whose parts are shown already.
  private func isSpread(_ scene: Walker.Scene) -> Bool {
    scene.passage == nil && located.plan.detector.rules[match.rule].has(.isColumn)
  }

  private func rank(_ level: Int) -> Int { level == 0 && !match.label.isEmpty ? .max - 1 : level }

  /// The reconciler may have given the match another match's key path.
  private func likeness(of other: Sighting) -> Int {
    guard other.value == match.value else { return 0 }
    return 1 + (other.label == match.label ? 4 : 0) + (other.site.keyPath == match.keyPath ? 2 : 0)
      + (other.site.state == match.state ? 1 : 0)
  }

  /// How many steps the leaf shares with the way to the match; the most for its own value; nil if it is too far off.
  private static func level(of leaf: Walker.Leaf, around scene: Walker.Scene) -> Int? {
    let shared = zip(leaf.keyPath, scene.way).prefix { $0 == $1 }.count
    let aside = leaf.keyPath.dropFirst(shared)
    guard let turn = aside.first else {
      // A text that was searched in pieces has one leaf for each.
      return (scene.passage.map { leaf.value.bytes?.find($0.text) != nil } ?? true) ? .max : nil
    }
    let isOtherItem =
      turn.kind == .index && shared < scene.way.count && (aside.count > 1 || shared + 1 < scene.way.count)
    return isOtherItem || aside.count > deepestAside ? nil : shared
  }

  /// Returns when the file was last changed.
  @discardableResult
  private func walk(observing prepare: (Walker) -> Void) -> Int? {
    let scanner = FileScanner(located.plan)
    prepare(scanner.walker)
    var batch = BatchResult()
    scanner.unlocking(file, with: located.keys[file]) {
      scanner.scan(file, decrypted: $0, pictures: Limits.pictures, withStrays: false, into: &batch)
    }
    return batch.results.first?.modified
  }
}
