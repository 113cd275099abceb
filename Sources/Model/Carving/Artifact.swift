/// A file handed to a ``Carver``. It may come from a folder, an archive, a backup or another file.
public struct Artifact {
  /// Relative to the app's container, or to the source outside any container.
  public let path: String
  package let source: any ByteSource
  package let neighbours: any Neighbourhood
  package let options: CarvingOptions
  package let ledger: ReadingLedger

  package init(
    path: String, source: any ByteSource, neighbours: any Neighbourhood,
    options: CarvingOptions = .init(), ledger: ReadingLedger = .init()
  ) {
    self.path = path
    self.source = source
    self.neighbours = neighbours
    self.options = options
    self.ledger = ledger
  }

  /// The last component of ``path``.
  public var name: String { String(path.split(separator: "/").last ?? "") }

  /// The size in bytes.
  public var size: Int { source.size }

  /// The whole file. Throws above 256 MB.
  public func bytes() throws(FormatError) -> Bytes { try source.readAll() }

  /// Part of the file, for those too large to hold.
  public func bytes(at offset: Int, count: Int) throws(FormatError) -> Bytes {
    try source.read(at: offset, count: count, for: "file")
  }

  /// The content of a file at a path relative to this one's folder, or nil if there is none.
  public func neighbour(_ relativePath: String) throws(FormatError) -> Bytes? {
    try neighbours.open(relativePath)?.readAll()
  }
}

/// The files around an artifact. Paths are relative to its folder and may start with `../`.
package protocol Neighbourhood {
  func open(_ relativePath: String) throws(FormatError) -> (any ByteSource)?

  /// The names of the files directly in a folder, sorted. The artifact's own folder is `.`.
  func list(_ relativeFolder: String) -> [String]
  var notes: FolderNotes { get }
}

/// The neighbours of a file that lies in memory with others, as in an archive inside the evidence.
package struct MemoryNeighbourhood: Neighbourhood {
  package let notes: FolderNotes
  private let path: String
  private let files: [String: () throws -> any ByteSource]

  /// `files` opens each by its whole path, as `path` is one.
  package init(
    of path: String = "", among files: [String: () throws -> any ByteSource] = [:],
    notes: FolderNotes = .init()
  ) {
    self.path = path
    self.files = files
    self.notes = notes
  }

  private var folder: [Substring] { path.split(separator: "/").dropLast() }

  package func open(_ relativePath: String) throws(FormatError) -> (any ByteSource)? {
    do { return try files[Self.resolve(relativePath, from: folder)]?() } catch { throw .wording(error) }
  }

  package func list(_ relativeFolder: String) -> [String] {
    let wanted = Self.resolve(relativeFolder, from: folder).split(separator: "/")
    return files.keys.map { $0.split(separator: "/") }.filter { $0.dropLast() == wanted[...] }
      .compactMap { $0.last.map(String.init) }.sorted()
  }

  package static func resolve(_ relativePath: String, from folder: [Substring]) -> String {
    relativePath.split(separator: "/").reduce(into: folder) { path, step in
      if step == ".." { _ = path.popLast() } else if step != "." { path.append(step) }
    }.joined(separator: "/")
  }
}

package struct CarvingOptions: Sendable {
  /// Tesseract's language codes joined by `+`, or nil when OCR is switched off.
  package var ocrLanguage: String? = "eng"
  package var pictureReading: PictureReading = .auto
  /// What a snapshot leaves in the report or the extraction.
  package var pictures: PictureRequest = .none
  /// Extraction wants content and has no use for OCR, or for a gap where it is missing.
  package var isExtracting: Bool = false
  package var apps: AppDirectory = .init()

  package enum PictureRequest: Sendable { case none, preview, fullSize }

  package init() {}
}
