import ResidueModel

/// A value that a rule matched, with its place. It holds the value, so it never reaches a reporter.
@dynamicMemberLookup
package struct Match: Sendable {
  /// All but the value and its row. A column of a million addresses shares one.
  package struct Site: Hashable, Codable, Sendable {
    /// A position in the detector's rules.
    package var rule: Int
    /// The rule that matched, where an exception has since lowered it.
    package var loweredRule: Int?
    /// The less specific rules that fit the value too, the best first.
    package var outrankedRules: [Int] = []
    /// The first exception whose condition holds here. It is applied once the file's matches are reconciled.
    package var exception: Int?
    /// A position in the detector's canaries. During the walk, a negative one marks a copy of a secret from elsewhere.
    package var canary: Int?
    package var state: DataState = .live
    /// See ``Record/identity`` and ``Record/owner``.
    package var identity: [String] = []
    package var owner: String?
    /// The steps from the record to the value.
    package var keyPath: [Step] = []
    package var decodings: [Decoding] = []
    /// The encoded text that held the value, which has to be scrubbed from names too.
    package var storedForm: Bytes?
    /// Whether the value was cut out of bytes of unknown structure, so that its ends are not certain.
    package var isFragment: Bool = false
    /// Set where it is less than its rule's severity says, as a position is that may be anyone's.
    package var ceiling: Severity?
    /// The ids and addresses in such a record, which may turn out to be the user's.
    package var owners: [Bytes]?
    /// See ``Occurrence`` for these.
    package var detail: String?
    package var isKnownValue: Bool = false
    package var box: Box?
    package var expires: String?
    package var flags: [String]?
    package var event: [Step]?
    /// In a log: the tokens of the statement that printed the value, with a space between them.
    package var statement: String?
    package var outline: RecordOutline?
    /// For the last sample of a column: how many more different values it has, and some of them, for masking.
    package var otherValues: Int = 0
    package var otherNames: [Bytes]?
    /// The hashes of all the values in a sample's column. Only a logout's scans have them.
    package var columnHashes: [Int]?

    package init(rule: Int) { self.rule = rule }
  }

  final class SharedSite: Sendable {
    let site: Site

    init(_ site: Site) { self.site = site }
  }

  package let value: Bytes
  /// The steps from the file to the record.
  package let label: [Step]
  /// How often the same value stands at the same kind of place in this file.
  package var count: Int = 1
  /// Where it lies in the outermost text. Only the walk needs these.
  var span: Range<Int>?
  var line: Int?
  /// That text, if it is a log whose statements are still to be named.
  var log: Bytes?
  var shared: SharedSite

  package var site: Site { shared.site }

  @inline(__always)
  package subscript<Member>(dynamicMember member: WritableKeyPath<Site, Member>) -> Member {
    get { shared.site[keyPath: member] }
    set { self = with { $0[keyPath: member] = newValue } }
  }

  package func with(_ change: (inout Site) -> Void) -> Match {
    var (copy, site) = (self, site)
    change(&site)
    copy.shared = SharedSite(site)
    return copy
  }

  /// One cell of the row that this is the place of.
  func with(value: Bytes, under name: Step) -> Match {
    Match(
      value: value.detached, label: label,
      shared: name.text.isEmpty ? shared : with { $0.keyPath.append(name) }.shared)
  }

  /// Matches for which it is equal have equal sites, while they are alive.
  package var siteID: ObjectIdentifier { ObjectIdentifier(shared) }

  package var trail: [String] { site.decodings.map(\.format) }

  /// Every rule that fits the value, the best first, whatever an exception made of it.
  package var fittingRules: [Int] { [site.loweredRule ?? site.rule] + site.outrankedRules }

  /// Such a match stands beside what the rules make of the value, and takes nothing over.
  var isCopy: Bool { self.canary ?? 0 < 0 }

  /// What another rule has to say about the same value at the same place.
  package func derived(rule: Int, detail: String) -> Match {
    with { ($0.rule, $0.loweredRule, $0.outrankedRules, $0.canary, $0.detail) = (rule, nil, [], nil, detail) }
  }
}

extension Match {
  /// What the scan concluded about a file as a whole, outside any walk.
  package init(
    rule: Int, value: Bytes = .init(), label: [Step] = [], _ describe: (inout Site) -> Void = { _ in }
  ) {
    var site = Site(rule: rule)
    site.expires = Checksums.expiry(ofJWT: value)
    describe(&site)
    self.init(value: value.detached, label: label, shared: SharedSite(site))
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
    var (list, sites) = (try decoder.unkeyedContainer(), [Match.SharedSite]())
    wrappedValue = []
    while !list.isAtEnd {
      let number = try list.decode(Int.self)
      if number == sites.count { sites.append(Match.SharedSite(try list.decode(Match.Site.self))) }
      guard sites.indices.contains(number) else { throw FormatError.because("an unknown site") }
      wrappedValue.append(
        try Match(
          value: list.decode(Bytes.self), label: list.decode([Step].self), count: list.decode(Int.self),
          shared: sites[number]))
    }
  }

  package func encode(to encoder: any Encoder) throws {
    var (list, numbers) = (encoder.unkeyedContainer(), [Match.Site: Int]())
    for match in wrappedValue {
      let known = numbers[match.site]
      try list.encode(known ?? numbers.count)
      if known == nil {
        numbers[match.site] = numbers.count
        try list.encode(match.site)
      }
      try list.encode(match.value)
      try list.encode(match.label)
      try list.encode(match.count)
    }
  }
}
