/// A file for a ``Carver`` to read. It may come from a folder, an archive or a backup, or be embedded in
/// another file.
public struct Artifact {
  /// The file's path, relative to the app's container. Outside any container, it is relative to the root of
  /// the evidence.
  public let path: String
  package let source: any ByteSource
  package let neighbours: any NearbyFiles
  package let options: CarvingOptions
  package let ledger: UnreadContentLedger

  package init(
    path: String, source: any ByteSource, neighbours: any NearbyFiles,
    options: CarvingOptions = .init(), ledger: UnreadContentLedger = .init()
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

  /// Returns the whole file. Throws if the file is larger than 256 MB.
  public func bytes() throws(FormatError) -> Bytes { try source.readAll() }

  /// Returns `count` bytes at `offset`. Use this for files that are too large to load whole.
  public func bytes(at offset: Int, count: Int) throws(FormatError) -> Bytes {
    try source.read(at: offset, count: count, for: "file")
  }

  /// Returns the contents of another file, or nil if it does not exist. `relativePath` is relative to this
  /// file's folder.
  public func neighbour(_ relativePath: String) throws(FormatError) -> Bytes? {
    try neighbours.open(relativePath)?.readAll()
  }
}
