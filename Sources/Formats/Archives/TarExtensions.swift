import ResidueModel

/// The values from pax and GNU extension headers, which override the header of the next member.
struct TarExtensions {
  var name: Bytes?
  var linkTarget: Bytes?
  var size: Int?
  var modified: Int?
  var isExcludedFromBackup: Bool = false
  var isSparse: Bool = false
  var sparseSize: Int?
  /// A sparse file's map, as alternating offsets and lengths. A nil element is a number that did not parse.
  var sparseNumbers: [Int?] = []
  private(set) var hasMapInData: Bool = false
  private(set) var sparseName: Bytes?

  /// Applies the records of a pax header. Each record is its own length in decimal, a space, `key=value` and
  /// a line feed.
  mutating func apply(paxRecords: Bytes) throws(FormatError) {
    var rest = paxRecords
    while let first = rest.first, first != 0 {
      guard let space = rest.find(byte: 32), let length = Int(rest.slice(upTo: space).string),
        length <= rest.count, let equals = rest.find("=", from: space), equals + 1 < length
      else { throw .invalid("pax record", offset: paxRecords.count - rest.count) }
      set(rest.slice(space + 1..<equals), to: rest.slice(equals + 1..<length - 1))
      rest = rest.slice(from: length)
    }
  }

  private mutating func set(_ key: Bytes, to value: Bytes) {
    switch key {
    case "path": name = value.detached
    case "linkpath": linkTarget = value.detached
    case "size": size = Int(value.string).flatMap { (0..<1 << 56).contains($0) ? $0 : nil }
    case "mtime": modified = Int(value.parts(separatedBy: 46)[0].string)
    case "GNU.sparse.name": sparseName = value.detached
    case "GNU.sparse.major": hasMapInData = value == "1"
    case "GNU.sparse.size", "GNU.sparse.realsize":
      isSparse = true
      sparseSize = Int(value.string)
    case "GNU.sparse.map", "GNU.sparse.offset", "GNU.sparse.numbytes":
      sparseNumbers += value.parts(separatedBy: ",").map { Int($0.string) }
    default:
      let isAttribute = key.hasPrefix("SCHILY.xattr.") || key.hasPrefix("LIBARCHIVE.xattr.")
      if isAttribute, BackupExclusion.hasAttribute(in: key) { isExcludedFromBackup = true }
    }
  }
}
