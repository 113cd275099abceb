import ResidueFormats
import ResidueModel
import ResiduePlatform

/// Writes the files that `extract` makes from one artifact. No file or folder is created until it has
/// content.
final class ArtifactOutput {
  private static let chunkSize: Int = 1 << 20

  private let name: String
  private let openFolder: () throws -> OutputFolder
  /// The files that are appended to record by record, by suffix.
  private var growing: [String: OutputFile] = [:]
  private var valuesFolder: OutputFolder?
  private(set) var fileCount: Int = 0
  /// The first reason why a value was left out, or nil if none was.
  private(set) var omission: FormatError?

  init(name: String, in openFolder: @escaping () throws -> OutputFolder) {
    self.name = name
    self.openFolder = openFolder
  }

  /// Appends to the artifact's file with this suffix, creating it if needed, and returns the file's path.
  @discardableResult
  func append(_ parts: Bytes..., to suffix: StaticString) throws -> String {
    let file = try growing[suffix.description] ?? addFile(name, suffix: suffix, in: openFolder())
    growing[suffix.description] = file
    for part in parts { try file.append(part) }
    return file.path
  }

  /// Writes a whole new file, and returns its path.
  func write(_ parts: Bytes..., stem: String? = nil, suffix: StaticString) throws -> String {
    let file = try addFile(stem ?? name, suffix: suffix, in: openFolder())
    for part in parts { try file.append(part) }
    try file.flush()
    return file.path
  }

  /// Saves a value to a file whose extension fits its content, and returns the JSON members that describe the
  /// file. A compressed value is also saved decompressed.
  func save(_ source: any ByteSource, as stem: String) throws -> [Value.Member] {
    var members = try copy(source, as: stem)
    if Unwrapping.mayOpen(source.head),
      let expanded = source.bytes(upTo: Limits.loadedBytes)?.expanded(limit: Limits.expandedBytes)
    {
      members.append(Value.Member("expanded", .map(try copy(MemorySource(expanded), as: stem))))
    }
    return members
  }

  /// Records that a value was left out, and returns the `{"$omitted": reason}` placeholder for it.
  func omit(because reason: FormatError) -> Value {
    omission = omission ?? reason
    return .object(["$omitted": .string(reason.description)])
  }

  func finish() throws {
    for file in growing.values { try file.flush() }
  }

  private func copy(_ source: any ByteSource, as stem: String) throws -> [Value.Member] {
    let file = try addFile(stem, suffix: FileType.suffix(of: source.head), in: folderForValues())
    let digest = Digest(.sha256)
    var members = [Value.Member("$file", .string(file.path))]
    var size = 0
    do {
      while size < source.size {
        let chunk = try source.read(at: size, count: min(Self.chunkSize, source.size - size), for: "value")
        digest.update(chunk)
        try file.append(chunk)
        size += chunk.count
      }
    } catch let damage as FormatError {
      members.append(Value.Member("rest", omit(because: damage)))
    }
    try file.flush()
    return members + [
      Value.Member("size", .integer(Int64(size))), Value.Member("sha256", .string(digest.finish().hex)),
    ]
  }

  private func folderForValues() throws -> OutputFolder {
    if let valuesFolder { return valuesFolder }
    let parent = try openFolder()
    let folder = try parent.folder(parent.addFolder(name + "-files"))
    valuesFolder = folder
    return folder
  }

  private func addFile(_ stem: String, suffix: StaticString, in folder: OutputFolder) throws -> OutputFile {
    fileCount += 1
    return try folder.addFile(stem, suffix: suffix)
  }
}
