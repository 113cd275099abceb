import ResidueFormats
import ResidueModel

/// The values that rules found in reference evidence, which a later scan searches for.
///
/// With `--values-from capture.har`, a bearer token in the capture is collected here and then found on disk.
/// For `residue logout`, the reference evidence is the signed-in app.
package struct ReferenceValues: Codable, Sendable {
  /// A summary of one piece of reference evidence.
  package struct EvidenceSummary: Codable, Sendable {
    package var isOneFile: Bool = false
    /// The bundle ids and app group ids in the evidence, as its report prints them.
    package var apps: Set<String> = []
    package var hasLeakInCaches: Bool = false
    /// The UUID of each app's container, keyed by the app's id. An app has no entry if the evidence does not
    /// show its UUID.
    package var installs: [String: String] = [:]
  }

  /// A recording of the app's network traffic, which shows which canaries were really typed.
  package struct Capture: Codable, Sendable {
    package let name: Printable<String>
    /// The labels of the canaries that appear in the capture.
    package let canaries: Set<String>

    package init(name: Printable<String>, canaries: Set<String>) {
      self.name = name
      self.canaries = canaries
    }
  }

  /// The name of each piece of reference evidence, as its own scan printed it.
  package var evidenceNames: [Printable<String>] = []
  package private(set) var matchesByValue: [Bytes: KnownValue.ReferenceMatch] = [:]
  /// The reported columns for which ``matchesByValue`` holds only some of the values, or none. After a
  /// logout, any value that the same rule matches in such a column counts as a survivor.
  private var partlySampledColumns: Set<[String]> = []
  /// The columns of amounts or times among `partlySampledColumns`. Sample data in such a column has new
  /// values each time that the app writes it. See ``afterLogout(except:)``.
  private var numberColumns: Set<[String]> = []
  /// The hashes of all values in the columns that were reported. Empty except in a logout's scans.
  private var columnHashes: Set<Int> = []
  /// The salted hash of every value in every column. See ``ClassifiedColumns/cellHashes``.
  package var cellHashes: Set<Int> = []
  package var captures: [Capture] = []
  /// For a logout, the contents of each container in the evidence that was scanned last. This is not sent to
  /// workers, which do not need it.
  @Transient package var contents: [String?: ContainerContents]?
  /// The contents of each container in the fresh install, or nil if the logout has no `--fresh`.
  @Transient package private(set) var freshContents: [String?: ContainerContents]?
  package var gaps: [Gap] = []
  package var hasCanaries: Bool = false
  package var lacksControl: Bool = false
  /// A summary of the evidence that was scanned last. A logout uses it to check that the signed-out evidence
  /// is comparable, and so could show a survivor.
  package var lastEvidence: EvidenceSummary = .init()
  /// Whether the values are for the scan after a logout, which reports only data that the signed-in app had,
  /// and canaries.
  package private(set) var isLogout: Bool = false

  package init() {}

  package var isEmpty: Bool { matchesByValue.isEmpty && columnHashes.isEmpty && !hasCanaries }

  /// The hashes of all collected values. For a fresh install, these identify the data that came with the app.
  /// See ``Detector/freshHashes``.
  package var allHashes: Set<Int> {
    columnHashes.union(cellHashes).union(matchesByValue.keys.map(\.valueHash))
  }

  /// Collects the value of a match in the reference evidence named `evidenceName`. Canaries, facts and
  /// matches below `low` are skipped.
  package mutating func add(_ match: Match, in evidenceName: String, by detector: Detector) {
    let rule = detector.rules[match.rule]
    guard match.canary == nil, !match.value.isEmpty, match.severity(by: detector) >= .low, !rule.isFact else {
      return
    }
    columnHashes.formUnion(match.column?.hashes ?? [])
    if match.column?.otherValues ?? 0 > 0 || rule.has(.isNotDistinctive) {
      partlySampledColumns.insert(Self.column(of: match))
    }
    if rule.has(.isNotDistinctive) {
      numberColumns.insert(Self.column(of: match))
    } else {
      let reference = KnownValue.ReferenceMatch(
        evidenceName: evidenceName, rule: match.rule, ceiling: match.ceiling, isGuess: match.isGuess)
      addValue(match.value, reference, isKey: rule.has(.mayBeKey))
    }
  }

  /// Collects `value` and the other forms that an app may store: a token without its `Bearer` scheme and,
  /// with `isKey`, the raw bytes of a key that is given in hex.
  package mutating func addValue(_ value: Bytes, _ reference: KnownValue.ReferenceMatch, isKey: Bool = false)
  {
    let bare = Assignment.authorizationSchemes.first(where: value.hasPrefix).map {
      value.slice(from: $0.count)
    }
    for case let form? in [value, bare, isKey ? Hex.decode(value) : nil]
    where matchesByValue[form].map(reference.outranks) ?? true {
      matchesByValue[form] = reference
    }
  }

  /// Returns the values that a logout must remove. Values that are also in `fresh` came with the app, and are
  /// left out.
  package func afterLogout(except fresh: ReferenceValues) -> ReferenceValues {
    var left = self
    let own = fresh.allHashes
    left.isLogout = true
    left.freshContents = fresh.contents
    left.matchesByValue = matchesByValue.filter { !own.contains($0.key.valueHash) }
    // A column of amounts or times that the fresh install also has may be refilled with sample data. So a
    // value in it survives only if the signed-in app had the same value.
    left.partlySampledColumns.subtract(fresh.numberColumns)
    return left
  }

  /// Returns `known` plus the collected values. A value that could appear by chance, such as the PIN `4829`,
  /// is left out of the search, and counts only where a rule matches it again.
  package func added(to known: [KnownValue], by rules: [Rule]) -> [KnownValue] {
    var rest = matchesByValue
    let both = known.map { value in
      guard case .keychain = value.origins.first, let reference = rest.removeValue(forKey: value.bytes) else {
        return value
      }
      return KnownValue(value.bytes, from: value.origins + [.referenceEvidence(reference)])
    }
    return both
      + rest.filter { Self.isDistinctive($0.key, under: rules[$0.value.rule]) }
      .sorted { $0.key.lexicographicallyPrecedes($1.key) }.map {
        KnownValue($0.key, from: [.referenceEvidence($0.value)])
      }
  }

  /// Returns whether a match in the signed-out app is a canary or data that the signed-in app had.
  func survives(_ match: Match, by detector: Detector) -> Bool {
    match.canary != nil
      || match.severity(by: detector) >= .low
        && (matchesByValue[match.value] != nil || partlySampledColumns.contains(Self.column(of: match))
          || !columnHashes.isDisjoint(with: match.column?.hashes ?? []))
  }

  /// Returns whether `value` is long and varied enough that finding it again is no coincidence. Prose or a
  /// single word needs 20 bytes, a value without letters 12, and anything else 8.
  private static func isDistinctive(_ value: Bytes, under rule: Rule) -> Bool {
    let isWords = value.allSatisfy { $0.isLetter || $0.isSpace || $0 >= 0x80 }
    let shortest =
      rule.has(.isProse) || isWords && !value.holds(" ") ? 20 : value.contains(where: \.isLetter) ? 8 : 12
    return value.count >= shortest
      && value.prefix(64).reduce(UInt64(0), { $0 | 1 << UInt64($1 & 63) }).nonzeroBitCount > 4
  }

  private static func column(of match: Match) -> [String] {
    [String(match.rule), match.keyPath.last?.text ?? ""] + match.identity
  }
}
