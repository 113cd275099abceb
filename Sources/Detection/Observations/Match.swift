import ResidueModel

/// A value that a rule matched, or a known value, with its location. A match holds the value itself, so it
/// must never be written to a report.
///
/// For example, `{"password": "Fake-Horse-7"}` gives a match with the ``value`` `Fake-Horse-7`, the key path
/// `password` and the index of the password rule. Members of its ``Provenance``, such as `keyPath`, can be
/// read directly.
///
/// The original assessment is never overwritten. ``Judge`` may add a ruling, for example that a token is only
/// an analytics id. ``rule``, ``ceiling``, ``needsReview`` and ``detail`` then follow the ruling.
@dynamicMemberLookup
package struct Match: Sendable {
  /// The parts of a match that do not depend on its value or row, which many matches can therefore share.
  fileprivate struct Description: Hashable, Codable, Sendable {
    let observed: Assessment
    let origin: MatchOrigin
    /// The less specific rules that also match the value, the most specific first.
    var otherRules: [Int] = []
    var provenance: Provenance
    /// The assessment that ``Judge`` has put in place of `observed`, if any.
    var ruling: Assessment?
  }

  fileprivate final class Shared: Sendable {
    let description: Description

    init(_ description: Description) { self.description = description }
  }

  package let value: Bytes
  /// The location of the value's record in the file, such as its table and row.
  package let label: [LocationStep]
  /// The number of times that the value occurs in this file at the same key path, ignoring ids and indices.
  package internal(set) var count: Int = 1
  /// The value's range in the text that was searched, or the range of the encoded passage that held the
  /// value. Like ``line`` and ``log``, this is used only during the walk.
  var span: Range<Int>?
  var line: Int?
  /// The text of the log that contains the value, until the log statement has been identified. Otherwise nil.
  var log: Bytes?
  fileprivate var shared: Shared

  package var provenance: Provenance { shared.description.provenance }
  var matchOrigin: MatchOrigin { shared.description.origin }

  @inline(__always)
  package subscript<Member>(dynamicMember member: KeyPath<Provenance, Member>) -> Member {
    shared.description.provenance[keyPath: member]
  }

  package var rule: Int { shared.description.ruling?.rule ?? shared.description.observed.rule }
  package var ceiling: Severity? { assessment.ceiling }
  package var needsReview: Bool { assessment.needsReview }
  package var isGuess: Bool { assessment.isGuess }
  package var detail: String? { assessment.detail ?? self.annotations.remark }
  var assessment: Assessment { shared.description.ruling ?? shared.description.observed }

  /// The value's index in ``Detector/canaries``, or nil if the value is not a canary.
  package var canary: Int? { if case .canary(let position) = matchOrigin { position } else { nil } }
  /// The value's index in ``Detector/known`` if it came from the Keychain, a capture or the app before a
  /// logout. Otherwise nil.
  package var copy: Int? { if case .copy(let position) = matchOrigin { position } else { nil } }
  package var isFromReferenceEvidence: Bool { matchOrigin == .referenceEvidence }
  var known: Int? { matchOrigin.known }
  var exception: Int? { if case .rule(let exception) = matchOrigin { exception } else { nil } }
  package var column: ColumnFacts? { if case .column(let facts) = matchOrigin { facts } else { nil } }

  /// Every rule that matched the value, the most specific first. Rulings do not affect this list.
  package var fittingRules: [Int] { [shared.description.observed.rule] + shared.description.otherRules }

  package var encodings: [String] { self.decodings.map(\.format) }

  /// An id for caching work on a match's provenance. Matches with the same id differ only in their values and
  /// rows. The id is valid only while the match is alive.
  package var provenanceID: ObjectIdentifier { ObjectIdentifier(shared) }

  package func severity(by detector: Detector) -> Severity {
    let rule = detector.rules[self.rule]
    return rule.isRatedByTeam ? rule.severity : min(rule.severity, ceiling ?? .critical)
  }

  func mayBePublicContact(by detector: Detector) -> Bool {
    exception == nil && [.email, .phone, .phoneField].contains(detector.rules[rule].ruleID)
  }

  /// Returns a copy of the match whose provenance has been changed by `complete`.
  package func updatingProvenance(_ complete: (inout Provenance) -> Void) -> Match {
    changing { complete(&$0.provenance) }
  }

  /// Returns a copy of the match that is reported under `ruling`. Only ``Judge``'s steps may call this.
  func withRuling(_ ruling: Assessment) -> Match { changing { $0.ruling = ruling } }

  /// Returns a new match of the same value at the same location, with a different assessment and origin.
  func restated(as observed: Assessment, origin: MatchOrigin = .rule()) -> Match {
    changing { $0 = Description(observed: observed, origin: origin, provenance: $0.provenance) }
  }

  /// Returns a copy of the match which records that the less specific rules in `others` also match the value.
  func withOtherRules(_ others: [Int]) -> Match {
    others.isEmpty ? self : changing { $0.otherRules = others }
  }

  /// Returns a copy of a canary's match that also lists `rules`, whose own matches are dropped in favour of
  /// the canary. Any other match is returned unchanged.
  func replacingMatches(of rules: @autoclosure () -> [Int]) -> Match {
    guard canary != nil, case let rules = rules(), !rules.isEmpty else { return self }
    return withOtherRules(Set(fittingRules + rules).subtracting([rule]).sorted())
  }

  private func changing(_ change: (inout Description) -> Void) -> Match {
    var changed = self
    var description = shared.description
    change(&description)
    changed.shared = Shared(description)
    return changed
  }
}

extension Match {
  init(_ located: LocatedValue, as observed: Assessment, origin: MatchOrigin) {
    let description = Description(observed: observed, origin: origin, provenance: located.provenance)
    self.init(value: located.value.detached, label: located.label, shared: Shared(description))
  }

  /// Creates a match outside a walk, such as for a Keychain item or a file's encryption key.
  package init(
    _ observed: Assessment, value: Bytes = .init(), label: [LocationStep] = [],
    provenance: Provenance = .init()
  ) {
    var provenance = provenance
    provenance.annotations.expires = Checksums.expiry(ofJWT: value)
    self.init(LocatedValue(value: value, label: label, provenance: provenance), as: observed, origin: .rule())
  }
}

extension [Match] {
  /// Appends `more`, with fast paths for the common cases in which either array is empty.
  @inline(__always)
  mutating func add(_ more: [Match]) {
    guard !more.isEmpty else { return }
    if isEmpty { self = more } else { append(contentsOf: more) }
  }
}

/// Encodes an array of matches compactly for a worker's message, by writing each distinct provenance and
/// assessment only once. The decoded matches share them in memory too.
@propertyWrapper
package struct CompactMatches: Codable {
  package var wrappedValue: [Match]

  package init(wrappedValue: [Match]) { self.wrappedValue = wrappedValue }

  package init(from decoder: any Decoder) throws {
    var list = try decoder.unkeyedContainer()
    var descriptions = [Match.Shared]()
    wrappedValue = []
    while !list.isAtEnd {
      let number = try list.decode(Int.self)
      if number == descriptions.count {
        descriptions.append(Match.Shared(try list.decode(Match.Description.self)))
      }
      guard descriptions.indices.contains(number) else {
        throw FormatError.because("a worker's message refers to an unknown location")
      }
      wrappedValue.append(
        try Match(
          value: list.decode(Bytes.self), label: list.decode([LocationStep].self),
          count: list.decode(Int.self),
          shared: descriptions[number]))
    }
  }

  package func encode(to encoder: any Encoder) throws {
    var list = encoder.unkeyedContainer()
    var numbers = [Match.Description: Int]()
    for match in wrappedValue {
      let known = numbers[match.shared.description]
      try list.encode(known ?? numbers.count)
      if known == nil {
        numbers[match.shared.description] = numbers.count
        try list.encode(match.shared.description)
      }
      try list.encode(match.value)
      try list.encode(match.label)
      try list.encode(match.count)
    }
  }
}
