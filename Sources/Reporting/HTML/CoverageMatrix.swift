import ResidueModel

/// A table with a row for each app and a column for each kind of store. Each cell shows the number of
/// findings, or else whether the store was read.
struct CoverageMatrix {
  /// How much of one kind of store in one app was read, regardless of its findings.
  enum State: String, CaseIterable {
    case clean, unreadable, encrypted, unknown, absent
    case notRead = "not read"
    case notInSource = "not in evidence"

    fileprivate var look: (symbol: String, tone: String, meaning: String) {
      switch self {
      case .clean: ("✓", "passed", "read in full, nothing found")
      case .unreadable: ("!", "incomplete", "not read in full")
      case .encrypted: ("enc", "passed", "encrypted, so not read")
      case .unknown: ("?", "incomplete", "may be in data that could not be read")
      case .absent: ("·", "none", "there is no store of this kind")
      case .notRead: ("~", "none", "some files were searched only as raw bytes")
      case .notInSource: ("n/a", "none", "this kind of evidence cannot contain this store")
      }
    }
  }

  private struct Cell: Hashable {
    let app: String?
    let carver: String
  }

  /// The kinds of store that always get a column, even if no app has one.
  private static let mainStores: [StoreKind] = [
    .urlCache, .preferences, .webStorage, .cookies, .savedState, .snapshot, .realm, .keyboard, .pasteboard,
  ]
  private static let longestTable: Int = 15

  /// The app id of each row. A nil id is the row for everything outside a container.
  let apps: [String?]
  let carvers: [String]
  private let report: Report
  private let findings: [Cell: [Finding]]
  private let statuses: [Cell: Set<ArtifactStatus>]
  /// The apps with a gap at a path that is not among the report's artifacts, so that its kind of store is
  /// unknown.
  private let appsWithLooseGaps: Set<String?>
  /// The apps with a gap that covers a whole folder.
  private let appsWithFolderGaps: Set<String?>
  private let isEvidenceIncomplete: Bool
  private let notRead: Set<Cell>

  init(_ report: Report) {
    self.report = report
    let gaps = report.coverage.gaps
    let carverAt = Dictionary(report.artifacts.map { ([$0.app, $0.path], $0.carver) }) { first, _ in first }
    var statuses: [Cell: Set<ArtifactStatus>] = [:]
    for artifact in report.artifacts {
      statuses[Cell(app: artifact.app, carver: artifact.carver), default: []].insert(artifact.status)
    }
    let unclaimed = StoreKind.file.id
    for gap in gaps {
      let cell = Cell(app: gap.app, carver: carverAt[[gap.app, gap.path]] ?? unclaimed)
      statuses[cell, default: []].insert(.partial)
    }
    self.statuses = statuses
    findings = Dictionary(grouping: report.findings) { Cell(app: $0.app, carver: $0.carver) }
    appsWithLooseGaps = Set(gaps.filter { carverAt[[$0.app, $0.path]] == nil }.map(\.app))
    appsWithFolderGaps = Set(gaps.filter { $0.path == "." || $0.path.hasSuffix("/") }.map(\.app))
    isEvidenceIncomplete = gaps.contains { $0.app == nil && $0.path == "." }
    notRead = Set(
      (report.coverage.notRead ?? []).map {
        Cell(app: $0.app, carver: $0.kind == NotRead.Kind.picture.rawValue ? StoreKind.picture.id : unclaimed)
      })
    let others = report.apps.map(\.id) + report.artifacts.map(\.app) + gaps.map(\.app)
    apps = (report.findings.map(\.app) + others).uniqued()
    // A system store that the evidence cannot contain, such as the pasteboard, gets no column: the notes list
    // it instead. The Keychain is the exception.
    let missing = report.coverage.notInSource.filter {
      $0 == StoreKind.keychain.id || !report.storeKind($0).isOutsideContainers
    }
    let seen = report.artifacts.map(\.carver) + report.findings.map(\.carver) + missing
    carvers =
      (Self.mainStores.map(\.id) + Set(seen).sorted()).uniqued().filter { $0 != unclaimed } + [unclaimed]
  }

  func state(of carver: String, in app: String?) -> State {
    let statuses = statuses[Cell(app: app, carver: carver)] ?? []
    if !statuses.isSubset(of: [.read, .encrypted]) { return .unreadable }
    if statuses.isEmpty, report.coverage.notInSource.contains(carver) { return .notInSource }
    if isEvidenceIncomplete || appsWithFolderGaps.contains(app) { return .unknown }
    if notRead.contains(Cell(app: app, carver: carver)) { return .notRead }
    // Files that no carver claims are listed only when they have a finding, but all of them are searched.
    if statuses.contains(.read) || carver == StoreKind.file.id { return .clean }
    if !statuses.isEmpty { return .encrypted }
    return appsWithLooseGaps.contains(app) ? .unknown : .absent
  }

  var section: PageSection? {
    apps.isEmpty
      ? nil : PageSection(id: "matrix", title: "Apps and artifacts", body: "\(tables(of: apps))\n\(legend)")
  }

  /// Returns the table for `share`, a report narrowed to one app, without the ``legend``.
  func section(of share: Report) -> PageSection {
    let others = share.apps.map(\.id) + share.artifacts.map(\.app) + share.coverage.gaps.compactMap(\.app)
    return PageSection(
      id: "matrix", title: "Stores", body: tables(of: (share.findings.map(\.app) + others).uniqued()))
  }

  var legend: Markup {
    let items: [Markup] = State.allCases.map {
      "<li>\(mark($0)) <b>\($0.rawValue)</b>: \($0.look.meaning)</li>"
    }
    return """
      <ul class="legend"><li><span class="mark high">2</span> <b>leaks</b>: the number of findings, coloured by the worst severity</li>
      \(each: items)</ul>
      """
  }

  private func tables(of apps: [String?]) -> Markup {
    let columns = carvers.filter { carver in
      carver == StoreKind.file.id || Self.mainStores.contains { $0.id == carver }
        || report.coverage.notInSource.contains(carver)
        || apps.map { Cell(app: $0, carver: carver) }.contains { statuses[$0] != nil || findings[$0] != nil }
    }
    let lines: [(app: String?, cells: Markup)] = apps.map { app in
      (app, "\(each: columns.map { "<td>\(cell($0, in: app))</td>" })")
    }
    // Containers whose cells are identical share a row, because a phone has hundreds of empty containers.
    let rows: [Markup] = lines.groups(by: \.cells.source).map {
      "<th scope=\"row\">\(each: $0.map { name(of: $0.app) })</th>\($0[0].cells)"
    }
    func table(_ rows: ArraySlice<Markup>, label: String) -> Markup {
      .table(
        label, style: "matrix", columns: ["App"] + columns.map { report.storeKind($0).title },
        rows: Array(rows))
    }
    let rest = rows.dropFirst(Self.longestTable)
    let more = counted(rest.count, "more row")
    return """
      \(table(rows.prefix(Self.longestTable), label: "Apps by artifact"))
      \(rest.isEmpty ? nil : Markup.folded(more, table(rest, label: more)))
      """
  }

  /// Returns an app's id with a line break opportunity before each dot.
  private func name(of app: String?) -> Markup {
    let parts: [Markup] = appLabel(app).split(separator: ".").enumerated().map {
      $0 == 0 ? "\(String($1))" : "<wbr>.\(String($1))"
    }
    return "<div>\(each: parts)</div>"
  }

  private func cell(_ carver: String, in app: String?) -> Markup {
    let state = state(of: carver, in: app)
    guard let findings = findings[Cell(app: app, carver: carver)], let worst = findings.map(\.severity).max()
    else {
      return mark(state)
    }
    return """
      <a class="mark \(worst.rawValue)" href="#findings" data-app="\(appLabel(app))" data-carver="\(carver)" \
      aria-label="\(counted(findings.count, "finding")), worst \(worst.rawValue)">\(findings.count)</a>\
      \(state == .unreadable ? mark(state) : nil)
      """
  }

  private func mark(_ state: State) -> Markup {
    let (symbol, tone, _) = state.look
    return "<span class=\"mark \(tone)\" role=\"img\" title=\"\(state.rawValue)\">\(symbol)</span>"
  }
}
