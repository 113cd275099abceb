extension Scan {
  /// Writes what the carvers read into `folder` as files that a person can open. They hold secrets.
  ///
  /// - Returns: How much was written, how many files were left out, and what could not be read.
  /// - Throws: If the source cannot be opened, or the folder is in use or cannot be written.
  package func extract(to folder: String, withMedia: Bool = false) throws -> (
    files: Int, records: Int, unclaimed: Int, gaps: [Gap]
  ) {
    let (scanPlan, order) = try makePlanAndOrder()
    let extractor = try Extractor(folder: folder)
    let batch = try Schedule(scanPlan, order: order, of: self).run()
    let plan = try makePlan(extracting: scanPlan.evidence)
    let extraction = Extraction(
      plan, leaking: Set(batch.results.filter { !$0.matches.isEmpty }.map(\.file)), keys: batch.keys,
      to: extractor)
    try extraction.run(withMedia: withMedia, progress: progress)
    let written = try extractor.finish()
    return (
      written.files, written.records, extraction.leftOut,
      plan.gaps(among: extraction.damaged, by: .revealing) + extractor.gaps
    )
  }
}
