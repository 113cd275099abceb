import ResidueModel

extension ReportIssue {
  private static let mostEntries: Int = 20

  /// Entries for the configuration's `accepted` list that cover the issue's open findings.
  var acceptedEntries: [String] {
    let open = findings.filter { !belongsToIOS && $0.severity > .info && $0.accepted == nil }
    return Array(
      open.prefix(Self.mostEntries).flatMap { $0.acceptedEntries }.uniqued().prefix(Self.mostEntries))
  }
}

extension Finding {
  /// The text `"afterLogout": true, `, which an accepted entry needs to cover a finding from
  /// `residue logout`. Empty for other findings.
  var logoutMember: String { afterLogout == true ? #""afterLogout": true, "# : "" }

  /// Entries for the configuration's `accepted` list that cover this finding and little else, and that still
  /// match when generated names change. The reason is left empty, which the configuration rejects, so that
  /// the user has to write one.
  var acceptedEntries: [String] {
    func pattern(_ text: String) -> String {
      LocationTemplate.of(LocationTemplate.replacingMasksWithIDs(text))
    }
    let paths = Set(occurrences.map { pattern($0.path) })
    let keys = Set(occurrences.map { $0.key.map(pattern) })
    let events = occurrences.map { $0.eventName.map(pattern) }.uniqued()
    let hasEvents = !events.contains(nil)
    // In an SDK queue, which file holds an event depends on timing, so the pattern covers all the queue's
    // files.
    let path =
      queue != nil && hasEvents ? SDK.pattern(forFilesLike: self.path) : paths.count == 1 ? paths.first : nil
    // A path and a key are too broad for a value in a request, a log statement or an unstructured file: they
    // would also cover another server's response or the whole file. Those findings are accepted by
    // fingerprint.
    let isIdentifiedByKey = occurrences.allSatisfy {
      $0.key != nil && $0.structuredLocation.host == nil && $0.statement == nil
    }
    let conditions: [(name: String, value: String?)] =
      path == nil || !isIdentifiedByKey && queue == nil
      ? [("fingerprint", fingerprint)]
      : [
        ("rule", rule), ("canary", canary), ("path", path),
        ("location", keys.count == 1 ? keys.first ?? nil : nil),
      ]
    return (hasEvents ? events : [nil]).map { event in
      let members = (conditions + [("event", event)]).compactMap { name, value in
        value.map { "\"\(name)\": \(JSONReport.encode($0))" }
      }
      return #"{ \#(members.joined(separator: ", ")), \#(logoutMember)"reason": "" }"#
    }
  }
}
