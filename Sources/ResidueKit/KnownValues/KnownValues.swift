import ResidueFormats

/// What the rules found in other sources, such as a proxy's capture or the app before its logout.
package struct KnownValues: Codable {
  struct Entry: Codable {
    /// A position in the detector's rules, which one configuration keeps the same for every scan.
    let rule: Int
    let ceiling: Severity?
    /// A position in ``sources``.
    let source: Int
  }

  private static let schemes: [Bytes] = ["Bearer ", "Basic ", "Token "]

  /// Their names, not yet scrubbed.
  var sources: [String] = []
  var entries: [Bytes: Entry] = [:]
  /// The columns that had more values than their samples, by rule and name. Any value in one counts.
  var longColumns: Set<[String]> = []
  /// The columns of amounts or times among those. An app that seeds one again after a logout gives it new values.
  var timedColumns: Set<[String]> = []
  /// The hashes of every value in the columns that were found. Only a logout's scans give any.
  var columnHashes: Set<Int> = []
  /// See ``Judgement/cellHashes``.
  var cellHashes: Set<Int> = []
  var gaps: [Gap] = []
  var hasCanaries: Bool = false
  /// Whether nothing but these values and the canaries is reported.
  var isLogout: Bool = false

  package init() {}

  /// What a fresh install that holds these values cancels. See ``Detector/freshHashes``.
  package var allHashes: Set<Int> { columnHashes.union(cellHashes).union(entries.keys.map(\.valueHash)) }

  /// Those that are no chance wherever they turn up. Any other counts only where a rule finds it again.
  func telling(by rules: [Rule]) -> [Bytes] {
    entries.compactMap { value, entry in
      let isWords = value.allSatisfy { $0.isLetter || $0.isSpace || $0 >= 0x80 }
      let shortest =
        rules[entry.rule].has(.isProse) || isWords && !value.holds(" ")
        ? 20 : value.contains(where: \.isLetter) ? 8 : 12
      return value.count >= shortest
        && value.prefix(64).reduce(UInt64(0), { $0 | 1 << UInt64($1 & 63) }).nonzeroBitCount > 4 ? value : nil
    }.sorted { $0.lexicographicallyPrecedes($1) }
  }

  /// An app may keep a header's token without its scheme, and a key as the bytes that a finding spells in hex.
  mutating func add(_ value: Bytes, _ entry: Entry, isKey: Bool = false) {
    let bare = Self.schemes.first(where: value.hasPrefix).map { value.slice(from: $0.count) }
    for case let form? in [value, bare, isKey ? Hex.decode(value) : nil]
    where entries[form].map({ $0.rule > entry.rule }) ?? true {
      entries[form] = entry
    }
  }

  static func column(of match: Match) -> [String] {
    [String(match.rule), match.keyPath.last?.text ?? ""] + match.identity
  }
}
