import ResidueModel

/// A piece of work for one worker.
enum Job: Codable {
  /// Positions in the plan's units.
  case scan(Range<Int>, FileScanner.Caution)
  case readPicture(PictureJob)
  /// What one app has encrypted, and how many apps have such a job.
  case searchKeys([LockedFile], among: Int)

  /// `mayStart` is asked with the position of each unit before it is read.
  func run(with scanner: FileScanner, mayStart: (Int) -> Bool) -> BatchResult {
    var batch = BatchResult()
    switch self {
    case .scan(let units, let caution):
      let followers = scanner.plan.followers
      for position in units where mayStart(position) {
        if !followers.contains(position) { scanner.judgeLikeFiles(into: &batch) }
        let hasLikes = caution == .none && (followers.contains(position) || followers.contains(position + 1))
        scanner.scan(scanner.plan.units[position], caution: caution, hasLikes: hasLikes, into: &batch)
      }
      scanner.judgeLikeFiles(into: &batch)
      batch.foldCleanMedia(plan: scanner.plan)
    case .readPicture(let job):
      batch.followUps = 1
      if mayStart(0) { batch.additions = [job.run(with: scanner)] }
    case .searchKeys(let files, let searches):
      batch.followUps = 1
      guard mayStart(0) else { break }
      let search = KeySearch(for: files, with: scanner, searches: searches)
      search.run()
      let all = search.results()
      (batch.results, batch.additions) = (all.filter { $0.keys != nil }, all.filter { $0.keys == nil })
    }
    return batch
  }
}
