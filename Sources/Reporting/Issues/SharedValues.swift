import ResidueModel

/// Describes where else a finding's value was found. It works from the numbers in ``Finding/sharedValues``
/// and never sees the values themselves.
struct SharedValues {
  private var counts: [Int: Int] = [:]
  private var stores: [Int: Set<StoreKey>] = [:]

  init(_ report: Report) {
    for finding in report.findings {
      guard let numbers = finding.sharedValues else { continue }
      let store = StoreKey(finding)
      for number in numbers {
        counts[number, default: 0] += 1
        stores[number, default: []].insert(store)
      }
    }
  }

  /// Returns the entry of `finding.sharedValues` that the most findings have, or nil if the list is empty.
  func mostSharedValue(of finding: Finding) -> Int? {
    finding.sharedValues?.max { counts[$0, default: 0] < counts[$1, default: 0] }
  }

  /// Returns a remark such as "also found in 2 other stores", or nil if no other finding has the value.
  func remark(on finding: Finding) -> String? {
    guard let number = mostSharedValue(of: finding), let count = counts[number], count > 1
    else { return nil }
    let storeCount = stores[number]?.count ?? 1
    let elsewhere =
      storeCount > 1
      ? counted(storeCount - 1, "other store") : "\(counted(count - 1, "other location")) in this store"
    return "\(finding.distinctValues > 1 ? "one of the values is " : "")also found in \(elsewhere)"
  }
}
