import ResidueModel

/// The Data inventory section of the HTML page: for each app, the kinds of data that it keeps and the stores
/// that hold them.
struct InventoryTable {
  /// If there are more apps than this, each app's table starts collapsed.
  private static let fewApps: Int = 3
  private static let controls: [String] = ["MASVS-PRIVACY-1", "MASVS-PRIVACY-3"]

  let report: Report
  /// The maximum number of inventory rows to show.
  var limit: Int = .max

  var section: PageSection? {
    let entries = InventoryEntry.all(in: report)
    let apps = entries.prefix(limit).groups(by: \.app)
    guard !apps.isEmpty else { return nil }
    let links: [Markup] = Self.controls.map { "<a href=\"\(referenceURL($0) ?? "")\">\($0)</a>" }
    let body: Markup = """
      <p class="muted">What each app keeps on the device unencrypted, with the number of different values. Compare it with what
      the app needs (\(links[0])) and with what it declares (\(links[1])). Below each kind of data is its type in Apple's
      privacy manifests, which cover only data that leaves the device.</p>
      \(each: apps.map { table(of: $0, isFolded: apps.count > Self.fewApps) })
      <p>\(restInJSON(of: entries.count, "row", after: limit))</p>
      """
    return PageSection(id: "inventory", title: "Data inventory", body: body)
  }

  private func table(of entries: [InventoryEntry], isFolded: Bool) -> Markup {
    let app = report.label(ofApp: entries[0].app)
    let kinds = entries.groups(by: \.kind)
    let rows: [Markup] = kinds.flatMap { stores in
      stores.enumerated().map { index, entry in
        let kind: Markup = """
          <th scope="rowgroup" rowspan="\(stores.count)">\(entry.kind.withInitialCapital)\
          <small>\(String((entry.category ?? "").trimmingPrefix(InventoryEntry.categoryPrefix)))</small></th>
          """
        return """
          \(index == 0 ? kind : nil)<td>\(report.storeKind(entry.carver).title)<small><code>\(entry.path)</code></small></td>\
          <td>\(grouped(entry.count))</td><td>\(entry.backup.wording ?? "Not known")\
          <small>\(protectionName(entry.protectionClass).map { "Protection: \($0)" } ?? "")</small></td>
          """
      }
    }
    let table = Markup.table(
      "Data of \(app)", style: "inventory", columns: ["Data and type", "Store", "Count", "Backup"], rows: rows
    )
    let summary = "\(app): \(kinds.map { $0[0].kind }.joined(separator: ", "))"
    return isFolded ? .folded(summary, table) : "<h3>\(app)</h3>\(table)"
  }
}
