extension Scan {
  /// Decodes the evidence into `folder`, as files that a person can open. The output is not redacted.
  ///
  /// - Parameter withMedia: Whether to copy every picture, sound and video too.
  /// - Returns: The numbers of files and records written, and the gaps for whatever could not be read.
  /// - Throws: If the evidence cannot be opened, or `folder` is not empty or cannot be written.
  package func extract(to folder: String, withMedia: Bool = false) throws -> (
    files: Int, records: Int, gaps: [Gap]
  ) {
    let (scanPlan, order) = try makePlanAndOrder()
    let extractor = try RecordExporter(folder: folder)
    let viewer = try Viewer(in: extractor.root)
    let batch = try Schedule(scanPlan, order: order, of: self).run()
    let findings = ViewerFindings(scan: self, plan: scanPlan, results: batch)
    let plan = try makePlan(extracting: scanPlan.evidence)
    let extraction = try Extraction(plan, scanned: batch, findings: findings, to: extractor, viewer)
    try extraction.run(withMedia: withMedia, progress: progress)
    let written = try extractor.finish()
    let hints = AppSummaries.suggestions(in: plan.evidence, printer: .revealing)
    let viewerFiles = try viewer.finish(for: self, report: findings.report, hints: hints)
    let gaps = plan.gaps(among: extraction.damaged, by: .revealing) + extractor.gaps
    // The one extra file is SHA256SUMS.
    return (written.files + viewerFiles + 1, written.records, gaps)
  }
}
