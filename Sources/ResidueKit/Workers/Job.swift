import ResidueModel

/// A piece of work for one worker.
enum Job: Codable {
  /// Scans the files at these indices of ``WorkPlan/units``.
  case scan(Range<Int>, FileScanner.Caution)
  case readPicture(PictureJob)
  /// Searches for the keys of one app's encrypted data. `among` is the number of key searches in the scan.
  case searchKeys([EncryptedFile], among: Int)

  /// Runs the job. `mayStart` is called with the index of each file before it is read (0 for a follow-up
  /// job), and returns false to skip it.
  func run(with scanner: FileScanner, mayStart: (Int) -> Bool) -> BatchResult {
    var batch = BatchResult()
    switch self {
    case .scan(let units, let caution):
      let followers = scanner.plan.groupedWithPrevious
      for position in units where mayStart(position) {
        if !followers.contains(position) { scanner.classifySimilarFiles(into: &batch) }
        let hasSimilar =
          caution == .none && (followers.contains(position) || followers.contains(position + 1))
        scanner.scan(
          scanner.plan.units[position], caution: caution, hasSimilarFiles: hasSimilar, into: &batch)
      }
      scanner.classifySimilarFiles(into: &batch)
      batch.mergeCleanMedia(plan: scanner.plan)
    case .readPicture(let job):
      batch.followUps = 1
      if mayStart(0) { batch.additions = [job.run(with: scanner)] }
    case .searchKeys(let files, let searches):
      batch.followUps = 1
      guard mayStart(0) else { break }
      let search = KeySearch(for: files, with: scanner, searches: searches)
      search.run()
      let all = search.results()
      batch.results = all.filter { $0.keys != nil }
      batch.additions = all.filter { $0.keys == nil }
    }
    return batch
  }
}
