import ResidueDetection
import ResidueModel

/// Updates the contents of reports that earlier releases wrote.
extension Migration {
  /// Returns `stored` with today's redaction applied, so that a diff or a merge prints nothing that a new
  /// scan would mask.
  package static func upgraded(_ stored: Report) -> Report {
    guard of(stored)?.lacks(.safeLabels) == true else { return stored }
    let scrubber = Scrubber(detector: Detector(rules: []))
    let printer = Printer(scrubber)
    var report = stored
    report.findings = stored.findings.map { upgraded($0, by: scrubber) }
    report.$sources = printer.sources(stored.sources)
    report.printedNotes = printer.notes(stored.detailedNotes)
    for (index, artifact) in stored.artifacts.enumerated() {
      report.artifacts[index].$path = printer.text(artifact.path)
      report.artifacts[index].$evidencePath = printer.text(artifact.evidencePath)
      report.artifacts[index].$detail = Printable(artifact.detail.map(printer.text))
      report.artifacts[index].$inventory = Printable(artifact.inventory.map(printer.inventory))
    }
    for (index, gap) in stored.coverage.gaps.enumerated() {
      report.coverage.gaps[index].$path = printer.text(gap.path)
      report.coverage.gaps[index].$reason = printer.text(gap.reason)
    }
    for (index, entry) in (stored.coverage.notRead ?? []).enumerated() {
      report.coverage.notRead?[index].$paths = Printable(entry.paths.map(printer.texts))
    }
    return report
  }

  private static func upgraded(_ stored: Finding, by scrubber: Scrubber) -> Finding {
    let printer = Printer(scrubber)
    var finding = stored
    finding.title = printer.text(stored.title).wrappedValue
    var labels: Set<String> = []
    var statements: [String: Int] = [:]
    finding.occurrences = stored.occurrences.map { old in
      var occurrence = old
      // An event starts with its name, which may be the user's text. The old release also printed that name
      // as a key of the location, so both must be masked.
      let event = old.event.map { Location(printed: $0).words } ?? []
      let label = stored.queue == nil ? event.first : nil
      func step(_ text: String, as kind: LocationStep.Kind) -> LocationStep {
        LocationStep(text == label ? .label : kind, text)
      }
      // The name in a `{"name": …, "value": …}` pair may be the user's text too, but was not recorded as an
      // event. So treat any key that contains a space as such a name.
      let oldSteps = old.structuredLocation.steps.map {
        $0.kind == .key && $0.text.contains(" ") && $0.hostOfURL == nil
          ? LocationStep(.label, $0.text) : step($0.text, as: $0.kind)
      }
      let steps = printer.steps(oldSteps)
      occurrence.$path = printer.text(old.path)
      occurrence.$location = steps.map { Location($0).printed }
      occurrence.$steps = Printable(old.steps == nil ? nil : steps)
      occurrence.$event = Printable(
        old.event == nil ? nil : printer.location(event.map { step($0, as: .key) }))
      occurrence.$detail = Printable(old.detail.map(printer.text))
      occurrence.setExcerpt(
        masked: steps.wrappedValue == old.structuredLocation.steps ? old.excerpt.map(printer.texts) : nil)
      labels.formUnion(scrubber.unprintedLabels(among: label.map { [LocationStep(.label, $0)] } ?? []))
      guard let statement = old.statement else { return occurrence }
      // The old hash of a statement's exact wording could confirm a guessed password, so replace it with a
      // short hash of its words, or else a serial number.
      statements[statement] = statements[statement] ?? statements.count + 1
      let words = old.statementWords.map(shortened)
      occurrence.statementWords = words?.printed
      occurrence.statement = words?.name ?? statements[statement].map(String.init)
      return occurrence
    }
    if !labels.isEmpty { finding.unprintedLabels = max(labels.count, stored.unprintedLabels ?? 0) }
    return finding
  }

  /// Converts a statement's word hashes to today's one byte for each word. Release 1.2 wrote three hex digits
  /// for each, and a fourth for the length of a word that might be an id.
  private static func shortened(_ printed: String) -> StatementWords {
    let parts = printed.split(separator: " ").dropLast()
    guard parts.contains(where: { $0.count > 2 }) else { return StatementWords(printed: printed) }
    let words = parts.map {
      StatementWords.Word(
        hash: Int($0.prefix(3), radix: 16) ?? 0, doubtfulLength: Int($0.dropFirst(3), radix: 16))
    }
    return StatementWords(codes: StatementWords(words).codes, ids: StatementWords(printed: printed).ids)
  }

  /// Returns whether `new` and `old` are the same log statement, given that the old release counted logged
  /// values among a statement's words. Omitting them makes room for later words of the line, so less than a
  /// third of the words in `new` may be missing from `old`.
  package func isSameStatement(_ new: StatementWords, as old: StatementWords) -> Bool {
    let added = new.count(missingFrom: old)
    return lacks(.safeLabels) && new.ids > old.ids && added < old.count(missingFrom: new)
      && added * 3 < new.codes.count
  }

  /// Merges old findings that differed only by a row key or event name, and so are a single finding today.
  /// The result has the highest severity among them. Returns nil if `findings` is empty.
  package static func joined(_ findings: [Finding]) -> Finding? {
    guard var joined = findings.max(by: { $0.severity < $1.severity }), findings.count > 1 else {
      return findings.first
    }
    joined.occurrences = findings.flatMap(\.occurrences)
    joined.distinctValues = findings.map(\.distinctValues).saturatingSum
    joined.unprintedLabels = findings.map { $0.unprintedLabels ?? 1 }.saturatingSum
    return joined
  }
}
