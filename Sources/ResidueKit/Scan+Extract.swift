extension Scan {
  /// Writes what the carvers read into `folder` as files that a person can open. They hold secrets.
  ///
  /// - Returns: How much was written, and what could not be read.
  /// - Throws: If the source cannot be opened, or the folder is in use or cannot be written.
  package func extract(to folder: String, withMedia: Bool = false) throws -> (
    files: Int, records: Int, gaps: [Gap]
  ) {
    let (scanPlan, order) = try makePlanAndOrder()
    let extractor = try Extractor(folder: folder)
    let viewer = try Viewer(in: extractor.root)
    let batch = try Schedule(scanPlan, order: order, of: self).run()
    let findings = ViewerFindings(scan: self, plan: scanPlan, results: batch)
    let plan = try makePlan(extracting: scanPlan.evidence)
    let extraction = try Extraction(plan, scanned: batch, findings: findings, to: extractor, viewer)
    try extraction.run(withMedia: withMedia, progress: progress)
    let written = try extractor.finish()
    // SHA256SUMS is one more.
    let files =
      try written.files
      + viewer.finish(
        for: self, report: findings.report, hints: AppList.suggestions(in: plan.evidence, printer: .revealing)
      ) + 1
    return (
      files, written.records,
      plan.gaps(among: extraction.damaged, by: .revealing) + extractor.gaps
    )
  }
}
