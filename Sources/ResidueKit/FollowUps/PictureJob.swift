import ResidueDetection
import ResidueModel

/// Reads one picture, or the scanned pages of one PDF, that a file's scan set aside.
struct PictureJob: Codable {
  let file: FileID
  var picture: WaitingPicture
  /// How many of its items may be read.
  var allowance: Int = 0

  /// What it adds to its file's result if it is not run.
  var leftUnread: FileResult {
    FileResult(
      file: file, damage: [Walker.tooManyPictures.description],
      notRead: NotRead.totals(of: picture.items.map { NotRead(kind: .picture, bytes: $0.size) }))
  }

  /// Shares out each container's limit, and frees the content of those that get none of it. More pictures never
  /// raise an allowance, so this may run at any time.
  static func ration(_ jobs: inout [PictureJob], plan: WorkPlan) {
    // What the user made comes before what the app downloaded.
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
    matches.add(walker.matches(in: picture, source))
    let columns = walker.takeJudgement()
    result.cellHashes = columns.cellHashes
    result.matches = matches.judged(with: columns)
    result.add(
      damage: walker.damage + (allowance < picture.items.count ? [Walker.tooManyPictures.description] : []))
    result.notRead = walker.ledger.notRead(where: Set(picture.items).contains)
    result.notes = walker.ledger.notes.sorted()
    guard !result.matches.isEmpty else { return result }
    result.backup = scanner.reader.backupReach(folder: file.folder, file: file.file)
    if scanner.plan.reveal { result.sha256 = scanner.open(file, for: &result).flatMap(FileScanner.sha256) }
    return result
  }
}
