import ResidueModel

/// What an excerpt may print of the record around a match. It is taken during the walk, so no file is read twice.
package struct RecordOutline: Hashable, Codable, Sendable {
  private static let mostNames: Int = 8
  private static let longestLead: Int = 512
  private static let mostNeighbours: Int = 64
  private static let whoAndWhen: Senses = .init(.sender, .recipient, .author, .anyName, .time, .longitude)

  /// What the store itself says about the record, as pairs of a name and a text.
  package private(set) var metadata: [[String]] = []
  /// Pairs of a full-text table's column and what its schema calls it.
  package private(set) var aliases: [[String]] = []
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
    for field in position.record?.fields.prefix(Self.mostNeighbours) ?? [] {
      if let alias = field.alias, Self.isProgrammers(Bytes(utf8: alias)) {
        aliases.append([field.name, alias])
      }
    }
    let known = Set(metadata.map { $0[0] })
    let neighbours = position.groups.last.map { Self.neighbours(in: $0.values) } ?? []
    // Who and when tell a reader more than other text does, and that more than a row's flags.
    let ranks = neighbours.map { name, value in
      cache.entry(for: name).meaning.senses.has(anyOf: Self.whoAndWhen) ? 0 : value.bytes == nil ? 2 : 1
    }
    names = neighbours.indices.sorted { ranks[$0] < ranks[$1] }.lazy.map { neighbours[$0].name.string }
      .filter { !known.contains($0) }.prefix(Self.mostNames).map(\.self)
    guard let (text, range) = passage else { return }
    let before = text.slice(max(range.lowerBound - Self.longestLead, 0)..<range.lowerBound)
    lead = (before.lastIndex(of: "\n").map { $0 + 1 } ?? (before.count == range.lowerBound ? 0 : nil)).map {
      before.slice(from: $0).detached
    }
  }

  /// A full-text table's columns go by the names that its schema declares.
  private static func neighbours(in group: Position.Group) -> [(name: Bytes, value: Value)] {
    let all: [(name: Bytes, value: Value)] =
      switch group {
      case .members(let members): members.prefix(mostNeighbours).map { ($0.key, $0.value) }
      case .fields(let fields):
        fields.prefix(mostNeighbours).map { (Bytes(utf8: $0.alias ?? $0.name), $0.value) }
      }
    return all.filter { isProgrammers($0.name) && $0.value != .null }
  }

  /// A map may be keyed by the user's data, which seldom looks like an identifier. `Z_` is Core Data's own.
  private static func isProgrammers(_ name: Bytes) -> Bool {
    (1...40).contains(name.count) && name.allSatisfy { $0.isAlphanumeric || $0.is("_") || $0.is("-") }
      && name.count(where: \.isDigit) <= 1 && !name.hasPrefix("Z_")
  }
}
