import ResidueModel

/// Recovers, from the sentences in an old report, the facts that today's reports store in fields. No other
/// code may depend on the wording of a sentence.
extension Migration {
  /// Converts a stored report to today's form. Every report that is read from a file passes through here.
  package static func opened(_ stored: Report) -> Report {
    guard of(stored)?.lacks(.fieldsForSentences) == true else { return upgraded(stored) }
    var report = stored
    report.printedNotes = stored.$notes.map { $0.map(note) }
    if stored.options.valuesFrom != nil,
      stored.notes.contains(where: { $0.hasPrefix("Only canaries and the values of ") })
    {
      report.options.logout = true
    }
    for (position, finding) in stored.findings.enumerated() {
      for (index, occurrence) in finding.occurrences.enumerated()
      where occurrence.detail?.hasPrefix("the same value as in") == true {
        report.findings[position].occurrences[index].knownValue = true
      }
    }
    return upgraded(report)
  }

  /// Converts an old note's text to a ``Note``. The version for a client omits sentences that mention a
  /// command-line option.
  private static func note(_ text: String) -> Note {
    if ["The accepted finding at", "The configuration names containers"].contains(where: text.hasPrefix) {
      return Note(text, fromConfiguration: true)
    }
    if text.hasPrefix("App groups left out") { return Note(text, forClient: "") }
    guard text.contains(" --") else { return Note(text) }
    let facts = text.split(separator: ". ").filter { !$0.contains(" --") }
    return Note(text, forClient: facts.map { $0.hasSuffix(".") ? $0 : $0 + "." }.joined(separator: " "))
  }
}
