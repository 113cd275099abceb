import ResidueModel

/// The surroundings of a match, from which a report's excerpt is printed: nearby fields, or the line of a
/// log. It is captured during the scan, so that no file is read twice.
///
/// It holds unredacted values. Only ``Printer`` may turn it into lines of a report.
package struct RecordOutline: Hashable, Codable, Sendable {
  /// A named value near the match. For the password in `{"plan": "gold", "login": {"password": …}}`, `plan`
  /// is a neighbour at depth 0.
  struct Neighbour: Hashable, Codable, Sendable {
    /// How many steps of the match's key path lead to the neighbour's map or row. For a match at
    /// `login › password`, this is 1 for `login › user`.
    let depth: Int
    let name: String
    /// The start of the value if it is text or a number, and otherwise a description such as `(a list of 3)`.
    let text: String
  }

  /// A line of a log, split where the match starts.
  struct Line: Hashable, Codable, Sendable {
    let lead: Bytes
    let rest: Bytes
  }

  private static let mostNames: (inAll: Int, fartherOut: Int) = (8, 4)
  private static let longestLead: Int = 512
  private static let longestRest: Int = 1024
  private static let longestText: Int = 160
  private static let mostNeighbours: Int = 64
  private static let whoAndWhen: ColumnTags = .init(.sender, .recipient, .author, .anyName, .time, .longitude)
  /// HTTP headers that an excerpt omits, because nearly every request or response has them.
  private static let routineHeaders: Set<Bytes> = Set(
    Lexicon.list(
      """
      accept accept-charset accept-encoding accept-language accept-ranges age alt-svc cf-cache-status cf-ray connection
      content-encoding content-language content-length content-security-policy content-type date etag host
      if-modified-since if-none-match keep-alive last-modified nel priority referrer-policy report-to server
      server-timing strict-transport-security transfer-encoding user-agent vary via x-cache x-content-type-options
      x-frame-options x-powered-by x-request-id x-xss-protection
      """))

  /// The store's metadata about the record, as `[name, text]` pairs.
  private(set) var metadata: [[String]] = []
  /// For a full-text table, pairs of a column's stored name and the name that its schema declares.
  private(set) var aliases: [[String]] = []
  /// The values near the match, starting with those of its own map or row. The match's own field may be among
  /// them.
  private(set) var neighbours: [Neighbour] = []
  /// The log line that contains the match. Nil outside a log, or if the line starts too far before the match.
  private(set) var line: Line?

  init(at position: Position, names cache: NameCache, inLog passage: Passage?) {
    for field in position.record?.fields.prefix(32) ?? [] where field.isMetadata {
      if let text = field.value.string ?? field.value.int.map(String.init) {
        metadata.append([field.name, String(text.prefix(400))])
      }
    }
    for field in position.record?.fields.prefix(Self.mostNeighbours) ?? [] {
      if let alias = field.alias, Self.looksLikeIdentifier(Bytes(utf8: alias)) {
        aliases.append([field.name, alias])
      }
    }
    neighbours = Self.neighbours(at: position, names: cache)
    guard let (text, range) = passage else { return }
    let before = text.slice(max(range.lowerBound - Self.longestLead, 0)..<range.lowerBound)
    let after = text.slice(from: range.lowerBound).slice(upTo: Self.longestRest)
    line = (before.lastIndex(of: "\n").map { $0 + 1 } ?? (before.count == range.lowerBound ? 0 : nil)).map {
      Line(
        lead: before.slice(from: $0).detached,
        rest: after.slice(upTo: after.find("\n") ?? after.count).detached)
    }
  }

  /// Returns the values beside the match, followed by a few from the enclosing maps of the same body or row.
  private static func neighbours(at position: Position, names cache: NameCache) -> [Neighbour] {
    var isInHeaders = false
    if let index = position.fieldIndex, case .headers? = position.record?.fields[index].role {
      isInHeaders = true
    }
    var found: [Neighbour] = []
    var room = mostNames.inAll
    for (distance, group) in position.groups.reversed().enumerated() where room > 0 {
      let members = members(of: group.values).filter {
        !(isInHeaders && routineHeaders.contains($0.key.lowered)) && (distance == 0 || isPlainField($0))
      }
      // Prefer fields such as a sender, a name or a time, then other text, and last numbers and flags.
      let ranks = members.map {
        cache.entry(for: $0.key).meaning.tags.has(anyOf: whoAndWhen) ? 0 : $0.value.bytes == nil ? 2 : 1
      }
      let chosen = members.indices.sorted { ranks[$0] < ranks[$1] }.prefix(room)
      found += chosen.map {
        Neighbour(depth: group.depth.moves, name: members[$0].key.string, text: text(of: members[$0].value))
      }
      room = min(room - chosen.count, mostNames.fartherOut)
    }
    return found
  }

  /// Returns the members that an excerpt may show. A full-text table's columns get the names from its schema.
  private static func members(of group: Position.Group) -> [Value.Member] {
    let all: [Value.Member] =
      switch group {
      case .members: group.members(upTo: mostNeighbours)
      case .fields(let fields):
        fields.prefix(mostNeighbours).filter { !$0.isMetadata }.map {
          Value.Member(Bytes(utf8: $0.alias ?? $0.name), $0.value)
        }
      }
    return all.filter { looksLikeIdentifier($0.key) && $0.value != .null }
  }

  /// Returns whether a programmer probably chose `name`. A map may be keyed by user data, which seldom looks
  /// like an identifier. Core Data's internal `Z_` columns are also excluded.
  private static func looksLikeIdentifier(_ name: Bytes) -> Bool {
    (1...40).contains(name.count) && name.allSatisfy { $0.isAlphanumeric || $0.is("_") || $0.is("-") }
      && name.count(where: \.isDigit) <= 1 && !name.hasPrefix("Z_")
  }

  /// Returns whether `member` is a single value whose name has a common programming word. Only these are
  /// shown from enclosing maps, which may have a key for each user, as in `{"jane": {…}, "bob": {…}}`.
  private static func isPlainField(_ member: Value.Member) -> Bool {
    member.value.members == nil && member.value.items == nil
      && Lexicon.split(member.key.string).contains(where: Vocabulary.knows)
  }

  private static func text(of value: Value) -> String {
    switch value {
    case .text(let text): text.slice(upTo: longestText).string + (text.count > longestText ? "…" : "")
    case .integer(let number): String(number)
    case .real(let number): String(number)
    case .bool(let flag): String(flag)
    case .date(let seconds):
      (abs(seconds) < 1e12 ? Timestamp.iso8601(Int(seconds) + Timestamp.startOf2001) : nil) ?? "(a date)"
    case .data(let bytes): "(\(bytes.count) bytes of data)"
    case .list(let items): "(a list of \(items.count))"
    case .map(let members): "(a map of \(members.count))"
    case .stream, .reference, .null: "(data)"
    }
  }
}
