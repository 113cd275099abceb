import ResidueEvidence

extension ReportBuilder {
  /// Returns the report's notes, which tell the reader what limited the scan without making it incomplete.
  func notes(for report: Report) -> [Note] {
    var notes = plan.evidence.notes.map { Note($0) }
    if plan.isOneUnknownFile(results) {
      notes.append(
        "The evidence is a single file that is not a known store or archive, so it was searched only as text and raw bytes."
      )
    }
    if plan.filesOnSystemVolume > 0 {
      notes.append(
        Note(
          "iOS's read-only system volume, where no app can write, was not scanned. Files skipped: \(plan.filesOnSystemVolume).",
          hint: "Pass --system-volume to read it."))
    }
    if case let known = scan.options.known, !known.evidenceNames.isEmpty {
      let names = known.evidenceNames.map(\.wrappedValue).joined(separator: ", ")
      notes.append(
        known.isLogout
          ? "This report lists only the canaries, and the data that was also found in \(names)."
          : "The search included the values found in \(names).")
    }
    notes += scan.options.known.notesOnCaptures
    if report.isOfLogout {
      notes += scan.options.known.notesOnLogout(installs: plan.containerUUIDs, by: printer)
    }
    if !plan.scope.groupsLeftOut.isEmpty {
      let groups = plan.scope.groupsLeftOut.map { printer.appID($0).wrappedValue }.joined(separator: ", ")
      // The client's report omits this note, since it names other apps on the device.
      notes.append(
        Note("App groups left out: \(groups). Add any that the app uses with --app.", forClient: ""))
    }
    if !plan.scope.unidentified.isEmpty {
      let search = scan.canaries.isEmpty ? "were not scanned" : "were searched for canaries only"
      let names = plan.scope.unidentified.sorted().map { appIDs[$0].wrappedValue }
      notes.append(
        Note(
          "Containers whose app is unknown \(search): \(Self.list(names.prefix(5), of: names.count)).",
          hint: "If one of them belongs to the app, add it with --app."))
    }
    notes += Set(results.flatMap(\.notes)).sorted() + plan.keychain.notes
    notes += KeySearchLimit.allCases.compactMap(note)
    for artifact in report.artifacts.filter({ $0.status == .encrypted && ($0.is(.realm) || $0.is(.sqlite)) })
      .prefix(10)
    {
      notes.append(
        "\([artifact.app, artifact.path].compactMap(\.self).joined(separator: " › ")): \(artifact.detail ?? "encrypted")."
      )
    }
    let links = plan.evidence.nameOnlyEntries.count {
      !$0.path.hasSuffix("/") && plan.scope.includes(path: $0.path, in: $0.container)
    }
    if links > 0 { notes.append("Links and special files that were not followed or read: \(links).") }
    return notes
  }

  /// Returns a note that names the files whose key search reached `limit`, or nil if there are none.
  private func note(about limit: KeySearchLimit) -> Note? {
    let files = results.filter { $0.keySearchLimits.contains(limit) }.map(\.file)
    guard !files.isEmpty else { return nil }
    // Mask each path before it goes into the sentence. A found word such as `flu` is masked where it is a
    // whole file or folder name, but not in running text.
    let names = files.prefix(3).map { file in
      [appID(of: file), printer.text(plan.path(of: file))].compactMap { $0?.wrappedValue }
        .joined(separator: " › ")
    }
    return
      "The search for keys reached a limit, so \(limit.rawValue) in \(Self.list(names[...], of: files.count))."
  }

  /// Joins the first few of `total` names, as in "a, b and 3 more".
  private static func list(_ names: ArraySlice<String>, of total: Int) -> String {
    names.joined(separator: ", ") + (total > names.count ? " and \(total - names.count) more" : "")
  }
}
