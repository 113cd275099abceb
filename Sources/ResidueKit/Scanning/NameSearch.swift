/// Searches the names of folders and links, which the scans of files do not cover.
struct NameSearch {
  private let detector: Detector
  private let walker: Walker
  private var searchedFolders: [Int?: Set<String>] = [:]
  private(set) var results: [FileMatches] = []

  init(_ plan: WorkPlan) {
    detector = plan.detector
    walker = Walker(detector)
    guard !plan.isLimitedToFinding else { return }
    let folders = plan.evidence.folders.map { (container: $0.container, path: $0.path + "/") }
    for (container, path) in folders + plan.evidence.nameOnlyEntries
    where plan.scope.includes(path: path, in: container) {
      search(path, in: container)
    }
  }

  /// Searches each component of `path`, from the last one up, and stops at a folder that was already
  /// searched.
  private mutating func search(_ path: String, in container: Int?) {
    walker.begin(size: 0, path: path)
    var rest = Bytes(utf8: path)
    while rest.count > 0, rest != "/" {
      let isFolder = rest.hasSuffix("/")
      guard !isFolder || searchedFolders[container, default: []].insert(rest.string).inserted else { return }
      let end = rest.count - (isFolder ? 1 : 0)
      let start = rest.slice(upTo: end).lastIndex(of: "/").map { $0 + 1 } ?? 0
      let name = rest.slice(start..<end).string
      var matches = FileObservations(detector)
      matches.add(walker.searchPathComponent(named: name, ofFolder: isFolder))
      if case let found = matches.judged(), !found.isEmpty {
        results.append(FileMatches(path: rest.string, container: container, matches: found))
      }
      rest = rest.slice(upTo: start)
    }
  }
}
