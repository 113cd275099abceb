import ResidueModel

/// What an excerpt may print of the record around a match. It is taken during the walk, so no file is read twice.
package struct RecordOutline: Hashable, Codable, Sendable {
  private static let mostNames: Int = 8
  private static let longestLead: Int = 512

  /// What the store itself says about the record, as pairs of a name and a text.
  package private(set) var metadata: [[String]] = []
  /// The names beside the match.
  package private(set) var names: [String] = []
  /// In a log: its line up to the match.
  package private(set) var lead: Bytes?

  init(at position: Position, names cache: NameCache, inLog passage: (text: Bytes, range: Range<Int>)?) {
    for field in position.record?.fields.prefix(32) ?? [] where field.isMetadata {
      if let text = field.value.string ?? field.value.int.map(String.init) {
        metadata.append([field.name, String(text.prefix(400))])
      }
    }
    let members = position.groups.last?.values.members(upTo: 64) ?? []
    let known = Set(metadata.map { $0[0] })
    let all = members.filter { Self.isProgrammers($0.key) && $0.value != .null }.map {
      cache.entry(for: $0.key)
    }
    // A sender or a time tells a reader more than a row's flags do.
    func isTelling(_ name: NameCache.Entry) -> Bool { !name.meaning.senses.isEmpty || name.meaning.isTelling }
    names = (all.filter(isTelling) + all.filter { !isTelling($0) }).lazy.map(\.name.string).filter {
      !known.contains($0)
    }.prefix(Self.mostNames).map(\.self)
    guard let (text, range) = passage else { return }
    let before = text.slice(max(range.lowerBound - Self.longestLead, 0)..<range.lowerBound)
    lead = (before.lastIndex(of: "\n").map { $0 + 1 } ?? (before.count == range.lowerBound ? 0 : nil)).map {
      before.slice(from: $0).detached
    }
  }

  /// A map may be keyed by the user's data, which seldom looks like an identifier. `Z_` is Core Data's own.
  private static func isProgrammers(_ name: Bytes) -> Bool {
    (1...40).contains(name.count) && name.allSatisfy { $0.isAlphanumeric || $0.is("_") || $0.is("-") }
      && name.count(where: \.isDigit) <= 1 && !name.hasPrefix("Z_")
  }
}
