import ResidueFormats
import ResiduePlatform

extension Scan {
  /// Adds what the rules find in this scan's source at low or above, and its Keychain's secrets.
  package func addValues(to known: inout KnownValues) throws {
    let (plan, builder) = try readEvidence()
    let (source, name, rules) = (
      known.sources.count, builder.scrubber.scrub(plan.evidence.description.name), plan.detector.rules
    )
    known.sources.append(name)
    for file in builder.files where !file.isKeychain && file.result.map({ plan.isInBundle($0.file) }) != true
    {
      for match in file.matches where match.value.isEmpty {
        known.cellHashes.formUnion(match.columnHashes ?? [])
      }
      for match in file.matches
      where match.canary == nil && !match.value.isEmpty && match.severity(by: plan.detector) >= .low {
        let rule = rules[match.rule]
        guard !rule.isFact else { continue }
        known.columnHashes.formUnion(match.columnHashes ?? [])
        if match.otherValues > 0 || rule.has(.saysNothingAlone) {
          known.longColumns.insert(KnownValues.column(of: match))
        }
        guard !rule.has(.saysNothingAlone) else {
          known.timedColumns.insert(KnownValues.column(of: match))
          continue
        }
        known.add(
          match.value, KnownValues.Entry(rule: match.rule, ceiling: match.ceiling, source: source),
          isKey: rule.has(.mayBeKey))
      }
    }
    let copy = KnownValues.Entry(
      rule: plan.detector.index(of: .copiedSecret) ?? 0, ceiling: nil, source: source)
    for entry in plan.keychain.entries where !entry.isTheSystems && !entry.item.isPublic {
      for case let secret? in entry.telling + [entry.item.secret] where !secret.isEmpty {
        // A flag or a name is looked for only in the Keychain.
        known.add(entry.telling.contains(secret) ? secret : KnownValues.asItem(secret), copy)
      }
    }
    known.hasCanaries = known.hasCanaries || !builder.foundLabels.isEmpty
    let missing = controlLabels.subtracting(builder.foundLabels).sorted().map {
      "the control “\($0)” is not in it"
    }
    let reasons =
      builder.gaps.map { "\($0.path): \($0.reason)" } + missing
      + (try Self.doubt(aboutCaptureAt: options.path).map { [$0] } ?? [])
    known.gaps += reasons.map { Gap(app: nil, path: name, reason: $0) }
  }

  /// A capture is read as any JSON is, which forgives a cut.
  private static func doubt(aboutCaptureAt path: String) throws -> String? {
    guard path.lowercased().hasSuffix(".har"), let file = try? OpenFolder.file(atPath: path) else {
      return nil
    }
    guard TypedText.utf8(try file.read(at: 0, upTo: 4096)).find("\"log\"") != nil else {
      throw UsageError("\(path) is no HAR file; export the capture as HAR 1.2")
    }
    return try JSONDocument.closesItsBrackets(file) ? nil : "the capture is cut short"
  }

  /// Searches for `known` too.
  package mutating func search(for known: KnownValues) {
    options.known = known
    guard known.entries.isEmpty, !known.sources.isEmpty else { return }
    options.known.gaps.append(
      Gap(app: nil, path: known.sources[0], reason: "the rules find no value in it to search for"))
  }

  /// Reports only what is left of `signedIn`. A value that `fresh` has too is the app's own.
  package mutating func search(forSurvivorsOf signedIn: KnownValues, except fresh: KnownValues) {
    options.known = signedIn
    options.known.isLogout = true
    let own = fresh.allHashes
    options.freshHashes = own
    options.known.entries = signedIn.entries.filter { !own.contains($0.key.valueHash) }
    // In such a column, only a value that `signedIn` had is known to be the user's.
    options.known.longColumns.subtract(fresh.timedColumns)
    // A control is the user's too, once it has shown that the test signed in.
    options.controls = []
    if signedIn.gaps.contains(where: { $0.reason.hasPrefix("the control") }) { options.allowGaps = false }
    guard options.known.entries.isEmpty, signedIn.columnHashes.isEmpty, !signedIn.hasCanaries else {
      return
    }
    options.known.gaps.append(
      Gap(
        app: nil, path: signedIn.sources[0],
        reason: "it holds nothing of a user's, so the test never signed in"))
    options.allowGaps = false
  }
}

extension KnownValues {
  /// A form that no file has.
  static func asItem(_ secret: Bytes) -> Bytes {
    HashFunction.sha256.hash(Bytes(joining: ["Keychain item ", secret]))
  }
}
