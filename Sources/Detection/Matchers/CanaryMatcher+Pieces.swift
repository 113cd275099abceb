import ResidueModel

/// Finds a canary that is stored across several values: a card number in groups of four, a PIN digit by
/// digit, or a hash and its salt.
extension CanaryMatcher {
  private static let mostPieces: Int = 19

  /// Matches a list whose items spell a canary, such as `[4, 8, 2, 9]` or a series of key events.
  func matches(inPieces items: [Value], _ context: Context) -> [Match] {
    let whole = matchesOfJoinedDigits(in: items, context)
    return whole.isEmpty
      ? matchesForCanaries(Set(set.keystrokes.canaries(inItems: items)).sorted(), as: "key by key", context)
      : whole
  }

  /// Matches a canary that is spread over a map or row, either in numbered fields such as `digit1` to
  /// `digit6`, or as a hash and its salt.
  func matches(inPiecesAmong group: Position.Group, _ context: Context) -> [Match] {
    var found = matches(inNumberedFieldsOf: group, context)
    found.add(salts.matches(among: group, of: self, context))
    return found
  }

  private func matchesOfJoinedDigits(in items: [Value], _ context: Context) -> [Match] {
    guard set.hasNumbers, (2...Self.mostPieces).contains(items.count), Self.piece(items[0]) != nil,
      case let pieces = items.compactMap(Self.piece), pieces.count == items.count
    else { return [] }
    // Four digits that are stored as an integer lose their leading zeros, so also try `42` as `0042`.
    let padded = pieces.map { Bytes(joining: [Bytes("0000").slice(from: $0.count), $0]) }
    let canaries = Set([pieces, padded].flatMap { set.canaries(withDigits: Bytes(joining: $0)) })
    return matchesForCanaries(canaries.sorted(), as: "pieces", context)
  }

  /// Joins the fields whose names differ only in a final digit, such as `digit1` to `digit6`, and matches the
  /// result.
  private func matches(inNumberedFieldsOf group: Position.Group, _ context: Context) -> [Match] {
    guard set.hasNumbers, group.countOfNumberedNames >= 3 else { return [] }
    let numbered = group.members().filter { $0.key.last?.isDigit == true }
    return Dictionary(grouping: numbered) { $0.key.slice(upTo: $0.key.count - 1) }.values
      .sorted { $0[0].key.lexicographicallyPrecedes($1[0].key) }
      .flatMap {
        matchesOfJoinedDigits(
          in: $0.sorted { $0.key.lexicographicallyPrecedes($1.key) }.map(\.value), context)
      }
  }

  private static func piece(_ value: Value) -> Bytes? {
    if let number = value.int { return (0..<1_000_000).contains(number) ? Bytes(utf8: String(number)) : nil }
    return value.bytes.flatMap { (1...6).contains($0.count) && $0.allSatisfy(\.isDigit) ? $0 : nil }
  }
}

extension Position.Group {
  fileprivate var countOfNumberedNames: Int {
    switch self {
    case .members(let members): members.count { $0.key.last?.isDigit == true }
    case .fields(let fields): fields.count { $0.name.utf8.last?.isDigit == true }
    }
  }
}
