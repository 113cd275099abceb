import ResidueModel

extension HTMLReport {
  package static func render(_ diff: ReportDiff) -> String {
    let list = FindingList(diff)
    let tiles = Change.Status.allCases.map { status in
      Overview.Tile(
        filter: "status", value: status.rawValue, count: list.entries.count { $0.change?.status == status })
    }
    let overview = Overview(
      verdict: Verdict(diff), tiles: tiles, list: list, gaps: diff.newGaps + diff.knownGaps,
      caveats: diff.detailedNotes)
    let sections = [
      IssueList(list: list).section, Reviews(diff).section(of: list), list.section,
      Appendix.newlyStored(diff.newlyStored),
      diff.new.hasPictures ? SnapshotGallery(diff.new, list: list).section : nil,
      Appendix.gaps(diff.newGaps, known: diff.knownGaps),
      Appendix.falseAlarms(among: diff.changes.map(\.finding)),
      Appendix.about([("Old scan", diff.old), ("New scan", diff.new)]),
    ]
    return page(
      kind: "What changed on disk",
      title: diff.new.title ?? "\(diff.old.sourceNames) → \(diff.new.sourceNames)",
      overview: overview, sections: sections)
  }
}
