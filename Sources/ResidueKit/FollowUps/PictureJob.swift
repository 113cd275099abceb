import ResidueDetection
import ResidueModel

/// A follow-up job that runs OCR on one picture, or on the scanned pages of one PDF, that a file's scan set
/// aside.
struct PictureJob: Codable {
  let file: FileID
  var picture: WaitingPicture
  /// The number of the picture's items, such as a PDF's pages, that may be read. ``ration(_:plan:)`` sets it.
  var allowance: Int = 0

  /// The gap to add to the file's result if the job is not run.
  var leftUnread: FileResult {
    FileResult(
      file: file, damage: [Walker.tooManyPictures.description],
      notRead: NotRead.totals(of: picture.items.map { NotRead(kind: .picture, bytes: $0.size) }))
  }

  /// Sets each job's ``allowance`` so that no container has more than `Limits.pictures` pictures read, and
  /// frees the bytes of jobs that get none. Adding jobs never raises an allowance, so this is safe to call
  /// before the list is complete.
  static func ration(_ jobs: inout [PictureJob], plan: WorkPlan) {
    // Pictures outside `Library/Caches` go first, since the user probably made them and the app downloaded
    // the rest.
    let ranks = jobs.map { plan.path(of: $0.file) }.map { ($0.hasPrefix("Library/Caches/") ? 1 : 0, $0) }
    var left: [Int?: Int] = [:]
    for index in jobs.indices.sorted(by: { ranks[$0] < ranks[$1] }) {
      let container = plan.container(of: jobs[index].file)
      jobs[index].allowance = min(jobs[index].picture.items.count, left[container, default: Limits.pictures])
      left[container, default: Limits.pictures] -= jobs[index].allowance
      if jobs[index].allowance == 0 { jobs[index].picture.content = nil }
    }
  }

  func run(with scanner: FileScanner) -> FileResult {
    var result = FileResult(file: file)
    let walker = scanner.walker
    guard let source = picture.content.map(MemorySource.init) ?? scanner.open(file, for: &result) else {
      return result
    }
    scanner.begin(file, size: source.size, pictures: allowance)
    var matches = FileObservations(scanner.plan.detector)
    matches.add(walker.searchPixels(of: picture, source))
    let columns = walker.takeColumns()
    result.cellHashes = columns.cellHashes
    result.matches = matches.judged(with: columns)
    result.add(
      damage: walker.damage + (allowance < picture.items.count ? [Walker.tooManyPictures.description] : []))
    result.notRead = walker.ledger.notRead(where: Set(picture.items).contains)
    result.notes = walker.ledger.notes.sorted()
    guard !result.matches.isEmpty else { return result }
    result.backup = scanner.reader.backupReach(ofFile: file)
    if scanner.plan.reveal { result.sha256 = scanner.open(file, for: &result).flatMap(FileScanner.sha256) }
    return result
  }
}
