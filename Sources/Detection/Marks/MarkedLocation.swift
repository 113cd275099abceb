import ResidueEssentials
import ResidueFormats
import ResidueModel

/// A key or column that the tester has declared to be a finding of some rule, whatever its values look like.
///
/// A mark with the path `Documents/a.sqlite` and the location `t1 › * › c2` covers the cell `t1 › row 7 › c2`
/// in that file. A location may also be a bare key, such as `c2`.
package struct MarkedLocation: Hashable, Sendable {
  /// The detail of every occurrence that comes from a mark. Marked findings in stored reports are recognised
  /// by this text.
  package static let detail: String = "marked by the tester"
  private static let separator: String = " › "

  package let rule: RuleID
  /// A glob for the ids of the apps that the mark applies to. Nil means every app.
  private let app: String?
  private let path: String
  private let pathTemplate: String
  /// The location as the tester wrote it, and a variant with `*` for the ids in its URL, which change between
  /// test runs.
  private let locations: [String]
  /// The last key of the location. Nil if that key contains a wildcard.
  let lastKey: String?

  package init(rule: RuleID, app: String?, path: String, location: String) {
    let words = Location(printed: location).words
    let withoutIDs = words.map { $0.contains("://") ? LocationTemplate.of($0) : $0 }
    self.rule = rule
    self.app = app
    self.path = path
    pathTemplate = LocationTemplate.of(path: path, app: nil)
    locations = [location, withoutIDs.joined(separator: Self.separator)].uniqued()
    lastKey = words.last.flatMap { Glob.isLiteral($0) ? $0 : nil }
  }

  /// An id made of the rule and of short hashes of the path and the location.
  ///
  /// The id must not reveal what a report masks. The file's path may be personal data, and so may a key with
  /// a space or a non-ASCII character. They go only into an eight-bit hash, which is too short to confirm a
  /// guess.
  package var id: String {
    func hash(_ text: String, bytes: Int) -> String {
      HashFunction.sha256.hash(Bytes(utf8: text)).slice(upTo: bytes).hex
    }
    let words = Location(printed: LocationTemplate.of(locations[0])).words
    let names = words.filter { $0.utf8.allSatisfy { !$0.isSpace && $0 < 0x80 } }
    return
      "\(rule.text)/\(hash(pathTemplate + "\0" + words.joined(), bytes: 1))\(hash(names.joined(separator: "\0"), bytes: 3))"
  }

  package func isOf(app id: String?) -> Bool { app.map { Glob.matches($0, id ?? "") } ?? true }

  /// Returns whether the mark applies to the file at `other`. As in fingerprints, paths that differ only in
  /// their ids count as the same file.
  package func isIn(file other: String) -> Bool {
    Glob.matches(path, other) || LocationTemplate.of(path: other, app: nil) == pathTemplate
  }

  /// Returns whether the mark covers the value that `steps` lead to.
  func covers(_ steps: [LocationStep]) -> Bool {
    Self.spellings(of: steps).contains { spelling in locations.contains { Glob.matches($0, spelling) } }
  }

  /// Returns whether `finding` came from this mark. Any masked part of the finding's path or location is
  /// treated as a wildcard.
  package func hasMade(_ finding: Finding) -> Bool {
    guard finding.ruleID == rule, isOf(app: finding.app) else { return false }
    return finding.occurrences.contains { occurrence in
      guard occurrence.detail == Self.detail else { return false }
      let spellings = Self.spellings(of: occurrence.structuredLocation.steps)
      return (isIn(file: occurrence.path) || MaskedText(occurrence.path).mayMatch(path))
        && (covers(occurrence.structuredLocation.steps)
          || spellings.contains { locations.contains(where: MaskedText($0).mayMatch) })
    }
  }

  /// Returns the ways in which a mark may write a location. An item of the list `user › pins` is covered by
  /// its full location, by `user › pins` and by `pins` alone.
  private static func spellings(of steps: [LocationStep]) -> [String] {
    var steps = steps
    // Some database tables have no row numbers. A row is inserted in the location, so that the mark
    // `t1 › * › c2` also matches `t1 › c2`.
    if let table = steps.firstIndex(where: { $0.kind == .table }),
      steps.dropFirst(table + 1).first?.isName == true
    {
      let plain = Location(steps).printed
      steps.insert(LocationStep(.row, "row"), at: table + 1)
      return [plain] + spellings(of: steps)
    }
    let list = steps.dropLast(steps.reversed().prefix { $0.kind == .index }.count)
    let key = list.last.flatMap { $0.isName && $0.text != "*" ? $0.text : nil }
    return [Location(steps).printed, list.count < steps.count ? Location(Array(list)).printed : nil, key]
      .compactMap(\.self)
  }
}
