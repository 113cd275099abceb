import ResidueDetection
import ResidueFormats
import ResidueModel
import ResiduePlatform

/// Builds the offline viewer (`index.html`) and `timeline.csv` for `extract`.
///
/// For each file in turn, call ``begin(_:)``, then ``add(_:)`` for each value, then ``end(damage:)``. Last,
/// call ``finish(for:report:hints:)``. Each app gets a catalogue: a JSON list of its files, their tables and
/// findings.
final class Viewer {
  /// The details that the viewer shows about a file, apart from its contents.
  struct File {
    let app: String?
    let path: String
    var store: StoreKind = .file
    var size: Int?
    var modified: Int?
    var isInBundle: Bool = false
    var findings: [Value] = []
    /// For an entry that combines similar files, such as `people/*.json`, the path of the first of them. The
    /// viewer puts this path in a mark that the tester makes there. Nil for a real file.
    var example: String?
  }

  private let root: OutputFolder
  private let folder: OutputFolder
  private let store: ViewerStore
  private let gallery: Gallery
  private var timeline: Timeline = .init()
  /// The finished files, each with its entry in the catalogue.
  private var files: [(origin: Timeline.Origin, entry: Value)] = []
  private var current: (file: File, tables: FileTables)?
  /// The latest series of files whose paths differ only by an id. The plan puts such files next to each
  /// other.
  private var similarFiles: (first: File, pattern: String, records: SimilarRecords)?
  private var pictures: (shown: [Value], leftOut: Int) = ([], 0)
  private var failure: UsageError?

  init(in root: OutputFolder) throws(UsageError) {
    self.root = root
    folder = try root.folder(root.addFolder("viewer"))
    store = ViewerStore(in: folder)
    gallery = Gallery(in: folder)
  }

  func begin(_ file: File) {
    let isOneTree = file.store == .preferences || file.store == .savedState
    current = (file, FileTables(file: files.count, isOneTree: isOneTree, store: store))
    pictures = ([], 0)
  }

  func add(_ leaf: Walker.Leaf) {
    if leaf.isStoredForm, case .data(let picture) = leaf.value {
      // Skip a picture that is a whole file, since ``Extraction`` adds those itself.
      guard leaf.enclosingRecord != nil || !leaf.keyPath.isEmpty else { return }
      add(picture: picture, at: Location(leaf.label + leaf.keyPath).printed)
    }
    // Skip the strings in a picture's raw bytes, which are noise.
    guard current?.file.store != .picture || !leaf.keyPath.isEmpty else { return }
    current?.tables.add(leaf)
  }

  func add(_ record: Record) { current?.tables.add(record) }

  func add(picture: Bytes, at location: String = "") {
    guard let file = current?.file, !file.isInBundle else { return }
    do {
      let path = gallery.hasRoom(for: file.app) ? try gallery.add(picture, of: file.app) : nil
      if let path { add(pictureFile: path, at: location) } else { pictures.leftOut += 1 }
    } catch {
      failure = failure ?? error
    }
  }

  /// Adds a picture that is already in the output folder, at `path`, to the current file.
  func add(pictureFile path: String, at location: String = "") {
    pictures.shown.append(.object(["file": .string(path), "place": .string(location)]))
  }

  func end(damage: [String] = []) throws(UsageError) {
    if let failure { throw failure }
    guard let (file, tables) = current else { return }
    append(file, tables: try tables.finish(), damage: damage)
    // Dates in an app's bundle only say when it was built, so they stay out of the timeline.
    for event in tables.events where !file.isInBundle { timeline.add(event) }
    current = nil
    guard let row = tables.document, !file.isInBundle else { return }
    let pattern = SimilarNames.template(of: file.path)
    if similarFiles?.pattern != pattern || similarFiles?.first.app != file.app {
      try endSimilarFiles()
      similarFiles = (file, pattern, SimilarRecords())
    }
    let named = ViewerRow(place: file.path, isDeleted: false, cells: row.cells)
    try similarFiles?.records.add(named, to: pattern, isNamed: false, in: store)
  }

  /// Adds a catalogue entry that combines the series of similar files, such as `Documents/people/*.json`,
  /// into a table with a row for each file.
  private func endSimilarFiles() throws(UsageError) {
    guard let (first, pattern, records) = similarFiles, case let tables = try records.finish(in: store),
      !tables.isEmpty
    else { return }
    pictures = ([], 0)
    append(
      File(app: first.app, path: pattern, store: first.store, example: first.path), tables: tables, damage: []
    )
  }

  private func append(_ file: File, tables: [Value], damage: [String]) {
    let entry = Value.object([
      "number": .integer(Int64(files.count)), "path": .string(file.path), "store": .string(file.store.id),
      "storeTitle": .string(file.isInBundle ? "App bundle" : file.store.title),
      "size": file.size.map { .integer(Int64($0)) },
      "modified": file.modified.flatMap(Timestamp.iso8601).map(Value.string),
      "damage": .list(damage.map(Value.string)),
      "tables": .list(tables), "example": file.example.map(Value.string), "findings": .list(file.findings),
      "pictures": .list(pictures.shown),
      "picturesLeftOut": .integer(Int64(pictures.leftOut)),
    ])
    files.append(((file.app, file.path), entry))
  }

  /// Writes the timeline and the page, and returns the number of files written. `hints` has a guess at the
  /// owner of each unidentified container.
  func finish(for scan: Scan, report: Report, hints: [String: String]) throws -> Int {
    try endSimilarFiles()
    let events = timeline.events
    try Timeline.write(events, to: root.addFile("timeline", suffix: ".csv")) { files[$0.file].origin }
    let eventsByApp = Dictionary(grouping: events) { files[$0.link.file].origin.app }
    let filesByApp = Dictionary(grouping: files, by: \.origin.app)
    let apps = try files.map(\.origin.app).uniqued().map { id in
      try entry(
        ofApp: id, name: report.apps.first { $0.id == id }?.name ?? id.flatMap { hints[$0] },
        files: filesByApp[id]?.map(\.entry) ?? [],
        events: eventsByApp[id] ?? [])
    }
    try store.finish()
    let index = Value.object([
      "source": .string(report.sources.first?.name ?? ""), "apps": .list(apps),
      "kinds": ViewerPage.kinds(among: scan.allRules),
      "settings": try ViewerPage.settings(in: scan.configuration),
    ])
    try ViewerPage.write(index: index, to: root, scriptsTo: folder)
    return 1 + ViewerPage.fileCount + store.scriptCount + gallery.fileCount
  }

  private func entry(ofApp id: String?, name: String?, files entries: [Value], events: [TimelineEvent])
    throws -> Value
  {
    let table = ViewerTable(.records)
    for event in events {
      let values: [(String, Value)] = [
        ("what", .string(event.name)), ("record", .text(event.message)),
        ("file", .string(files[event.link.file].origin.path)),
      ]
      let cells = values.map { ViewerRow.Cell(path: [.part($0)], value: $1) }
      let time = Bytes(utf8: Timestamp.iso8601(event.time) ?? "")
      let location = Bytes(joining: [time.slice(upTo: 10), " ", time.slice(from: 11).slice(upTo: 8)]).string
      try table.add(ViewerRow(place: location, isDeleted: false, cells: cells, link: event.link), to: store)
    }
    let open = entries.flatMap { $0["findings"]?.items ?? [] }.filter {
      $0["accepted"] == nil && $0["severity"]?.string != "info"
    }
    func count(_ findings: [Value]) -> Value {
      .integer(Int64(Set(findings.map { $0["fingerprint"]?.string }).count))
    }
    return .object([
      "id": id.map(Value.string), "name": name.map(Value.string),
      "fileCount": .integer(Int64(entries.count { $0["example"] == nil })),
      "findings": count(open), "reviews": count(open.filter { $0["review"]?.bool == true }),
      "isApples": .bool(id.map(App.belongsToApple) ?? true), "timeline": try table.finish(in: store),
      "files": .list(try store.add(part: Value.list(entries).json())),
    ])
  }
}
