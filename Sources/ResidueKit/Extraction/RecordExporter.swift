import ResidueFormats
import ResidueModel
import ResiduePlatform

/// Writes carvers' records as files that a person can open, in folders by app and carver.
///
/// For example, a URL cache becomes `com.example.bank/url-cache/Cache.db.har`, and each of its records also
/// gets a line in `records.jsonl`.
///
/// Call ``begin(app:store:path:evidencePath:sha256:modified:)``, ``add(_:)`` and ``end(picture:)`` for each
/// artifact in turn, then ``finish()``. They throw `UsageError` if the output cannot be written.
package final class RecordExporter {
  /// The artifact being extracted.
  private struct Current {
    let summary: ArtifactSummary
    let name: String
    /// The JSON prefix that names the artifact on each of its lines in `records.jsonl`.
    let origin: Bytes
    let output: ArtifactOutput
    var archive: HTTPArchive?
    var recordCount: Int = 0
  }

  let values: ValueDatabase
  let root: OutputFolder
  private let index: OutputFile
  /// The sanitised name of each output folder, by its unsanitised path, such as
  /// `[appID, "files", "Documents"]`.
  private var folderNames: [[String?]: String] = [:]
  private var current: Current?
  /// The numbers of files and records written so far. The count of files starts at 3 for `README.txt`,
  /// `records.jsonl` and `records.sqlite`.
  private var totals: (files: Int, records: Int) = (3, 0)
  private let printer: Printer = .revealing
  /// A gap for each artifact in which a value was left out or cut short.
  package private(set) var gaps: [Gap] = []

  package init(folder: String) throws {
    root = try OutputFolder(emptyAt: folder)
    let notice = try root.addFile("README", suffix: ".txt")
    try notice.append(Self.notice)
    try notice.flush()
    index = try root.addFile("records", suffix: ".jsonl")
    values = try ValueDatabase(
      at: ResolvedPath(folder).path + "/" + root.addFile("records", suffix: ".sqlite").path)
  }

  /// Copies a file unchanged to `APP/files/`, under its original path.
  func copy(_ source: any ByteSource, app: String?, path: String) throws {
    let names = path.split(separator: "/").map(String.init)
    // Apple's CgBI variant of PNG gets its own extension. Most viewers cannot open it, so as `.png` it would
    // look corrupt.
    let suffix: StaticString = FileType.isCgBI(source.head) ? ".cgbi" : ""
    let file = try folder(app: app, names: ["files"] + names.dropLast())
      .addFile(names.last ?? "", suffix: suffix)
    totals.files += 1
    do {
      for offset in stride(from: 0, to: source.size, by: 1 << 20) {
        try file.append(source.read(at: offset, upTo: 1 << 20))
      }
    } catch let damage as FormatError {
      addGap(app: app, path: path, reason: damage.description)
    }
    try file.flush()
  }

  private func addGap(app: String?, path: String, reason: String) {
    gaps.append(Gap(app: app.map(printer.appID), path: printer.text(path), reason: printer.text(reason)))
  }

  package func begin(
    app: String?, store: StoreKind, path: String, evidencePath: String, sha256: String?, modified: Int? = nil
  )
    throws
  {
    try end(picture: nil)
    let carver = store.id
    let name = String(path.split(separator: "/").last ?? "")
    let output = ArtifactOutput(name: name) { [unowned self] in try folder(app: app, names: [carver]) }
    let origin = Value.object([
      "carver": .string(carver), "app": app.map(Value.string) ?? .null, "path": .string(path),
      "evidencePath": .string(evidencePath), "sha256": sha256.map(Value.string) ?? .null,
    ]).json()
    current = Current(
      summary: ArtifactSummary(carver: carver, app: app.map(printer.appID), path: printer.text(path)),
      name: name,
      origin: Bytes(joining: [origin.slice(upTo: origin.count - 1), ","]), output: output,
      archive: store == .urlCache ? try HTTPArchive(in: output, modified: modified) : nil)
  }

  package func add(_ record: Record) throws {
    current?.recordCount += 1
    guard let artifact = current else { preconditionFailure("add(_:) before begin") }
    let output = artifact.output
    var values = ReadableValues(savingTo: output, as: Self.stem(for: record, number: artifact.recordCount))
    var fields = try record.fields.map { Value.Member(Bytes(utf8: $0.name), try values.readable($0)) }
    if let cookie = record.cookie {
      let attributes = Value.object([
        "expires": cookie.expires.map(Value.string), "flags": .list(cookie.flags.map(Value.string)),
      ])
      fields += attributes.members ?? []
    }
    // A document's record has a single unnamed field, so write that field's value without a wrapper.
    let content = fields.count == 1 && fields[0].key.isEmpty ? fields[0].value : .map(fields)
    let location = Value.list(record.label.map(Value.string))

    let file: String
    if let archive = try current?.archive?.add(record) {
      file = archive
    } else if let first = record.fields.first, case .words = first.role, let words = first.value.bytes {
      file = try output.append(words, to: ".txt")
    } else if Self.isDocument(record, of: artifact.summary) {
      file = try output.write(content.json(isIndented: true), "\n", suffix: ".json")
    } else {
      let row = Value.object(["place": location, "state": .string(record.state.rawValue), "fields": content])
      file = try output.append(row.json(), "\n", to: ".jsonl")
      // Keep the rows of a URL cache's internal tables out of `records.jsonl`, where they would look like
      // requests.
      if artifact.archive != nil, record.state == .live, !record.fields.contains(where: \.isBody) { return }
    }
    try addToIndex(content, at: location, state: record.state, in: file)
  }

  /// Finishes the current artifact. If it has a `picture`, writes that as a PNG and returns its path.
  @discardableResult
  package func end(picture: Picture?) throws -> String? {
    guard let artifact = current else { return nil }
    var pictureFile: String?
    if let picture, let png = picture.png {
      let stem = artifact.name.lastIndex(of: ".").map { String(artifact.name[..<$0]) }
      let file = try artifact.output.write(Base64.decode(Bytes(utf8: png)), stem: stem, suffix: ".png")
      let content = Value.object([
        "width": .integer(Int64(picture.width)), "height": .integer(Int64(picture.height)),
        "shows": .string(picture.shows),
      ])
      try addToIndex(content, at: .list([]), state: .live, in: file)
      pictureFile = file
    }
    try artifact.archive?.finish()
    try artifact.output.finish()
    totals.files += artifact.output.fileCount
    if let omission = artifact.output.omission {
      addGap(app: artifact.summary.app, path: artifact.summary.path, reason: omission.description)
    }
    current = nil
    return pictureFile
  }

  /// Finishes the output, and returns the number of files written and of lines in `records.jsonl`.
  package func finish() throws -> (files: Int, records: Int) {
    try end(picture: nil)
    try index.flush()
    try values.finish()
    return totals
  }

  /// Appends a line to `records.jsonl`. `file` is the extracted file that has the record.
  private func addToIndex(_ content: Value, at location: Value, state: DataState, in file: String) throws {
    let rest = Value.object([
      "state": .string(state.rawValue), "place": location, "file": .string(file),
      "fields": content.members == nil ? .object(["value": content]) : content,
    ])
    try index.append(current?.origin ?? "{")
    try index.append(rest.json().slice(from: 1))
    try index.append("\n")
    totals.records += 1
  }

  /// Opens an output folder, creating it if needed. Folders are not kept open, since a device has more of
  /// them than a process may have file descriptors.
  private func folder(app: String?, names: [String]) throws -> OutputFolder {
    var key: [String?] = []
    return try ([app] + names).reduce(root) { parent, name in
      key.append(name)
      let given = try folderNames[key] ?? parent.addFolder(name ?? "no-app")
      folderNames[key] = given
      return try parent.folder(given)
    }
  }

  private static func isDocument(_ record: Record, of artifact: ArtifactSummary) -> Bool {
    record.state == .live && record.fields.count == 1 && record.fields[0].name.isEmpty
      && (record.encodings == ["plist"] || artifact.is(.savedState))
  }

  /// Returns a file name for a record's values, such as `0007-login`: its number and the last part of its
  /// URL's path. The query is left out, since it may contain a secret.
  private static func stem(for record: Record, number: Int) -> String {
    let padded = String(repeating: "0", count: max(4 - String(number).count, 0)) + String(number)
    let path = record["URL"]?.string?.prefix { $0 != "?" && $0 != "#" }.split(separator: "/").dropFirst(2)
    return path?.last.map { "\(padded)-\($0.prefix(60))" } ?? padded
  }

  private static let notice: Bytes = """
    THIS FOLDER HOLDS SECRETS.

    residue extracted it from an iOS app's data. Nothing is redacted: it may hold passwords, tokens,
    personal data and pictures of screens. Do not attach it to a ticket. Delete it when you are done.

    The files are whatever the app stored, so open HTML, SVG and PDF files with care.

    index.html      the viewer: open it in a browser
    timeline.csv    every record that has a time, in order
    SHA256SUMS      the hash of every file that was read; run sha256sum -c in the evidence's folder
    records.jsonl   one line for each record, with its original file, that file's hash, and its extracted file
    records.sqlite  one row for each decoded value, in the view "records"
    APP/CARVER/     the files made from each artifact
    APP/files/      an unchanged copy of each file that has a finding

    """
}
