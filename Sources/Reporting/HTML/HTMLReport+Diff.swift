import ResidueModel

extension HTMLReport {
  package static func render(_ diff: ReportDiff) -> String {
    let list = FindingList(diff)
    let tiles = FindingChange.Status.allCases.map { status in
      Overview.Tile(
        filter: "status", value: status.rawValue, count: list.entries.count { $0.change?.status == status })
    }
    // A retest has no tiles with counts. They count findings, which would be confusing beside its table of
    // issues.
    let overview = Overview(
      verdict: Verdict(diff), tiles: diff.retest == nil ? tiles : [], list: list,
      gaps: diff.newGaps + diff.knownGaps,
      caveats: diff.detailedNotes)
    let worse = IssueList(list: list).section.map {
      diff.retest == nil ? $0 : PageSection(id: $0.id, title: "New leaks", body: $0.body)
    }
    let sections = [
      diff.retest.map { RetestList(retest: $0, old: diff.old).section }, worse,
      Reviews(diff).section(of: list), list.section,
      Appendix.newlyStored(diff.newlyStored),
      diff.new.hasPictures ? SnapshotGallery(diff.new, list: list).section : nil,
      Appendix.gaps(diff.newGaps, known: diff.knownGaps),
      Appendix.about([("Old scan", diff.old), ("New scan", diff.new)]),
    ]
    return page(
      kind: diff.retest == nil ? "What changed on disk" : "Retest",
      title: diff.new.title ?? "\(diff.old.sourceNames) → \(diff.new.sourceNames)",
      overview: overview, sections: sections)
  }
}
