import ResidueModel

// Phrases shared by all output formats, so that their wording is consistent.

/// Returns a count with its noun, as in `1 file` or `1,200 files`.
func counted(_ count: Int, _ noun: String) -> String { "\(grouped(count)) \(noun)\(count == 1 ? "" : "s")" }

/// Formats a number with commas as thousands separators, regardless of the locale.
func grouped(_ number: Int) -> String {
  guard number >= 1000 else { return String(number) }
  return "\(grouped(number / 1000)),\(String(1000 + number % 1000).dropFirst())"
}

/// Lists the first three names and counts the rest, as in `a, b, c and 7 more`. Pass `total` if there are
/// more names than `names` holds.
private func firstFew(of names: [String], total: Int? = nil) -> String {
  let shown = names.uniqued().prefix(3)
  let rest = max(total ?? names.count, shown.count) - shown.count
  return shown.joined(separator: ", ") + (rest > 0 ? " and \(grouped(rest)) more" : "")
}

func byteSize(_ bytes: Int) -> String {
  for (unit, size) in [("GB", 1_000_000_000), ("MB", 1_000_000), ("kB", 1000)] where bytes >= size {
    return "\(bytes / size).\(bytes % size / (size / 10)) \(unit)"
  }
  return counted(bytes, "byte")
}

func protectionName(_ number: Int?) -> String? {
  [1: "Complete", 2: "CompleteUnlessOpen", 3: "CompleteUntilFirstUserAuthentication", 4: "None"][number ?? 0]
}

func appLabel(_ app: String?) -> String { app ?? "Outside any app" }

extension Finding {
  var path: String { occurrences.isEmpty ? "" : occurrences[0].path }
  var location: String { occurrences.first?.location ?? "" }

  /// The finding's title, followed by its canary's label unless the title already contains it.
  var heading: String {
    let title = title.isEmpty ? rule : title
    guard let canary, title.lowercased().firstRange(of: canary.lowercased()) == nil else { return title }
    return "\(title) (\(canary))"
  }

  /// The finding's file and key path, as in `Library/Preferences/app.plist › token`.
  var fullLocation: String { location.isEmpty ? path : "\(path) › \(location)" }

  /// Returns the finding's file and key path, without the prefix that the issue's path already shows.
  func relativeLocation(within issue: ReportIssue) -> String {
    // An accepted finding does not count towards the issue's path, so it may be outside that file or folder.
    let folder = issue.path.hasSuffix("…") ? issue.path.dropLast() : ""
    let file = path == issue.path ? "" : String(path.trimmingPrefix(folder))
    return [file, location].filter { !$0.isEmpty }.joined(separator: " › ")
  }

  /// A key that identifies the finding within its report. The fingerprint is not enough, because unidentified
  /// containers can share one.
  var key: [String?] { [app, fingerprint] }

  var excerpt: [String] { occurrences.first?.excerpt ?? [] }

  /// The tester's note with a label that sets it apart from residue's own remarks. Nil if there is no note or
  /// it is empty.
  var noteRemark: String? { note.flatMap { $0.isEmpty ? nil : "Tester's note: \($0)" } }

  var isFalseAlarm: Bool { accepted?.falseAlarm == true }

  /// Short remarks to show beside the finding, such as "needs review" or "seen 3 times".
  var remarks: [String] {
    // The detail of a classified column, such as "43 messages, …", already gives the number of values.
    let isCounted = occurrences.first?.detail?.hasPrefix("\(distinctValues) ") == true
    return [
      needsReview ? "needs review" : nil, partsRemark,
      isLive ? nil : "deleted, but still on disk",
      distinctValues > 1 && !isCounted ? "\(grouped(distinctValues)) different values" : nil,
      occurrenceCount > max(distinctValues, 1) ? "seen \(grouped(occurrenceCount)) times" : nil,
    ].compactMap { $0 } + (occurrences.first?.remarks ?? []).filter { !title.hasSuffix($0) }
      + (source ?? []).prefix(1).map { "written at \($0.path):\($0.line)" }
  }

  package var withoutValues: Finding {
    var finding = self
    for index in occurrences.indices where occurrences[index].value != nil {
      finding.occurrences[index].value = nil
    }
    return finding
  }
}

extension Occurrence {
  /// Short remarks on the occurrence: its event, detail, expiry date and cookie flags.
  var remarks: [String] {
    // The detail of a token may already include its expiry date.
    let day = expires.map { String($0.prefix(10)) }.flatMap { detail?.contains($0) == true ? nil : $0 }
    return [event.map { "in \($0)" }, detail, day.map { "expires \($0)" }, flags?.joined(separator: " ")]
      .compactMap { $0 }
  }
}

extension String {
  var withInitialCapital: String { prefix(1).uppercased() + dropFirst() }
}

extension Acceptance {
  var summary: String {
    "\(falseAlarm == true ? "False alarm" : "Accepted")\(expires.map { " until \($0)" } ?? ""): \(reason)"
  }
}

extension App {
  /// The app's name and id, as in "Bank (com.example.bank)". An unidentified container is labelled as such,
  /// because its folder name alone would mean nothing to a reader.
  var label: String {
    let noun = ["group": "app group", "plugin": "app extension"][kind] ?? "app"
    return (name ?? (identified ? nil : "Unidentified \(noun)")).map { "\($0) (\(id))" } ?? id
  }
}

extension Gap {
  var fullPath: String {
    guard path != "." else { return app ?? "The evidence as a whole" }
    return app.map { "\($0) › \(path)" } ?? path
  }
}

extension Report {
  var sourceNames: String { firstFew(of: sources.map(\.partName).uniqued()) }

  func label(ofApp id: String?) -> String { apps.first { $0.id == id }?.label ?? appLabel(id) }

  /// The kind and amount of evidence that was read: the containers, the number of files and their size.
  var extent: String {
    let kinds = sources.map { $0.encrypted ? "encrypted \($0.kind)" : $0.kind }.uniqued()
    let containers = apps.count > 1 ? [counted(apps.count, "container")] : apps.map(\.id)
    return (containers + kinds + [counted(coverage.files, "file"), byteSize(coverage.bytes)])
      .joined(separator: " · ")
  }

  /// The carvers whose stores the evidence cannot contain.
  ///
  /// For a single container, a carver is left off the list if one of its files was found anyway, as when the
  /// tester copied in the keyboard's files. That does not apply to a backup or a merged report, where one
  /// file does not show that the whole store is there.
  var carversNotChecked: [String] {
    guard sources.count == 1, sources[0].evidenceKind == .container else { return coverage.notInSource }
    return coverage.notInSource.filter { carver in !artifacts.contains { $0.carver == carver } }
  }

  /// Sentences that list the files that are encrypted or were searched only as raw bytes. Nil if there are
  /// none.
  var notReadRemark: String? {
    let nouns = [("picture", "picture"), ("media", "sound or video file"), ("opaque", "opaque file")]
    let parts = nouns.compactMap { kind, noun -> String? in
      let entries = (coverage.notRead ?? []).filter { $0.kind == kind }
      guard !entries.isEmpty else { return nil }
      let count = entries.map(\.files).saturatingSum
      let paths = entries.flatMap { $0.paths ?? [] }
      let names = paths.isEmpty ? "" : ": " + firstFew(of: paths, total: count)
      return "\(counted(count, noun)) (\(byteSize(entries.map(\.bytes).saturatingSum))\(names))"
    }
    let encrypted = artifacts.filter { $0.status == .encrypted }.map(\.path)
    let sentences = [
      encrypted.isEmpty ? nil : "Encrypted, so not read: \(firstFew(of: encrypted)).",
      parts.isEmpty ? nil : "Not read, only searched as bytes: \(parts.joined(separator: ", ")).",
    ].compactMap(\.self)
    return sentences.isEmpty ? nil : sentences.joined(separator: " ")
  }

  /// Notes on limits of the scan that are not gaps, followed by the report's own notes.
  var caveats: [Note] {
    let untyped = untypedCanaries
    let absent = canariesNotFound.filter { canariesInKeychain?.contains($0) != true && !untyped.contains($0) }
    let lists = [
      (
        "Not in the evidence, so not checked",
        carversNotChecked.map { storeKind($0).title } + coverage.foldersNotInSource
      ),
      ("Only these apps were scanned", options.apps),
      (
        "Canaries found only in the Keychain",
        canariesNotFound.filter { canariesInKeychain?.contains($0) == true }
      ),
      ("Canaries found nowhere", absent),
      ("Canaries that are neither on disk nor in the capture, so the test may not have typed them", untyped),
    ]
    return lists.filter { !$1.isEmpty }.map { Note("\($0): \($1.joined(separator: ", ")).") } + detailedNotes
  }
}

/// Returns the URL of the page for an OWASP or CWE id. Returns nil for any other text, so that a stored
/// report cannot inject a link.
func referenceURL(_ id: String) -> String? {
  guard id.utf8.allSatisfy({ $0.isUpper || $0.isDigit || $0.is("-") }) else { return nil }
  if id.hasPrefix("CWE-") { return "https://cwe.mitre.org/data/definitions/\(id.dropFirst(4)).html" }
  if id.hasPrefix("MASVS-") { return "https://mas.owasp.org/MASVS/controls/\(id)/" }
  return id.hasPrefix("MASWE-") || id.hasPrefix("MASTG-") ? "https://mas.owasp.org/\(id)/" : nil
}
