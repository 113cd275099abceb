import ResidueEvidence
import ResidueFormats
import ResiduePlatform

extension Scan {
  /// Scans reference evidence, such as a network capture or a copy of the app taken while signed in, and adds
  /// the evidence's sensitive values to `known`. These are the app's Keychain secrets and whatever the rules
  /// find at `low` or above, apart from canaries and matches in the app's bundle.
  package func addValues(to known: inout ReferenceValues) throws {
    let (plan, builder) = try readEvidence()
    let source = builder.printer.text(plan.evidence.description.name)
    let name = source.wrappedValue
    known.evidenceNames.append(source)
    for result in builder.results { known.cellHashes.formUnion(result.cellHashes) }
    for file in builder.files where !file.isKeychain && !file.isInBundle {
      for match in file.matches { known.add(match, in: name, by: plan.detector) }
    }
    let kind = plan.evidence.description.evidenceKind
    if options.freshHashes != nil {
      known.contents = plan.contents(of: builder.results)
      known.lastEvidence.installs = plan.containerUUIDs
    } else if kind == .file || kind == .folder && plan.evidence.containers.isEmpty {
      try refuseNativeProxyFormat(in: plan.evidence, by: builder.printer)
      // Only loose files count as a capture. A copy of an app need not contain any canary, since a good app
      // stores none.
      known.captures.append(ReferenceValues.Capture(name: source, canaries: builder.foundLabels))
    }
    known.lastEvidence.isOneFile = kind == .file
    known.lastEvidence.apps = Set(builder.apps.filter(\.identified).map(\.id))
    known.lastEvidence.hasLeakInCaches = builder.files.contains { file in
      file.path.hasPrefix("Library/Caches/")
        && file.matches.contains { $0.severity(by: plan.detector) >= .low }
    }
    let copy = KnownValue.ReferenceMatch(
      evidenceName: name, rule: plan.detector.index(of: .copiedSecret) ?? 0)
    for entry in plan.keychain.entries where !entry.isSystemOwned && !entry.item.isPublic {
      for case let secret? in entry.distinctiveSecrets + [entry.item.secret] where !secret.isEmpty {
        // A secret that is not distinctive, such as a flag or a name, is searched for only in the Keychain.
        known.addValue(
          entry.distinctiveSecrets.contains(secret) ? secret : ReferenceValues.keychainOnlyKey(secret), copy)
      }
    }
    known.hasCanaries = known.hasCanaries || !builder.foundLabels.isEmpty
    let missing = controlLabels.subtracting(builder.foundLabels).sorted().map {
      "the control canary “\($0)” is not in this copy; check that the test signed in, and that the signed-in copy is given first"
    }
    let reasons =
      builder.gaps.map { "\($0.path): \($0.reason)" } + missing
      + (try Self.damage(ofCaptureAt: options.path).map { [$0] } ?? [])
    known.lacksControl = known.lacksControl || !missing.isEmpty
    known.gaps += reasons.map { Gap(app: nil, path: source, reason: builder.printer.text($0)) }
  }

  /// Throws if the capture is in a proxy's native format, which residue cannot read. The capture may be one
  /// file, a folder of files, or a proxy's zip, which can be recognised only by its name.
  private func refuseNativeProxyFormat(in evidence: Evidence, by printer: Printer) throws(UsageError) {
    func refuse(_ name: String, head: Bytes) throws(UsageError) {
      let head =
        head.hasPrefix(Inflater.gzipMagic) ? Inflater.expand(head, .gzip, limit: head.count).bytes : head
      guard let format = RefusedFormat.firstMatch(RefusedFormat.captures, name: name, head: head) else {
        return
      }
      throw UsageError("\(printer.text(name).wrappedValue) \(format.advice)")
    }
    try refuse(evidence.description.name, head: Bytes())
    let reader = evidence.makeReader()
    for (number, folder) in evidence.folders.enumerated() {
      for file in folder.readingOrder {
        let head = try? reader.open(folder: number, file: file).source.read(at: 0, upTo: FileType.headSize)
        try refuse(folder.files[file].name, head: head ?? Bytes())
      }
    }
  }

  /// Returns a gap reason if a `.har` file is truncated, and throws if it is not a HAR file. The scan itself
  /// would not notice, since its JSON parser tolerates a missing end.
  private static func damage(ofCaptureAt path: String) throws -> String? {
    guard path.lowercased().hasSuffix(".har"), let file = try? OpenFolder.file(atPath: path) else {
      return nil
    }
    guard UserTextFile.utf8(try file.read(at: 0, upTo: 4096)).find("\"log\"") != nil else {
      throw UsageError("\(path) is not a HAR file; export the capture as HAR 1.2")
    }
    return try JSONDocument.hasBalancedBraces(file) ? nil : "the capture is cut short"
  }

  /// Makes the scan search for the values in `known` too. Reference evidence that gave no values becomes a
  /// gap.
  package mutating func addKnownValues(from known: ReferenceValues) {
    options.known = known
    guard known.matchesByValue.isEmpty, !known.evidenceNames.isEmpty else { return }
    options.known.gaps.append(
      Gap(
        app: nil, path: known.evidenceNames[0],
        reason: Printable("the rules found no value in it, so there was nothing to search for")))
  }

  /// Makes this a logout's scan, which reports only the values that survive from `signedIn`. A value that is
  /// also in the `fresh` install came with the app, and is ignored.
  package mutating func limit(toSurvivorsOf signedIn: ReferenceValues, except fresh: ReferenceValues) {
    options.known = signedIn.afterLogout(except: fresh)
    options.freshHashes = fresh.allHashes
    // The control canaries were only needed to prove the sign-in. After the logout they are the user's data,
    // like any other canary.
    options.controls = []
    if signedIn.lacksControl { options.allowGaps = false }
    guard options.known.isEmpty else { return }
    options.known.gaps.append(
      Gap(
        app: nil, path: signedIn.evidenceNames[0],
        reason: Printable("it contains no user data, so the test never signed in")))
    options.allowGaps = false
  }
}
