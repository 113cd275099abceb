import ResidueModel

/// Random access to the regular files of a tar.
package struct TarArchive {
  package struct Entry {
    package enum Kind: Equatable {
      case file, folder
      case hardLink(target: Bytes)
    }

    package let name: Bytes
    package let kind: Kind
    package let offset: Int
    package let size: Int
    /// Seconds since 1970.
    package let modified: Int?
    package let attributeNames: [Bytes]
    /// Why the stored bytes are not the whole file. They can be read all the same.
    package fileprivate(set) var damage: FormatError?
  }

  package let entries: [Entry]
  /// Why ``entries``, or one of them, may be incomplete.
  package let damage: FormatError?
  private let source: any ByteSource

  /// Throws if damage leaves no file to read.
  package init(_ source: any ByteSource) throws(FormatError) {
    var entries: [Entry] = []
    let damage = Self.forEachEntry(in: source) { if $0.kind == .file { entries.append($0) } }
    if entries.isEmpty, let damage { throw damage }
    (self.entries, self.source) = (entries, source)
    self.damage = damage ?? entries.lazy.compactMap(\.damage).first
  }

  package func open(_ entry: Entry) throws(FormatError) -> any ByteSource {
    SourceWindow(source, offset: entry.offset, size: entry.size)
  }

  /// `head` must hold the first 512 bytes.
  package static func isTar(_ head: Bytes) -> Bool { TarHeader(head.slice(upTo: TarHeader.length)) != nil }

  /// Visits files, folders and hard links in one forward pass, and returns the first damage.
  ///
  /// The source need not know its size until a read has reached its end.
  package static func forEachEntry(in source: any ByteSource, _ visit: (Entry) -> Void) -> FormatError? {
    var reader = TarReader(archive: BufferedSource(source, capacity: 8 << 10))
    do {
      while let entry = try reader.next() { visit(entry) }
      return reader.damage
    } catch {
      return reader.damage ?? error
    }
  }
}

private struct TarReader {
  private static let mostExtensionBytes: Int = 16 << 20

  var archive: BufferedSource
  var position: Int = 0
  var damage: FormatError?

  mutating func next() throws(FormatError) -> TarArchive.Entry? {
    var extensions = TarExtensions()
    while let header = try nextHeader() {
      switch header.type {
      case "L": extensions.name = try extensionData(header).untilNul.detached
      case "K": extensions.linkTarget = try extensionData(header).untilNul.detached
      case "g": _ = try extensionData(header)
      case "x", "X":
        let records = try extensionData(header)
        do { try extensions.apply(paxRecords: records) } catch { damage = damage ?? error }
      // Symbolic links, devices and pipes have no data.
      case "2", "3", "4", "6": extensions = TarExtensions()
      default: return try entry(header, extensions)
      }
    }
    return nil
  }

  /// Goes on past the zeros that end a tar, since another may follow, and past blocks that are no header.
  private mutating func nextHeader() throws(FormatError) -> TarHeader? {
    var hasEnded = false
    while true {
      let block = try archive.read(at: position, upTo: TarHeader.length)
      guard block.count == TarHeader.length else {
        guard hasEnded, block.isAllZero else {
          throw .because("the tar is cut off at byte", archive.source.size)
        }
        return nil
      }
      position += block.count
      if block.isAllZero {
        hasEnded = true
      } else if let header = TarHeader(block) {
        return header
      } else {
        damage = damage ?? .invalid("tar header", offset: position - block.count)
      }
    }
  }

  private mutating func extensionData(_ header: TarHeader) throws(FormatError) -> Bytes {
    guard header.size <= Self.mostExtensionBytes else { throw .limit("the size of a tar header") }
    defer { skip(header.size) }
    return try archive.read(at: position, count: header.size, for: "tar header")
  }

  private mutating func entry(
    _ header: TarHeader, _ extensions: TarExtensions
  ) throws(FormatError) -> TarArchive.Entry {
    var hasExtension = header.hasSparseExtension
    while hasExtension {
      hasExtension = try archive.read(at: position, count: TarHeader.length, for: "tar header")[504] != 0
      position += TarHeader.length
    }
    let name = extensions.sparseName ?? extensions.name ?? header.name
    let hasData = !header.type.is("5") && !header.type.is("1")
    let size = hasData ? extensions.size ?? header.size : 0
    let isFolder = header.type.is("5") || header.type.is("D") || (size == 0 && name.hasSuffix("/"))
    var entry = TarArchive.Entry(
      name: name,
      kind: isFolder
        ? .folder : hasData ? .file : .hardLink(target: extensions.linkTarget ?? header.linkTarget),
      offset: position, size: size, modified: extensions.modified ?? header.modified,
      attributeNames: extensions.attributeNames)
    if size > 0, try archive.read(at: position + size - 1, upTo: 1).isEmpty {
      entry.damage = .because("the archive ends within this file")
    } else if extensions.isSparse || header.type.is("S") {
      entry.damage = .because("a sparse file in a tar is read without its holes")
    }
    skip(size)
    return entry
  }

  private mutating func skip(_ size: Int) {
    position += (size + TarHeader.length - 1) / TarHeader.length * TarHeader.length
  }
}
