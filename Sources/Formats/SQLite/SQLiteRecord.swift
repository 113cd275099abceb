import ResidueModel

/// SQLite's record format: a header of serial types, followed by the values.
///
/// A serial type gives a value's type and size. In `03 01 11 07 6A 6F`, the header is 3 bytes long, type 1 is
/// the one-byte integer 7, and type 17 is the two-byte text `jo`.
enum SQLiteRecord {
  /// The largest header that SQLite accepts: three bytes for each of 32,768 columns, plus the header's
  /// length.
  private static let largestHeader: Int = 98307

  /// Returns the size in bytes of a value with the given serial type, or nil if the type is invalid.
  @inline(__always)
  static func size(ofType type: Int) -> Int? {
    switch type {
    case 12...0xFFFF_FFFF: (type - 12) >> 1
    case 0...4: type
    case 5: 6
    case 6, 7: 8
    case 8, 9: 0
    default: nil
    }
  }

  /// Returns the serial types in a record's header, stopping early if the header is truncated.
  static func types(in payload: Bytes) -> [Int] {
    var offset = 0
    let header = payload.slice(upTo: payload.sqliteVarint(at: &offset) ?? 0)
    var types: [Int] = []
    types.reserveCapacity(min(header.count, 256))
    while let type = header.sqliteVarint(at: &offset) { types.append(type) }
    return types
  }

  /// Running totals for a list of serial types: their count, and the sizes of the header and body they imply.
  struct TypeSum {
    private(set) var count: Int = 0
    private(set) var bodySize: Int = 0
    private var typesSize: Int = 0

    /// The size of the record's header, including the varint that stores this size.
    var headerSize: Int { typesSize + (typesSize < 127 ? 1 : 2) }

    init() {}

    init(of types: [Int]) {
      for type in types { _ = add(type) }
    }

    /// Adds a serial type to the totals. Returns false if the type is invalid.
    @inline(__always)
    mutating func add(_ type: Int) -> Bool {
      guard let size = size(ofType: type) else { return false }
      count += 1
      bodySize += size
      typesSize += varintSize(of: type)
      return true
    }
  }

  /// Builds the record header that SQLite would write for the given serial types.
  static func header(for types: [Int]) -> Bytes {
    var header: [UInt8] = []
    for number in [TypeSum(of: types).headerSize] + types {
      for group in (0..<varintSize(of: number)).reversed() {
        header.append(UInt8(truncatingIfNeeded: number >> (group * 7)) & 0x7F | (group > 0 ? 0x80 : 0))
      }
    }
    return Bytes(header)
  }

  private static func varintSize(of number: Int) -> Int {
    max((Int.bitWidth - number.leadingZeroBitCount + 6) / 7, 1)
  }

  /// Decodes the values that are completely within `payload`. `rest` is the bytes after the last such value,
  /// or nil if the record is intact.
  static func decode(_ payload: Bytes, encoding: SQLiteHeader.Encoding) -> (values: [Value], rest: Bytes?) {
    var offset = 0
    guard var body = payload.sqliteVarint(at: &offset), body >= offset,
      body <= min(payload.count, largestHeader)
    else {
      return ([], payload)
    }
    let header = payload.slice(upTo: body)
    var values: [Value] = []
    values.reserveCapacity(header.count)
    while offset < header.count {
      guard let type = header.sqliteVarint(at: &offset), let size = size(ofType: type),
        size <= payload.count - body
      else { return (values, payload.slice(from: body)) }
      values.append(value(ofType: type, payload.slice(body..<body + size), encoding: encoding))
      body += size
    }
    return (values, body == payload.count ? nil : payload.slice(from: body))
  }

  @inline(__always)
  static func value(ofType type: Int, _ bytes: Bytes, encoding: SQLiteHeader.Encoding) -> Value {
    switch type {
    case 0: return .null
    case 1...7:
      let number = bytes.reduce(bytes[0] < 0x80 ? Int64(0) : -1) { $0 << 8 | Int64($1) }
      return type == 7 ? .real(Double(bitPattern: UInt64(bitPattern: number))) : .integer(number)
    case 8, 9: return .integer(Int64(type - 8))
    default:
      guard type & 1 == 1 else { return .data(bytes) }
      return .text(
        encoding == .utf8
          ? bytes : TextEncoding.utf8(fromUTF16: bytes, bigEndian: encoding == .utf16BigEndian))
    }
  }
}
