import ResidueEvidence

/// Describes the containers of the evidence as the apps of a report.
enum AppSummaries {
  /// Returns one `App` for each selected bundle id or group id. An app's bundle and data containers share
  /// one.
  static func all(_ evidence: Evidence, scope: ScanScope, printer: Printer) -> [App] {
    func id(_ container: Container) -> Printable<String> { container.reportedID(printer) }
    var files = [Int](repeating: 0, count: evidence.containers.count)
    for folder in evidence.folders { folder.container.map { files[$0] += folder.files.count } }
    let entries = evidence.folders.map { (container: $0.container, path: $0.path) } + evidence.nameOnlyEntries
    let withCaches = Set(
      entries.filter { $0.path.utf8.starts(with: "Library/Caches/".utf8) }.map(\.container)
        + evidence.folders.filter { $0.path == "Library/Caches" }.map(\.container))
    let wholeApps = Set(evidence.containers.filter { !$0.isInBackup && $0.kind != .bundle }.map(\.id))
    var apps: [App] = []
    var positions: [Printable<String>: Int] = [:]
    for (index, container) in evidence.containers.enumerated() where scope.includes(index) {
      let position = positions[id(container)] ?? apps.count
      if position == apps.count {
        positions[id(container)] = position
        apps.append(
          App(id: id(container), kind: (container.kind == .bundle ? .app : container.kind).rawValue))
      }
      apps[position].files += files[index]
      apps[position].hasCaches = apps[position].hasCaches == true || withCaches.contains(index)
      apps[position].identified = container.isIdentified
      if apps[position].owner == nil { apps[position].$owner = Printable(container.owner.map(printer.appID)) }
      if apps[position].name == nil { apps[position].$name = Printable(container.name.map(printer.appID)) }
      if apps[position].version == nil {
        apps[position].$version = Printable(container.version.map(printer.appID))
      }
      if evidence.description.evidenceKind != .backup, container.isInBackup, !wholeApps.contains(container.id)
      {
        apps[position].onlyInBackup = true
      }
    }
    return apps
  }

  /// Returns a guess at the owner of each unidentified container, by container id, such as "perhaps
  /// com.example.bank" or "holds Chat.sqlite".
  static func suggestions(in evidence: Evidence, printer: Printer) -> [String: String] {
    var suggestions: [String: String] = [:]
    for case (let index?, let folders) in Dictionary(grouping: evidence.folders, by: \.container)
    where !evidence.containers[index].isIdentified {
      let hints = NameHints(of: folders)
      let ids = printer.texts(hints.ids).wrappedValue
      let paths = printer.texts(hints.paths).wrappedValue
      guard !paths.isEmpty else { continue }
      suggestions[evidence.containers[index].reportedID(printer).wrappedValue] =
        ids.isEmpty ? "holds \(paths.joined(separator: ", "))" : "perhaps \(ids.joined(separator: " or "))"
    }
    return suggestions
  }
}
