import ResidueEssentials
import ResidueReporting

extension Scan {
  /// More are counted.
  static let mostExcerpts: Int = 3

  /// The records around a finding. Found values are masked unless ``reveal`` is set.
  /// With the `report` that lists the finding, far fewer files are read.
  package func show(fingerprint: String, listedIn report: Report? = nil) throws -> FindingProof {
    let located = try LocatedFinding.locate(fingerprint, in: self, listedIn: report)
    let excerpts = located.matches.prefix(Self.mostExcerpts).map {
      ExcerptReader(of: $0.match, in: $0.file, located: located).excerpt()
    }
    return FindingProof(finding: located.finding, app: located.app, excerpts: excerpts)
  }

  /// Every place of `text`, in every form that a canary is found in, and as part of a value.
  package func search(text: String) throws -> SearchResult {
    guard !text.allSatisfy({ $0.isWhitespace || $0 == "=" }) else {
      throw UsageError("there is no text to search for")
    }
    return try search(for: [Canary(label: "text", unchecked: text)], asParts: true)
  }

  /// Every place of a finding's values. For a column, those are its first few.
  package func search(valuesOf fingerprint: String, listedIn report: Report? = nil) throws -> SearchResult {
    let scan = following(report)
    let located = try LocatedFinding.locate(fingerprint, in: scan, listedIn: report, everyPlace: true)
    let values = Set(located.matches.compactMap { String(data: Data($0.match.value), encoding: .utf8) })
      .sorted().map {
        // A position is stored as two numbers, and either one is rare enough.
        located.finding.ruleID == .location ? String($0.prefix { $0 != "," }) : $0
      }
    let canaries = values.compactMap { try? Canary(label: "value", value: $0) }
    guard !canaries.isEmpty else { throw UsageError("this finding has no text value to search for") }
    var result = try scan.search(for: canaries, asParts: false)
    if located.finding.distinctValues > canaries.count {
      result.notes.append("Only the first \(canaries.count) of the finding's values were searched for.")
    }
    return result
  }

  /// A copy for the scans that follow up a finding. It reads the system volume if the `report` did, and asks for a
  /// backup's password only once.
  func following(_ report: Report?) -> Scan {
    var scan = self
    if report?.options.systemVolume == true { scan.options.readsSystemVolume = true }
    var given: String??
    scan.password = { [password] in
      given = try given ?? password()
      return given ?? nil
    }
    return scan
  }

  private func search(for values: [Canary], asParts: Bool) throws -> SearchResult {
    var scan = self
    // The typed ones stay, so that names are masked as in the scan's report.
    let label = "searched value"
    scan.canaries =
      values.map {
        var canary = Canary(label: label, unchecked: $0.value)
        canary.isFragment = asParts
        return canary
      }
      + canaries.filter { typed in
        !values.contains { $0.value == typed.value }
      }
    (scan.options.listsEveryPlace, scan.options.controls) = (true, [])
    var result = SearchResult(placesOf: label, in: try scan.run())
    if values.contains(where: { $0.value.utf8.count < 8 }) {
      result.notes.append(
        asParts
          ? "Text of under 8 characters is found only in the case given, and in binary data only from 5."
          : "Text of under 8 characters counts only as a whole word.")
    }
    return result
  }
}
