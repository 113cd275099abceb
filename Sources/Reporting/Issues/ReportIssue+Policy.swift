import ResidueModel

extension ReportIssue {
  private static let mostEntries: Int = 20

  /// Entries for the configuration's `accepted` that cover the issue, whatever names the next run makes up.
  var acceptedEntries: [String] {
    func pattern(_ text: String) -> String { PlaceTemplate.of(PlaceTemplate.unmasked(text)) }
    let entries = findings.filter { !isTheSystems && $0.severity > .info && $0.accepted == nil }.map {
      finding in
      let (paths, keys) = (
        Set(finding.occurrences.map { pattern($0.path) }),
        Set(finding.occurrences.map { $0.key.map(pattern) })
      )
      let place: [(String, String?)] =
        paths.count == 1
        ? [
          ("rule", finding.rule), ("canary", finding.canary), ("path", paths.first),
          ("location", keys.count == 1 ? keys.first ?? nil : nil),
        ]
        : [("fingerprint", finding.fingerprint)]
      let members = (place + [("reason", "…")]).compactMap { name, value in
        value.map { "\"\(name)\": \(JSONReport.encode($0))" }
      }
      return "{ \(members.joined(separator: ", ")) }"
    }
    return Array(entries.uniqued().prefix(Self.mostEntries))
  }
}
