import ResidueModel

/// The attributes that a forensic tool recorded for a file: its protection class and backup exclusion.
package struct FileAttributes: Sendable {
  private var storedClass: UInt8 = 0
  package private(set) var isExcludedFromBackup: Bool = false

  package init() {}

  /// The data protection class, from 1 (complete) to 4 (none). Nil if no valid class was recorded.
  package var protectionClass: Int? { (1...4).contains(storedClass) ? Int(storedClass) : nil }

  /// Parses the extra field that GrayKey adds to each member of its zips.
  init(grayKey field: Bytes) {
    guard field.count >= 2, field[0] == 1 else { return }
    if field[1] & 1 != 0, field.count >= 6 { storedClass = field[2] }
    isExcludedFromBackup = field[1] & 2 != 0 && BackupExclusion.hasAttribute(in: field)
  }

  /// Visits each path in Cellebrite's `metadata.msgpack`. The file is streamed, because it is too large to
  /// parse into memory. `hasContent` is true for a regular file that is not empty.
  package static func forEach(
    inCellebriteMetadata source: any ByteSource,
    _ visit: (_ path: Bytes, FileAttributes, _ hasContent: Bool) -> Void
  ) throws(FormatError) {
    let window = 4 << 20
    var offset = 0
    var reader = ByteReader(try source.read(at: 0, upTo: window))
    guard case .map(let count?) = try reader.messagePackItem() else {
      throw .invalid("file metadata", offset: 0)
    }
    for _ in 0..<count {
      if reader.remaining < window / 2, offset + window < source.size {
        offset += reader.offset
        reader = ByteReader(try source.read(at: offset, upTo: window))
      }
      let path = try reader.scalar().bytes
      var attributes = FileAttributes()
      var isRegular = false
      var isEmpty = true
      guard let path, case .map(let fields?) = try reader.messagePackItem() else {
        throw .invalid("file metadata", offset: offset + reader.offset)
      }
      for _ in 0..<fields {
        let name = try reader.scalar().bytes
        let before = reader.rest
        let value = try reader.scalar()
        if name == "mode" { isRegular = (value.int ?? 0) & 0o170000 == 0o100000 }
        if name == "size" { isEmpty = value.int == 0 }
        if name == "prot" { attributes.storedClass = UInt8(clamping: value.int ?? 0) }
        if name == "xattr" {
          attributes.isExcludedFromBackup = BackupExclusion.hasAttribute(
            in: before.slice(upTo: before.count - reader.remaining))
        }
      }
      visit(path.slice(from: path.hasPrefix("/") ? 1 : 0), attributes, isRegular && !isEmpty)
    }
  }
}

extension ByteReader {
  /// Reads the next MessagePack value. A list or map is skipped entirely and returned as `.null`.
  fileprivate mutating func scalar() throws(FormatError) -> Value {
    var pending: UInt64 = 1
    var isFirst = true
    while pending > 0 {
      switch try messagePackItem() {
      case .value(let value) where isFirst: return value
      case .list(let count?): pending &+= count
      case .map(let count?): pending &+= count * 2
      default: break
      }
      pending &-= 1
      isFirst = false
    }
    return .null
  }
}
