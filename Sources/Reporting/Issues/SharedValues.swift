import ResidueModel

/// Says where else a finding's value lies, by the report's numbers for values and never by the value.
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

  /// The number of the finding's most widely spread value.
  func widest(of finding: Finding) -> Int? {
    finding.sharedValues?.max { counts[$0, default: 0] < counts[$1, default: 0] }
  }

  func remark(on finding: Finding) -> String? {
    guard let number = widest(of: finding), let count = counts[number], count > 1
    else { return nil }
    let storeCount = stores[number]?.count ?? 1
    let places =
      storeCount > 1
      ? counted(storeCount - 1, "other store") : "\(counted(count - 1, "other place")) in this store"
    return "\(finding.distinctValues > 1 ? "one is " : "")also found in \(places)"
  }
}
