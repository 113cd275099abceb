import ResidueModel

/// A value that a rule matched, before redaction. It never reaches a reporter.
package struct Hit: Sendable {
  /// An index into the detector's rules.
  package var rule: Int
  /// An index into the detector's canaries.
  package var canary: Int?
  package var value: Bytes
  /// The encoded text that held the value, which has to be scrubbed from names too.
  package var storedForm: Bytes?
  package var state: DataState = .live
  package var identity: [String] = []
  package var label: [String] = []
  /// Keys and `[index]` steps from the record to the value.
  package var keyPath: [String] = []
  package var trail: [String] = []
  package var detail: String?
  package var box: Box?
  /// Set when the value was cut out of bytes of unknown structure, so that its ends are not certain.
  package var isFragment: Bool = false

  /// Where it lies in the field's own text, when that is text.
  var range: Range<Int>?
  var line: Int?
  /// Set once the text it was found in has chosen between the rules that matched it.
  var isSettled: Bool = false

  package init(rule: Int, canary: Int? = nil, value: Bytes = Bytes()) {
    self.rule = rule
    self.canary = canary
    self.value = value
  }
}

/// Tells whether a hit only repeats one that a better reading of the same bytes has made.
package struct KnownHits {
  private var canaries: Set<Int> = []
  private var values: Set<Bytes> = []
  /// A sample for the slower test of overlap.
  private var recent: [Hit] = []

  package init(_ hits: some Sequence<Hit>) {
    for hit in hits {
      if let canary = hit.canary { canaries.insert(canary) }
      if values.insert(hit.value).inserted, recent.count < 400 { recent.append(hit) }
    }
  }

  /// A value read without its structure may be cut short, or run on into its neighbour.
  package func explains(_ hit: Hit, allowingOverlap: Bool = true) -> Bool {
    if let canary = hit.canary { return canaries.contains(canary) }
    return values.contains(hit.value)
      || allowingOverlap
        && recent.contains { known in
          known.value.count > hit.value.count
            ? hit.value.count >= 6 && known.value.find(hit.value) != nil
            : known.value.count >= (known.rule == hit.rule ? 4 : 8) && known.value.count * 2 > hit.value.count
              && hit.value.find(known.value) != nil
        }
  }
}
