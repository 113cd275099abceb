import ResidueFormats
import ResidueModel
import ResiduePlatform

/// Turns records into files that a person can open, in folders by app and carver.
///
/// Call ``begin(app:store:path:evidencePath:sha256:modified:)``, ``add(_:)`` and ``end(picture:)`` for each artifact
/// in turn, then ``finish()``. They throw `UsageError` when the output cannot be written.
package final class Extractor {
  /// The artifact being extracted.
  private struct Current {
    let summary: ArtifactSummary
    let name: String
    /// What every line of `records.jsonl` starts with.
    let origin: Bytes
    let output: ArtifactOutput
    var archive: HTTPArchive?
    var recordCount: Int = 0
  }

  let values: ValueDatabase
  let root: OutputFolder
  private let index: OutputFile
  /// The names that folders got, by their app and their way below it.
  private var folderNames: [[String?]: String] = [:]
  private var current: Current?
  private var totals: (files: Int, records: Int) = (3, 0)
  /// The artifacts from which a value was left out, or was cut short.
  private let printer: Printer = .revealing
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

  /// Copies a file as it is, to its own path below the app's `files`.
  func copy(_ source: any ByteSource, app: String?, path: String) throws {
    let names = path.split(separator: "/").map(String.init)
    // Left as `.png`, it would pass for a picture that failed to extract.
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
      let terms = Value.object([
        "expires": cookie.expires.map(Value.string), "flags": .list(cookie.flags.map(Value.string)),
      ])
      fields += terms.members ?? []
    }
    // A document has one field with no name, and stands better alone.
    let content = fields.count == 1 && fields[0].key.isEmpty ? fields[0].value : .map(fields)
    let place = Value.list(record.label.map(Value.string))

    let file: String
    if let archive = try current?.archive?.add(record) {
      file = archive
    } else if let first = record.fields.first, case .words = first.role, let words = first.value.bytes {
      file = try output.append(words, to: ".txt")
    } else if Self.isDocument(record, of: artifact.summary) {
      file = try output.write(content.json(isIndented: true), "\n", suffix: ".json")
    } else {
      let row = Value.object(["place": place, "state": .string(record.state.rawValue), "fields": content])
      file = try output.append(row.json(), "\n", to: ".jsonl")
      // A cache's own bookkeeping would pass for requests in the index.
      if artifact.archive != nil, record.state == .live, !record.fields.contains(where: \.isBody) { return }
    }
    try list(content, at: place, state: record.state, in: file)
  }

  /// Returns the path of the picture's file.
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
      try list(content, at: .list([]), state: .live, in: file)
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

  /// Returns how many files were written, and how many lines `records.jsonl` has.
  package func finish() throws -> (files: Int, records: Int) {
    try end(picture: nil)
    try index.flush()
    try values.finish()
    return totals
  }

  private func list(_ content: Value, at place: Value, state: DataState, in file: String) throws {
    let rest = Value.object([
      "state": .string(state.rawValue), "place": place, "file": .string(file),
      "fields": content.members == nil ? .object(["value": content]) : content,
    ])
    try index.append(current?.origin ?? "{")
    try index.append(rest.json().slice(from: 1))
    try index.append("\n")
    totals.records += 1
  }

  /// Folders are opened anew each time: a device has more of them than a process may hold open.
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
      && (record.trail == ["plist"] || artifact.is(.savedState))
  }

  /// The record's number, and the end of its URL's path if it has one. A query may hold a secret.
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
    SHA256SUMS      the hash of every file that was read; run sha256sum -c in the source's folder
    records.jsonl   one line for each record, with its source file, that file's hash, and where it went
    records.sqlite  one row for each decoded value, in the view "records"
    APP/CARVER/     the files made from each artifact
    APP/files/      each file that has a finding, as it is

    """
}
