import ResidueEssentials
import ResidueFormats
import ResidueModel

/// A key or column that the tester says holds one kind of data, whatever the rules make of its values.
///
/// With the path `Documents/a.sqlite` and the location `t1 › * › c2`, it holds the cell `t1 › row 7 › c2`. A location
/// may also be a bare key, such as `c2`.
package struct MarkedPlace: Hashable, Sendable {
  /// The detail of each occurrence that a mark has made.
  package static let detail: String = "marked by the tester"
  private static let separator: String = " › "

  package let rule: RuleID
  /// Nil for every app.
  private let app: String?
  private let path: String
  private let pathTemplate: String
  /// The location as it is written, and with `*` for the ids in its URL, which another test run changes.
  private let locations: [String]
  /// The key that the location ends in, unless that is a pattern.
  let lastKey: String?

  package init(rule: RuleID, app: String?, path: String, location: String) {
    let words = Place(printed: location).words
    let withoutIDs = words.map { $0.contains("://") ? PlaceTemplate.of($0) : $0 }
    self.rule = rule
    self.app = app
    self.path = path
    pathTemplate = PlaceTemplate.of(path: path, app: nil)
    locations = [location, withoutIDs.joined(separator: Self.separator)].uniqued()
    lastKey = words.last.flatMap { Glob.isLiteral($0) ? $0 : nil }
  }

  /// Its rule, and short hashes of its path and its location. A report may mask the file's name or a key that reads like
  /// text, so the path gives only eight bits, too few to confirm a guess, and such a key gives none.
  package var id: String {
    func hash(_ text: String, bytes: Int) -> String {
      HashFunction.sha256.hash(Bytes(utf8: text)).slice(upTo: bytes).hex
    }
    let words = Place(printed: PlaceTemplate.of(locations[0])).words
    let names = words.filter { $0.utf8.allSatisfy { !$0.isSpace && $0 < 0x80 } }
    return
      "\(rule.text)/\(hash(pathTemplate + "\0" + words.joined(), bytes: 1))\(hash(names.joined(separator: "\0"), bytes: 3))"
  }

  package func isOf(app id: String?) -> Bool { app.map { Glob.matches($0, id ?? "") } ?? true }

  /// A file whose path differs only in its ids is the same one, as it is for a fingerprint.
  package func isIn(file other: String) -> Bool {
    Glob.matches(path, other) || PlaceTemplate.of(path: other, app: nil) == pathTemplate
  }

  /// Whether the value at the end of these steps is one of the marked ones.
  func holds(_ steps: [Step]) -> Bool {
    Self.spellings(of: steps).contains { spelling in locations.contains { Glob.matches($0, spelling) } }
  }

  /// Whether this mark has made the finding. A report masks parts of a place, and each of those may be anything.
  package func hasMade(_ finding: Finding) -> Bool {
    guard finding.ruleID == rule, isOf(app: finding.app) else { return false }
    return finding.occurrences.contains { occurrence in
      guard occurrence.detail == Self.detail else { return false }
      let spellings = Self.spellings(of: occurrence.place.steps)
      return (isIn(file: occurrence.path) || MaskedText(occurrence.path).mayMatch(path))
        && (holds(occurrence.place.steps)
          || spellings.contains { locations.contains(where: MaskedText($0).mayMatch) })
    }
  }

  /// The ways in which a mark may name a place: whole, by the list that it is an item of, or by its key alone.
  private static func spellings(of steps: [Step]) -> [String] {
    var steps = steps
    // The rows of some tables have no number, and `t1 › * › c2` is meant for those too.
    if let table = steps.firstIndex(where: { $0.kind == .table }),
      steps.dropFirst(table + 1).first?.isName == true
    {
      let plain = Place(steps).printed
      steps.insert(Step(.row, "row"), at: table + 1)
      return [plain] + spellings(of: steps)
    }
    let list = steps.dropLast(steps.reversed().prefix { $0.kind == .index }.count)
    let key = list.last.flatMap { $0.isName && $0.text != "*" ? $0.text : nil }
    return [Place(steps).printed, list.count < steps.count ? Place(Array(list)).printed : nil, key]
      .compactMap(\.self)
  }
}
