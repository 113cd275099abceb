import ResidueModel

/// Reads a binary property list (`bplist00`). Strings keep any embedded NULs, and shared or cyclic references
/// cannot make the reader hang.
/// Format: https://github.com/swiftlang/swift-corelibs-foundation, `CFBinaryPList.c`
struct BinaryPropertyList {
  /// The offsets of the objects, either read from the trailer or rebuilt by ``BinaryPropertyListSalvage``.
  struct Layout {
    let offsets: [Int]
    let referenceSize: Int
    let root: Int
  }

  private enum Visit: UInt8 { case never, open, done }

  private let bytes: Bytes
  private let layout: Layout
  private var visits: [Visit]
  /// The remaining budget for reading an object again when several references share it. Once it is spent, a
  /// repeated container or long value becomes null. No data is lost, since each was already read once.
  private var repeatBudget: Int
  /// How many more bytes of objects may be read for the first time. Without this limit, overlapping objects
  /// could make the result many times larger than the file.
  private var firstReadBudget: Int
  private var damage: FormatError?

  static func read(_ bytes: Bytes) -> (value: Value, damage: FormatError?) {
    do {
      var reader = BinaryPropertyList(bytes, try layout(of: bytes))
      return (reader.value(reader.layout.root, depth: 0), reader.damage)
    } catch {
      return (readWithoutTrailer(bytes), error)
    }
  }

  static func readWithoutTrailer(_ bytes: Bytes) -> Value {
    var reader = BinaryPropertyList(bytes, BinaryPropertyListSalvage.layout(of: bytes))
    return reader.value(0, depth: 0)
  }

  private init(_ bytes: Bytes, _ layout: Layout) {
    self.bytes = bytes
    self.layout = layout
    visits = Array(repeating: .never, count: layout.offsets.count)
    repeatBudget = bytes.count * 32 + 4096
    firstReadBudget = bytes.count * 2
  }

  private static func layout(of bytes: Bytes) throws(FormatError) -> Layout {
    let end = bytes.count - 32
    guard end >= 8 else { throw .truncated("property list", offset: bytes.count) }
    var trailer = try ByteReader(bytes, at: end + 6, for: "trailer")
    let offsetSize = Int(try trailer.byte(for: "trailer"))
    let referenceSize = Int(try trailer.byte(for: "trailer"))
    let count = try trailer.bigEndian(UInt64.self, for: "trailer")
    let root = try trailer.bigEndian(UInt64.self, for: "trailer")
    let tableStart = try trailer.bigEndian(UInt64.self, for: "trailer")
    guard (1...8).contains(offsetSize), (1...8).contains(referenceSize), count <= end, root < count
    else { throw .because("the property list is cut off or has no valid trailer") }
    let table = try bytes.slice(
      at: tableStart, count: Int(count) * offsetSize, for: "property list offset table")
    let offsets = (0..<Int(count)).map {
      Int(clamping: unsigned(table, at: $0 * offsetSize, size: offsetSize))
    }
    return Layout(offsets: offsets, referenceSize: referenceSize, root: Int(root))
  }

  static func unsigned(_ bytes: Bytes, at offset: Int, size: Int) -> UInt64 {
    (offset..<offset + size).reduce(0) { $0 << 8 | UInt64(bytes[$1]) }
  }

  /// Reads an object's header, and returns its marker byte and its undecoded body.
  static func object(
    in reader: inout ByteReader, referenceSize: Int
  ) throws(FormatError) -> (marker: UInt8, body: Bytes) {
    let marker = try reader.byte(for: "property list object")
    var count = Int(marker & 15)
    let unit: Int
    switch marker >> 4 {
    case 0: return (marker, Bytes())
    case 1, 2, 3: return (marker, try reader.take(1 << count, for: "number"))
    case 8: return (marker, try reader.take(count + 1, for: "reference"))
    case 4, 5, 7: unit = 1
    case 6: unit = 2
    case 0xA, 0xB, 0xC: unit = referenceSize
    case 0xD: unit = referenceSize * 2
    default: throw .invalid("property list object type", offset: reader.offset - 1)
    }
    if count == 15 {
      let length = try reader.take(1 << Int(try reader.byte(for: "length") & 3), for: "length")
      count = Int(min(unsigned(length, at: 0, size: length.count), 1 << 40))
    }
    return (marker, try reader.take(count * unit, for: "property list object"))
  }

  /// Decodes the object at `index` in the offset table. A damaged object becomes null and sets `damage`, so
  /// that the other objects are still read.
  private mutating func value(_ index: Int, depth: Int) -> Value {
    do {
      guard layout.offsets.indices.contains(index) else {
        throw FormatError.because("the property list refers to an object that is missing")
      }
      guard visits[index] != .open else { return .null }
      guard depth < Limits.nesting else { throw FormatError.limit("nesting depth") }
      var reader = try ByteReader(bytes, at: layout.offsets[index], for: "property list object")
      let (marker, body) = try Self.object(in: &reader, referenceSize: layout.referenceSize)
      // A zero byte is null, which writers store only once. A run of zeros means that the file was
      // wiped here.
      if marker == 0, reader.rest.slice(upTo: 15).isAllZero {
        throw FormatError.invalid("property list object", offset: reader.offset)
      }
      if visits[index] == .done {
        repeatBudget -= marker >= 0xA0 ? body.count * 8 + 8 : body.count / 4
        guard repeatBudget >= 0 || (marker < 0xA0 && body.count <= 64) else { return .null }
      } else {
        firstReadBudget -= body.count
        guard firstReadBudget >= 0 else {
          throw FormatError.because("the property list has overlapping objects")
        }
      }
      visits[index] = .open
      defer { visits[index] = .done }
      return marker >= 0xA0 ? container(marker, body, depth: depth) : Self.scalar(marker, body)
    } catch {
      damage = damage ?? error as? FormatError
      return .null
    }
  }

  private mutating func container(_ marker: UInt8, _ body: Bytes, depth: Int) -> Value {
    let size = layout.referenceSize
    let count = body.count / size
    func child(_ position: Int) -> Value {
      value(Int(clamping: Self.unsigned(body, at: position * size, size: size)), depth: depth + 1)
    }
    guard marker >> 4 == 0xD else { return .list((0..<count).map(child)) }
    return .map((0..<count / 2).map { Value.Member(child($0).asKey, child($0 + count / 2)) })
  }

  private static func scalar(_ marker: UInt8, _ body: Bytes) -> Value {
    var number: UInt64 { unsigned(body, at: max(body.count - 8, 0), size: min(body.count, 8)) }
    switch marker >> 4 {
    case 0: return marker == 8 ? .bool(false) : marker == 9 ? .bool(true) : .null
    case 1 where body.count > 8 && number > Int64.max && body[0] == 0: return .string(String(number))
    case 1: return .integer(Int64(bitPattern: number))
    case 2 where body.count == 4: return .real(Double(Float(bitPattern: UInt32(number))))
    case 2: return .real(Double(bitPattern: number))
    case 3: return .date(Double(bitPattern: number))
    case 4: return .data(body)
    case 6: return .text(TextEncoding.utf8(fromUTF16: body, bigEndian: true))
    case 8: return .reference(Int(clamping: number))
    default: return .text(body)
    }
  }
}

extension Value {
  /// The value as a dictionary key. Numbers, which keyed archives allow as keys, are converted to text.
  package var asKey: Bytes { bytes ?? int.map { Bytes(utf8: String($0)) } ?? Bytes() }
}
