import ResidueModel

/// Reads the members of a tar in order, combining each header with the extension headers before it.
struct TarReader {
  private static let maxExtensionBytes: Int = 16 << 20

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
      case "2", "3", "4", "6":
        return TarArchive.Entry(
          name: extensions.name ?? header.name, kind: .special, offset: position, size: 0)
      default: return try entry(header, extensions)
      }
    }
    return nil
  }

  /// Returns the next valid header. Skips invalid blocks, and also the zero blocks that end a tar, since
  /// another tar may be appended.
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
    guard header.size <= Self.maxExtensionBytes else { throw .limit("the size of a tar header") }
    defer { skip(header.size) }
    return try archive.read(at: position, count: header.size, for: "tar header")
  }

  private mutating func entry(
    _ header: TarHeader, _ extensions: TarExtensions
  ) throws(FormatError) -> TarArchive.Entry {
    var extensions = extensions
    if header.type.is("S") { try readSparseMap(after: header, into: &extensions) }
    let name = extensions.sparseName ?? extensions.name ?? header.name
    let hasData = !header.type.is("5") && !header.type.is("1")
    let size = hasData ? extensions.size ?? header.size : 0
    let isFolder = header.type.is("5") || header.type.is("D") || (size == 0 && name.hasSuffix("/"))
    var entry = TarArchive.Entry(
      name: name,
      kind: isFolder
        ? .folder : hasData ? .file : .hardLink(target: extensions.linkTarget ?? header.linkTarget),
      offset: position, size: size, modified: extensions.modified ?? header.modified,
      isExcludedFromBackup: extensions.isExcludedFromBackup)
    if extensions.isSparse {
      let numbers = try extensions.hasMapInData ? takeSparseMap(from: &entry) : extensions.sparseNumbers
      entry.sparseMap = SparseMap(numbers, size: extensions.sparseSize, storedSize: entry.size)
      if entry.sparseMap == nil {
        entry.damage = .because("the sparse file's map is invalid or too large, so its holes were left out")
      }
    }
    if size > 0, try archive.read(at: position + size - 1, upTo: 1).isEmpty {
      entry.damage = .because("the archive ends within this file")
    }
    skip(size)
    return entry
  }

  /// Reads the map of an old-style GNU sparse file, which has 4 ranges in the header and 21 in each extra
  /// block.
  private mutating func readSparseMap(after header: TarHeader, into extensions: inout TarExtensions)
    throws(FormatError)
  {
    extensions.isSparse = true
    extensions.sparseSize = header.sparseSize
    var (fields, continues) = header.sparseFields
    while true {
      for start in stride(from: 0, to: fields.count, by: 12) where fields[start] != 0 {
        extensions.sparseNumbers.append(TarHeader.number(fields.slice(start..<start + 12)))
      }
      guard continues else { return }
      guard extensions.sparseNumbers.count < Self.maxExtensionBytes / 12 else {
        throw .limit("the size of a tar header")
      }
      let block = try archive.read(at: position, count: TarHeader.length, for: "tar header")
      position += TarHeader.length
      fields = block.slice(upTo: 504)
      continues = block[504] != 0
    }
  }

  /// Reads a pax 1.0 sparse map from the start of the member's data, and moves `entry` past it. The map has
  /// one number on each line: the count of ranges, then each range's offset and length. Returns `[nil]` if it
  /// is invalid.
  private mutating func takeSparseMap(from entry: inout TarArchive.Entry) throws(FormatError) -> [Int?] {
    var numbers: [Int] = []
    var length = 0
    while numbers.first.map({ (numbers.count - 1) / 2 < $0 }) ?? true {
      let text = try archive.read(at: position + length, upTo: 24)
      guard let end = text.find(byte: UInt8(ascii: "\n")), let number = Int(text.slice(upTo: end).string),
        length + end < min(entry.size, Self.maxExtensionBytes)
      else { return [nil] }
      numbers.append(number)
      length += end + 1
    }
    let mapSize = min(Self.padded(length), entry.size)
    entry.offset += mapSize
    entry.size -= mapSize
    return Array(numbers.dropFirst())
  }

  private static func padded(_ size: Int) -> Int {
    (size + TarHeader.length - 1) / TarHeader.length * TarHeader.length
  }

  private mutating func skip(_ size: Int) { position += Self.padded(size) }
}
