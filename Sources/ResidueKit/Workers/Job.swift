/// A piece of work for one worker.
struct Job: Codable {
  enum Task: Codable {
    /// Positions in the plan's units.
    case scan(Range<Int>, FileScanner.Caution)
    case searchRealmKey(FileID)
  }

  let task: Task

  /// `mayStart` is asked with the position of each unit before it is read.
  func run(with scanner: FileScanner, mayStart: (Int) -> Bool) -> Harvest {
    var harvest = Harvest()
    switch task {
    case .scan(let units, let caution):
      for position in units where mayStart(position) {
        scanner.scan(scanner.plan.units[position], caution: caution, into: &harvest)
      }
    case .searchRealmKey(let realm):
      if mayStart(0) { RealmKeySearch.run(on: realm, with: scanner, into: &harvest) }
    }
    return harvest
  }
}
