/// An entry of the configuration's `marks`: the tester's own rating of a finding, or of a key or column.
///
/// `{"fingerprint": "3fa91c07", "severity": "critical"}` rates an existing finding.
/// `{"path": "Documents/a.sqlite", "location": "c2", "rule": "personal.health"}` turns a column into a
/// finding.
struct MarkEntry: Sendable {
  /// The entry's position for messages, such as "residue.json, line 12".
  let origin: String
  /// The key or column that the entry turns into a finding. Nil if the entry only rates existing findings.
  let markedLocation: MarkedLocation?
  private let selector: FindingSelector
  private let severity: Severity?
  private let note: String?

  init(_ setting: Setting, rules: [String]) throws(UsageError) {
    let keys = try setting.object(allowing: FindingSelector.keys + ["severity", "note"])
    origin = setting.origin
    selector = try FindingSelector(keys, of: setting, rules: rules)
    severity = try keys["severity"]?.severity()
    note = try keys["note"]?.text()
    guard selector.fingerprint == nil, selector.canary == nil, selector.event == nil,
      let rule = selector.rule,
      let path = selector.path,
      let location = selector.location
    else {
      markedLocation = nil
      guard severity == nil, note == nil else { return }
      throw setting.mistake(
        "give a \"severity\" or a \"note\", or create a finding with \"path\", \"location\" and \"rule\"")
    }
    guard rules.contains(rule) else {
      throw (keys["rule"] ?? setting).mistake(
        "a mark with \"path\" and \"location\" needs the exact id of one rule, without wildcards")
    }
    // Most keyboards have no `›`, so people type `>`.
    markedLocation = MarkedLocation(
      rule: RuleID(rule), app: selector.app, path: path, location: location.replacing(" > ", with: " › "))
  }

  /// Returns the indices of the findings that the mark applies to.
  func positions(in index: FindingIndex) -> [Int] {
    guard let markedLocation else {
      return selector.candidates(in: index).filter { selector.selects(index.findings[$0]) }
    }
    return index.findings.indices.filter {
      markedLocation.hasMade(index.findings[$0]) || selector.selects(index.findings[$0])
    }
  }

  /// Sets the finding's note and severity. A finding that is given a severity no longer needs review.
  func apply(to finding: inout Finding) {
    finding.note = note ?? finding.note
    guard let severity else { return }
    finding.severity = severity
    finding.review = nil
  }
}
