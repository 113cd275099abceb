import ResidueModel

/// Searches a document once as a whole, so that its many small strings need not each be searched for what
/// it does not hold. Only strings that are slices of the document are spared; a decoded one is a copy.
extension Inspector {
  struct Survey {
    private var addresses: Range<UInt> = 0..<0
    private var hasCanary: Bool = true
    private var hasTrigger: Bool = true

    init() {}

    init(of document: Bytes, hasCanary: Bool, hasTrigger: Bool) {
      (addresses, self.hasCanary, self.hasTrigger) = (Self.addresses(of: document), hasCanary, hasTrigger)
    }

    func mayHaveCanary(in bytes: Bytes) -> Bool { hasCanary || !covers(bytes) }

    func mayHaveTrigger(in bytes: Bytes) -> Bool { hasTrigger || !covers(bytes) }

    private func covers(_ bytes: Bytes) -> Bool {
      let inner = Self.addresses(of: bytes)
      return inner.lowerBound >= addresses.lowerBound && inner.upperBound <= addresses.upperBound
    }

    private static func addresses(of bytes: Bytes) -> Range<UInt> {
      let start = bytes.withBuffer { UInt(bitPattern: $0.baseAddress) }
      return start..<start + UInt(bytes.count)
    }
  }

  /// Runs `body` on the parts of `document`, and then reports any canary that lies across them.
  func surveying(_ document: Bytes, _ context: Context, _ body: () -> Void) {
    let (outer, mark) = (survey, hits.count)
    let found = longCanaries(in: document)
    // A team's pattern may say `^…$`, and then matches a value though not the document around it.
    let hasTrigger =
      outer.mayHaveTrigger(in: document)
      && (detector.hasTeamRules || (try? prefilter.candidates(in: document).isEmpty) != true)
    survey = Survey(of: document, hasCanary: !found.isEmpty, hasTrigger: hasTrigger)
    withExtendedLifetime(document, body)
    survey = outer
    rereading(since: mark) { report(found, in: document, context) }
  }

  func longCanaries(in bytes: Bytes) -> [CanarySet.Match] {
    survey.mayHaveCanary(in: bytes) ? canaries.matches(inBinary: bytes) : []
  }
}
