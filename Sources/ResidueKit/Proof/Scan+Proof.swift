import ResidueEssentials
import ResidueReporting

extension Scan {
  /// More are counted.
  private static let mostExcerpts: Int = 3

  /// The records around a finding. Found values are masked unless ``reveal`` is set.
  package func show(fingerprint: String) throws -> FindingProof {
    let located = try LocatedFinding(fingerprint, in: self)
    let excerpts = located.matches.prefix(Self.mostExcerpts).map {
      ExcerptReader(of: $0.match, in: $0.file, located: located).excerpt()
    }
    return FindingProof(
      finding: located.finding, app: located.report.apps.first { $0.id == located.finding.app },
      excerpts: excerpts)
  }

  /// Every place of `text`, in every form that a canary is found in.
  package func search(text: String) throws -> SearchResult {
    guard !text.allSatisfy({ $0.isWhitespace || $0 == "=" }) else {
      throw UsageError("there is no text to search for")
    }
    return try search(for: [Canary(label: "text", unchecked: text)])
  }

  /// Every place of a finding's values. For a column, those are its first few.
  package func search(valuesOf fingerprint: String) throws -> SearchResult {
    var scan = self
    var given: String??
    scan.password = { [password] in
      given = try given ?? password()
      return given ?? nil
    }
    let located = try LocatedFinding(fingerprint, in: scan)
    let values = Set(located.matches.compactMap { String(data: Data($0.match.value), encoding: .utf8) })
      .sorted().map {
        // A position is stored as two numbers, and either one is rare enough.
        located.finding.ruleID == .location ? String($0.prefix { $0 != "," }) : $0
      }
    let canaries = values.compactMap { try? Canary(label: "value", value: $0) }
    guard !canaries.isEmpty else { throw UsageError("this finding has no text value to search for") }
    var result = try scan.search(for: canaries)
    if located.finding.distinctValues > canaries.count {
      result.notes.append("Only the first \(canaries.count) of the finding's values were searched for.")
    }
    return result
  }

  private func search(for values: [Canary]) throws -> SearchResult {
    var scan = self
    // The typed ones stay, so that names are masked as in the scan's report.
    let label = "searched value"
    scan.canaries =
      values.map { Canary(label: label, unchecked: $0.value) }
      + canaries.filter { typed in
        !values.contains { $0.value == typed.value }
      }
    (scan.options.listsEveryPlace, scan.options.controls) = (true, [])
    var result = SearchResult(placesOf: label, in: try scan.run())
    if values.contains(where: { $0.value.utf8.count < 8 }) {
      result.notes.append("Text of under 8 characters counts only as a whole word.")
    }
    return result
  }
}
