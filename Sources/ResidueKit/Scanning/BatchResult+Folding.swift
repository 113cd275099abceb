import ResidueModel

extension BatchResult {
  /// Merges the results of pictures, and of files such as recordings that no carver claimed, if they have no
  /// matches, share a folder and have names that differ only by an id. A report only counts these files, and
  /// a phone has hundreds of thousands of them.
  mutating func mergeCleanMedia(plan: WorkPlan) {
    struct Kind: Hashable {
      let folder: Int
      let carver: String?
      let name: String
      let isRead: Bool
    }
    var kept: [FileResult] = []
    var positions: [Kind: Int] = [:]
    for result in results.sorted(by: { $0.file < $1.file }) {
      guard result.isCleanMedia else {
        kept.append(result)
        continue
      }
      let kind = Kind(
        folder: result.file.folder, carver: result.carver,
        name: LocationTemplate.of(plan.name(of: result.file)),
        isRead: result.notRead.isEmpty)
      if let first = positions[kind] {
        kept[first].files += result.files
        kept[first].notRead = NotRead.totals(of: kept[first].notRead + result.notRead)
      } else {
        positions[kind] = kept.count
        kept.append(result)
      }
    }
    results = kept
  }
}

extension FileResult {
  fileprivate var isCleanMedia: Bool {
    (carver == nil || self.is(.picture)) && status == .read && matches.isEmpty && damage.isEmpty
      && notes.isEmpty && cellHashes.isEmpty && storedLocations.isEmpty
      && !hasWaitingPictures && locked == nil && !notRead.contains(where: \.isPart)
  }
}
