import ResidueModel

/// The building block of a Realm file: an array of packed integers, fixed-size cells or bytes, with an
/// eight-byte header. Nodes form a tree by storing the file offsets of their children.
struct RealmNode {
  static let headerSize: Int = 8

  enum Layout: UInt8 { case integers, cells, blob }

  let offset: Int
  let layout: Layout
  let count: Int
  /// The size of each element: in bits for integers, and in bytes for cells.
  let width: Int
  let payload: Bytes
  private let flags: UInt8

  init(at offset: Int, in source: any ByteSource) throws(FormatError) {
    guard offset > 0, offset % 8 == 0 else { throw .invalid("Realm reference", offset: offset) }
    let header = try source.read(at: offset, count: Self.headerSize, for: "Realm node")
    flags = header[4]
    guard let layout = Layout(rawValue: flags >> 3 & 3), layout == .integers || flags & 0x40 == 0 else {
      throw .invalid("Realm node", offset: offset)
    }
    self.offset = offset
    self.layout = layout
    count = Int(header[5]) << 16 | Int(header[6]) << 8 | Int(header[7])
    width = (1 << Int(flags & 7)) >> 1
    let size = layout == .integers ? (count * width + 7) / 8 : layout == .cells ? count * width : count
    payload = try source.read(at: offset + Self.headerSize, count: size, for: "Realm node")
  }

  var isInner: Bool { flags & 0x80 != 0 }
  var hasReferences: Bool { flags & 0x40 != 0 }
  var hasContextFlag: Bool { flags & 0x20 != 0 }

  /// The node's byte range in the file, including its header and padding.
  var extent: Range<Int> { offset..<offset + Self.headerSize + (payload.count + 7) & ~7 }

  func integer(_ index: Int) throws(FormatError) -> Int {
    guard layout == .integers, index >= 0, index < count else {
      throw .invalid("Realm array", offset: offset)
    }
    return switch width {
    case 0: 0
    case 8: Int(Int8(bitPattern: payload[index]))
    case 16: Int(try payload.littleEndian(Int16.self, at: index * 2, for: "Realm array"))
    case 32: Int(try payload.littleEndian(Int32.self, at: index * 4, for: "Realm array"))
    case 64: Int(try payload.littleEndian(Int64.self, at: index * 8, for: "Realm array"))
    default: Int(payload[index * width / 8]) >> (index * width % 8) & (1 << width - 1)
    }
  }

  /// Returns the child offset stored at `index`. Returns nil if the element is absent, zero or odd, since an
  /// odd element holds a number instead of an offset.
  func reference(_ index: Int) -> Int? {
    guard let slot = try? integer(index), slot != 0, slot & 1 == 0 else { return nil }
    return slot
  }

  func cell(_ index: Int) throws(FormatError) -> Bytes {
    try payload.slice(at: index * width, count: width, for: "Realm cell")
  }

  /// Returns the string in a cell, or nil for null. The cell's last byte is the number of padding bytes.
  func shortString(_ index: Int) throws(FormatError) -> Bytes? {
    let cell = try cell(index)
    guard let padding = cell.last.map(Int.init) else { return Bytes() }
    guard padding != width else { return nil }
    guard padding < width, cell[width - 1 - padding] == 0 else {
      throw .invalid("Realm string", offset: offset)
    }
    return cell.slice(upTo: width - 1 - padding)
  }
}

/// A set of node offsets, stored as a bitmap with one bit for every eight bytes of the file.
struct RealmNodeSet {
  private var words: [UInt64]

  init(fileSize: Int) { words = [UInt64](repeating: 0, count: fileSize / 512 + 1) }

  subscript(offset: Int) -> Bool {
    get { words[offset / 512] >> UInt64(offset / 8 % 64) & 1 == 1 }
    set { if newValue != self[offset] { words[offset / 512] ^= 1 << UInt64(offset / 8 % 64) } }
  }
}
