import ResidueModel

/// A value that a rule took, or a known value, with its place. It holds the value, so it never reaches a report.
///
/// What was observed never changes. ``Judge`` may add a ruling, such as that a token is only an analytics id, and
/// ``rule``, ``ceiling``, ``needsReview`` and ``detail`` then follow that ruling.
@dynamicMemberLookup
package struct Match: Sendable {
  /// All but the value and its row.
  fileprivate struct Description: Hashable, Codable, Sendable {
    let observed: Assessment
    let basis: Basis
    /// The less specific rules that fit the value too, the best first.
    var otherRules: [Int] = []
    var site: Site
    var ruling: Assessment?
  }

  fileprivate final class Shared: Sendable {
    let description: Description

    init(_ description: Description) { self.description = description }
  }

  package let value: Bytes
  /// The steps from the file to the record.
  package let label: [Step]
  /// How often the same value stands at the same kind of place in this file.
  package internal(set) var count: Int = 1
  /// Where it lies in the outermost text. Only the walk needs these.
  var span: Range<Int>?
  var line: Int?
  /// That text, if it is a log whose statements are still to be named.
  var log: Bytes?
  fileprivate var shared: Shared

  package var site: Site { shared.description.site }
  var basis: Basis { shared.description.basis }

  @inline(__always)
  package subscript<Member>(dynamicMember member: KeyPath<Site, Member>) -> Member {
    shared.description.site[keyPath: member]
  }

  package var rule: Int { shared.description.ruling?.rule ?? shared.description.observed.rule }
  package var ceiling: Severity? { assessment.ceiling }
  package var needsReview: Bool { assessment.needsReview }
  package var isGuess: Bool { assessment.isGuess }
  package var detail: String? { assessment.detail ?? self.annotations.remark }
  var assessment: Assessment { shared.description.ruling ?? shared.description.observed }

  /// A position in the detector's canaries.
  package var canary: Int? { if case .canary(let position) = basis { position } else { nil } }
  /// A position in ``Detector/known``, for a value other than a canary.
  package var copy: Int? { if case .copy(let position) = basis { position } else { nil } }
  package var isFromOtherSource: Bool { basis == .otherSource }
  var known: Int? { basis.known }
  var exception: Int? { if case .rule(let exception) = basis { exception } else { nil } }
  package var column: ColumnFacts? { if case .column(let facts) = basis { facts } else { nil } }

  /// Every rule that fits the value, the best first, whatever the judge made of it.
  package var fittingRules: [Int] { [shared.description.observed.rule] + shared.description.otherRules }

  package var trail: [String] { self.decodings.map(\.format) }

  /// Matches for which it is equal differ only in their values and rows, while they are alive.
  package var siteID: ObjectIdentifier { ObjectIdentifier(shared) }

  package func severity(by detector: Detector) -> Severity {
    let rule = detector.rules[self.rule]
    return rule.isRatedByTeam ? rule.severity : min(rule.severity, ceiling ?? .critical)
  }

  func mayBePublicContact(by detector: Detector) -> Bool {
    exception == nil && [.email, .phone, .phoneField].contains(detector.rules[rule].ruleID)
  }

  /// The same match, with what has since been learned about its place.
  package func placed(_ complete: (inout Site) -> Void) -> Match { changing { complete(&$0.site) } }

  /// Only the judge's steps call this.
  func ruled(_ ruling: Assessment) -> Match { changing { $0.ruling = ruling } }

  /// Another match of the same value at the same place.
  func restated(as observed: Assessment, basis: Basis = .rule()) -> Match {
    changing { $0 = Description(observed: observed, basis: basis, site: $0.site) }
  }

  /// The same match, where `others` fit its value too.
  func outranking(_ others: [Int]) -> Match { others.isEmpty ? self : changing { $0.otherRules = others } }

  /// A canary's match, where it also stands for matches of these rules, which are dropped for it. Any other match stays
  /// as it is.
  func standingIn(for rules: @autoclosure () -> [Int]) -> Match {
    guard canary != nil, case let rules = rules(), !rules.isEmpty else { return self }
    return outranking(Set(fittingRules + rules).subtracting([rule]).sorted())
  }

  private func changing(_ change: (inout Description) -> Void) -> Match {
    var (changed, description) = (self, shared.description)
    change(&description)
    changed.shared = Shared(description)
    return changed
  }
}

extension Match {
  init(_ sighting: Sighting, as observed: Assessment, basis: Basis) {
    let description = Description(observed: observed, basis: basis, site: sighting.site)
    self.init(value: sighting.value.detached, label: sighting.label, shared: Shared(description))
  }

  /// What the scan concluded outside any walk, as about a Keychain item or a file's key.
  package init(_ observed: Assessment, value: Bytes = .init(), label: [Step] = [], site: Site = .init()) {
    var site = site
    site.annotations.expires = Checksums.expiry(ofJWT: value)
    self.init(Sighting(value: value, label: label, site: site), as: observed, basis: .rule())
  }
}

extension [Match] {
  /// Most values hold nothing, and then this does nothing.
  @inline(__always)
  mutating func add(_ more: [Match]) {
    guard !more.isEmpty else { return }
    if isEmpty { self = more } else { append(contentsOf: more) }
  }
}

/// Encodes matches with each of their sites once. Those that are decoded share them.
@propertyWrapper
package struct SharingSites: Codable {
  package var wrappedValue: [Match]

  package init(wrappedValue: [Match]) { self.wrappedValue = wrappedValue }

  package init(from decoder: any Decoder) throws {
    var (list, sites) = (try decoder.unkeyedContainer(), [Match.Shared]())
    wrappedValue = []
    while !list.isAtEnd {
      let number = try list.decode(Int.self)
      if number == sites.count { sites.append(Match.Shared(try list.decode(Match.Description.self))) }
      guard sites.indices.contains(number) else { throw FormatError.because("an unknown site") }
      wrappedValue.append(
        try Match(
          value: list.decode(Bytes.self), label: list.decode([Step].self), count: list.decode(Int.self),
          shared: sites[number]))
    }
  }

  package func encode(to encoder: any Encoder) throws {
    var (list, numbers) = (encoder.unkeyedContainer(), [Match.Description: Int]())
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
