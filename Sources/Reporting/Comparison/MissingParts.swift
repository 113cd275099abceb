import ResidueDetection
import ResidueModel

/// The parts of a test run (its steps, tests or shards) that a baseline has and the new run lacks.
///
/// If the baseline has `SignIn`, `Chat` and `Checkout` and the run has `SignIn` and `Checkout`, then `Chat`
/// is missing. Parts with the same name are counted: with three named `pulled` in the baseline and two in the
/// run, one is missing.
struct MissingParts {
  private struct Part {
    let position: Int
    let name: String
    /// Whether `--part` gave the name. Otherwise it is the evidence's file name, which may differ in each
    /// run.
    let isNamed: Bool
    let words: [Bytes]
    let template: String
    let pattern: NamePattern

    static func all(in report: Report) -> [Part] {
      report.sources.enumerated().map { position, source in
        let name = source.partName
        return Part(
          position: position, name: name, isNamed: source.part != nil,
          words: Bytes(utf8: name).split { !$0.isAlphanumeric }.map { Bytes($0) },
          template: LocationTemplate.of(LocationTemplate.replacingMasksWithIDs(name)),
          pattern: NamePattern(name))
      }
    }

    /// Returns whether two names differ only by something generated, such as a UUID, a date or a temporary
    /// folder's suffix. They may also differ by a mask, if only one scan found the masked value.
    func isAlike(_ other: Part) -> Bool {
      guard !LocationTemplate.differOnlyByMasks(name, other.name) else { return true }
      guard !isNamed, !other.isNamed else { return false }
      let differing = words.count == other.words.count ? zip(words, other.words).filter { $0 != $1 } : []
      // `shard-2` and `shard-3` are different parts. A longer number may be a counter or a date, and so is
      // not ruled out here.
      if differing.count == 1, differing[0].0.count == 1, differing[0].1.count == 1 { return false }
      // `mktemp` generates suffixes of a fixed length, so if one suffix is clearly random, the other is too.
      // A score below -4 bits means that text is far more likely random than a name.
      if differing.count == 1, words.count > 1, case (let own, let theirs) = differing[0],
        own.count == theirs.count,
        own.count >= 6, min(own.bitsForName, theirs.bitsForName) < -4
      {
        return true
      }
      return template == other.template || pattern.differsByIDs(from: other.pattern)
    }
  }

  /// The baseline's descriptions of the missing parts, in the baseline's order.
  let sources: Printable<[SourceDescription]>
  /// The names of the baseline's parts that may be missing. If the baseline has three parts named `pulled`
  /// and the run has two, all three are candidates.
  private let candidates: [String]
  /// The names of the baseline's parts that the run certainly has.
  private let present: Set<String>

  init(of baseline: Report, in run: Report) {
    let expected = Part.all(in: baseline)
    var (left, spare) = Self.removingEqualNames(expected, Part.all(in: run))
    // A baseline of one unnamed scan matches a run of any name, and one named scan matches one unnamed scan.
    // Baselines from before release 1.3 have no part names, so only the numbers of parts are compared.
    let isWholeRun = expected.count == 1 && (!expected[0].isNamed || spare.map(\.isNamed) == [false])
    let areNamesIgnored = isWholeRun || Release(baseline.tool.version).map { $0 < Release(1, 3) } == true
    var missing: Set<Int> = []
    var possiblyMissing: Set<String> = []
    while !left.isEmpty {
      let group = Self.takeGroup(from: &left, and: &spare) {
        areNamesIgnored && (isWholeRun || !$0.isNamed) || $0.isAlike($1)
      }
      guard group.old.count > group.newCount else { continue }
      missing.formUnion(group.old.dropFirst(group.newCount).map(\.position))
      possiblyMissing.formUnion(group.old.map(\.name))
    }
    sources = baseline.$sources.map { all in all.indices.filter(missing.contains).map { all[$0] } }
    candidates = expected.map(\.name).filter(possiblyMissing.contains)
    present = Set(expected.map(\.name)).subtracting(possiblyMissing)
  }

  var names: [String] { sources.wrappedValue.map(\.partName) }

  /// The missing parts in words, such as `the part “Chat”` or `1 of the 3 parts named “pulled”`. Nil if no
  /// part is missing.
  var phrase: String? {
    let count = sources.wrappedValue.count
    guard count > 0 else { return nil }
    let isExact = count == candidates.count && Set(candidates).count == count
    return isExact
      ? candidates.asParts
      : "\(grouped(count)) of the \(grouped(candidates.count)) parts named \(candidates.uniqued().asQuotedList)"
  }

  /// Returns whether a missing part may have had this baseline finding. If so, the finding's absence from the
  /// other parts proves nothing, because each part may have written its own copy.
  func mayHaveHad(_ finding: Finding) -> Bool {
    !candidates.isEmpty && finding.seenIn?.allSatisfy(present.contains) != true
  }

  /// Pairs old and new parts of the same name, one to one, and returns the parts that are left.
  private static func removingEqualNames(_ old: [Part], _ new: [Part]) -> (old: [Part], new: [Part]) {
    func surplus(of parts: [Part], over others: [Part]) -> [Part] {
      var counts = Dictionary(others.map { ($0.name, 1) }, uniquingKeysWith: +)
      return parts.filter {
        counts[$0.name, default: 0] -= 1
        return counts[$0.name, default: 0] < 0
      }
    }
    return (surplus(of: old, over: new), surplus(of: new, over: old))
  }

  /// Removes the first old part and all parts that `mayBeOne` links to it, directly or through other parts.
  /// Returns the old ones and the number of new ones. Two random names may each resemble a third but not each
  /// other.
  private static func takeGroup(
    from old: inout [Part], and new: inout [Part], where mayBeOne: (_ old: Part, _ new: Part) -> Bool
  ) -> (old: [Part], newCount: Int) {
    func take(from parts: inout [Part], where isTaken: (Part) -> Bool) -> [Part] {
      let taken = parts.filter(isTaken)
      let positions = Set(taken.map(\.position))
      parts.removeAll { positions.contains($0.position) }
      return taken
    }
    var latest = [old.removeFirst()]
    var group: [Part] = []
    var newCount = 0
    while !latest.isEmpty {
      group += latest
      let partners = take(from: &new) { part in latest.contains { mayBeOne($0, part) } }
      newCount += partners.count
      latest = take(from: &old) { part in partners.contains { mayBeOne(part, $0) } }
    }
    return (group, newCount)
  }
}

extension ReportDiff {
  /// The names of the parts that the old report has and the new one lacks. A name appears once for each
  /// missing part.
  package var missingParts: [String] { partsNotInRun.names }

  var partsNotInRun: MissingParts { MissingParts(of: old, in: new) }
}
