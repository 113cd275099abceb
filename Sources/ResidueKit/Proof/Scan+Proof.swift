import ResidueEssentials
import ResidueReporting

extension Scan {
  /// The most excerpts that `show` prints for a finding. Further occurrences are only counted.
  static let mostExcerpts: Int = 3

  /// Returns the records around a finding, for `residue show`. Values are masked unless
  /// ``ScanOptions/reveal`` is set. Passing the `report` that lists the finding lets the scan read far fewer
  /// files.
  package func show(fingerprint: String, listedIn report: Report? = nil) throws -> FindingProof {
    let located = try LocatedFinding.locate(fingerprint, in: self, listedIn: report)
    let excerpts = located.matches.prefix(Self.mostExcerpts).map {
      ExcerptReader(of: $0.match, in: $0.file, located: located).excerpt()
    }
    return FindingProof(finding: located.finding, app: located.app, excerpts: excerpts)
  }

  /// Finds every location of `text`, in every encoding in which a canary is found, and also as part of a
  /// longer value.
  package func search(text: String) throws -> SearchResult {
    guard !text.allSatisfy({ $0.isWhitespace || $0 == "=" }) else {
      throw UsageError("there is no text to search for")
    }
    return try findLocations(of: [Canary(label: "text", unchecked: text)], asParts: true)
  }

  /// Finds every location of a finding's values. For a column, only its first few values are searched for.
  package func search(valuesOf fingerprint: String, listedIn report: Report? = nil) throws -> SearchResult {
    let scan = forFollowUp(report)
    let located = try LocatedFinding.locate(fingerprint, in: scan, listedIn: report, everyOccurrence: true)
    let values = Set(located.matches.compactMap { String(data: Data($0.match.value), encoding: .utf8) })
      .sorted().map {
        // A found location reads `latitude,longitude`, but is stored as two numbers. Search for the first
        // alone, which is distinctive enough.
        located.finding.ruleID == .location ? String($0.prefix { $0 != "," }) : $0
      }
    let canaries = values.compactMap { try? Canary(label: "value", value: $0) }
    guard !canaries.isEmpty else { throw UsageError("this finding has no text value to search for") }
    var result = try scan.findLocations(of: canaries, asParts: false)
    if located.finding.distinctValues > canaries.count {
      result.notes.append("Only the first \(canaries.count) of the finding's values were searched for.")
    }
    return result
  }

  /// Returns a copy of the scan for looking up a finding. The copy reads the system volume if `report` did,
  /// and asks for a backup's password only once however often it runs.
  func forFollowUp(_ report: Report?) -> Scan {
    var scan = self
    if report?.options.systemVolume == true { scan.options.readsSystemVolume = true }
    var given: String??
    scan.password = { [password] in
      given = try given ?? password()
      return given ?? nil
    }
    return scan
  }

  private func findLocations(of values: [Canary], asParts: Bool) throws -> SearchResult {
    var scan = self
    // Keep the user's canaries too, so that names are masked as they were in the scan's report.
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
    scan.options.listsEveryLocation = true
    scan.options.controls = []
    var result = SearchResult(locationsOf: label, in: try scan.run())
    if values.contains(where: { $0.value.utf8.count < 8 }) {
      result.notes.append(
        asParts
          ? "Text of under 8 characters must match in case. Text of under 5 is not searched for in binary data."
          : "Text of under 8 characters is found only as a whole word.")
    }
    return result
  }
}
