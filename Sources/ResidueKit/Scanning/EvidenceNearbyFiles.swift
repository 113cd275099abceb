import ResidueEvidence

/// Gives a carver access to the files near the one that it is reading, within the same container.
final class EvidenceNearbyFiles: NearbyFiles {
  let cache: FolderCache
  private let evidence: Evidence
  private let reader: EvidenceReader
  private let home: Int
  /// The size of each file that the carver has opened.
  private(set) var opened: [FileID: Int] = [:]
  var didOpen: (_ size: Int) -> Void = { _ in }

  init(of file: FileID, in evidence: Evidence, reader: EvidenceReader, notes: FolderCache = .init()) {
    self.cache = notes
    self.evidence = evidence
    self.reader = reader
    home = file.folder
  }

  func open(_ relativePath: String) throws(FormatError) -> (any ByteSource)? {
    let steps = relativePath.split(separator: "/")
    guard let name = steps.last, let folder = folder(steps.dropLast().joined(separator: "/")),
      let file = evidence.folders[folder].files.index(named: String(name))
    else { return nil }
    let source = try reader.open(folder: folder, file: file).source
    opened[FileID(folder: folder, file: file)] = source.size
    didOpen(source.size)
    return source
  }

  func list(_ relativeFolder: String) -> [String] {
    folder(relativeFolder).map { evidence.folders[$0].files.map(\.name) } ?? []
  }

  private func folder(_ relativePath: String) -> Int? {
    guard !relativePath.isEmpty, relativePath != "." else { return home }
    let own = evidence.folders[home]
    return evidence.folder(
      container: own.container,
      path: InMemoryNearbyFiles.resolve(relativePath, from: own.path.split(separator: "/")))
  }
}
