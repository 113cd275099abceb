import ResidueModel

/// Decodes a JavaScript value in WebKit's structured clone format, as IndexedDB stores it.
/// Format: https://github.com/WebKit/WebKit, `SerializedScriptValue.cpp`
package struct SerializedScriptValue {
  private enum Tag: UInt8 {
    case array = 1
    case object, undefined, null, int, zero, one, `false`, `true`, double, date, file, fileList
    case imageData, blob, string, emptyString, regularExpression, objectReference
    case arrayBuffer = 21
    case arrayBufferView
    case trueObject = 24
    case falseObject, stringObject, emptyStringObject, numberObject, set, map
    case endOfMap, endOfSet, cryptoKey
    case bigInt = 47
    case bigIntObject
    case exception = 51
    case resizableArrayBuffer = 54
    case error

    /// Whether WebKit numbers values of this type, so that a later `objectReference` can refer to one.
    var isPooled: Bool {
      switch self {
      case .array, .object, .arrayBuffer, .arrayBufferView, .trueObject, .falseObject, .stringObject,
        .emptyStringObject, .numberObject, .set, .map, .bigIntObject, .resizableArrayBuffer:
        true
      default: false
      }
    }
  }

  private static let terminator: UInt32 = 0xFFFF_FFFF
  private static let pooledString: UInt32 = 0xFFFF_FFFE
  private static let namedProperties: UInt32 = 0xFFFF_FFFD

  private var reader: ByteReader
  private var version: (major: UInt32, minor: UInt32) = (0, 0)
  private var strings: [Bytes] = []
  private var objectCount: Int = 0
  /// The total size of the strings repeated by reference. It is limited because a five-byte reference can
  /// repeat a string of any length.
  private var repeatedBytes: Int = 0
  private var damage: FormatError?

  /// Decodes as much of a value as possible, and returns the first error along with it.
  package static func salvage(_ bytes: Bytes) -> (value: Value, damage: FormatError?) {
    var parser = SerializedScriptValue(reader: ByteReader(bytes))
    guard let word = try? parser.uint32() else { return (.null, .truncated("JavaScript value", offset: 0)) }
    parser.version = (word & 0xFF_FFFF, word >> 24)
    let value = parser.value(depth: 0)
    if !parser.reader.isAtEnd {
      parser.recordDamage(.invalid("end of JavaScript value", offset: parser.reader.offset))
    }
    return (value, parser.damage)
  }

  private mutating func recordDamage(_ error: FormatError) { damage = damage ?? error }

  private mutating func value(depth: Int) -> Value {
    var items: [Value] = []
    var members: [Value.Member] = []
    do throws(FormatError) {
      guard depth < Limits.nesting else { throw .limit("nesting depth") }
      guard let tag = Tag(rawValue: try reader.byte(for: "JavaScript value")) else {
        throw .because("unsupported type of JavaScript value at byte", reader.offset - 1)
      }
      if tag.isPooled { objectCount += 1 }
      switch tag {
      case .array: guard try elements(into: &items, depth: depth) else { return .list(items) }
      case .object: break
      case .set:
        while !consume(.endOfSet), damage == nil { items.append(value(depth: depth + 1)) }
      case .map:
        while !consume(.endOfMap), damage == nil {
          let key = value(depth: depth + 1)
          let entry = damage == nil ? value(depth: depth + 1) : .null
          if case .text(let name) = key {
            members.append(Value.Member(name, entry))
          } else {
            items.append(.list([key, entry]))
          }
        }
      default: return try leaf(tag, depth: depth)
      }
      while damage == nil, !consume(Self.terminator) {
        members.append(Value.Member(try string(), value(depth: depth + 1)))
      }
    } catch {
      recordDamage(error)
    }
    return items.isEmpty ? .map(members) : .list(items + (members.isEmpty ? [] : [.map(members)]))
  }

  /// Reads an array's elements, and returns whether named properties follow.
  private mutating func elements(into items: inout [Value], depth: Int) throws(FormatError) -> Bool {
    _ = try uint32()
    while damage == nil {
      switch try uint32() {
      case Self.namedProperties: return true
      case Self.terminator:
        let closesTwice = version.major >= 15 || version == (12, 1)
        return closesTwice ? try uint32() == Self.namedProperties : false
      default: items.append(value(depth: depth + 1))
      }
    }
    return false
  }

  private mutating func leaf(_ tag: Tag, depth: Int) throws(FormatError) -> Value {
    switch tag {
    case .undefined, .null: return .null
    case .int: return .integer(Int64(Int32(bitPattern: try uint32())))
    case .zero, .one: return .integer(tag == .one ? 1 : 0)
    case .false, .falseObject: return .bool(false)
    case .true, .trueObject: return .bool(true)
    case .double, .numberObject: return try reader.scriptNumber()
    case .date: return try reader.scriptDate()
    case .string, .stringObject: return .text(try string())
    case .emptyString, .emptyStringObject: return .text("")
    case .regularExpression, .exception: return try texts(2, skipping: 0)
    case .error: return try error()
    case .blob: return try texts(2, skipping: version.major >= 11 ? 16 : 8)
    case .file: return try texts(4, skipping: version.major > 6 ? 8 : 0)
    case .fileList:
      var files: [Value] = []
      for _ in 0..<(try uint32()) { files.append(try leaf(.file, depth: depth)) }
      return .list(files)
    case .objectReference:
      // A reference becomes null, since the object was already decoded where it first appeared.
      _ = try poolIndex(count: objectCount)
      return .null
    case .imageData:
      try skip(8)
      let pixels = try data(count: uint32())
      try skip(version.major > 7 ? 1 : 0)
      return pixels
    case .cryptoKey: return try data(count: uint32())
    case .arrayBuffer, .resizableArrayBuffer:
      let count = try length()
      try skip(tag == .arrayBuffer ? 0 : 8)
      return try data(count: count)
    case .arrayBufferView:
      try skip(version.major >= 10 ? 17 : 9)
      return value(depth: depth + 1)
    case .bigInt, .bigIntObject:
      let isNegative = try reader.byte(for: "big integer") != 0
      let digits = try data(count: UInt64(uint32()) * 8)
      guard digits.bytes?.count == 8,
        let number = try digits.bytes?.littleEndian(Int64.self, at: 0, for: "big integer"), number >= 0
      else { return digits }
      return .integer(isNegative ? -number : number)
    case .array, .object, .set, .map, .endOfMap, .endOfSet:
      throw .invalid("JavaScript value", offset: reader.offset - 1)
    }
  }

  private mutating func error() throws(FormatError) -> Value {
    var members: [Value.Member] = []
    try skip(1)  // Skips the error's type.
    for name in ["message", "sourceURL", "stack"] + (version.major >= 15 ? ["cause"] : []) as [Bytes] {
      let isNull = try reader.byte(for: "error") != 0
      if !isNull { members.append(Value.Member(name, .text(try string()))) }
      if name == "message" { try skip(8) }  // Skips the line and column numbers.
    }
    return .map(members)
  }

  private mutating func string() throws(FormatError) -> Bytes {
    let head = try uint32()
    guard head == Self.pooledString else {
      strings.append(try reader.webKitText(length: head & 0x7FFF_FFFF, isLatin1: head >> 31 == 1))
      return strings[strings.count - 1]
    }
    let index = try poolIndex(count: strings.count)
    guard index < strings.count else { throw .invalid("string reference", offset: reader.offset) }
    repeatedBytes += strings[index].count
    guard repeatedBytes <= (1 << 20) + reader.offset * 64 else { throw .limit("repeated strings") }
    return strings[index]
  }

  /// Reads a reference to one of the `count` strings or objects read so far. It takes one, two or four bytes,
  /// depending on `count`.
  private mutating func poolIndex(count: Int) throws(FormatError) -> Int {
    try reader.take(count <= 0xFF ? 1 : count <= 0xFFFF ? 2 : 4, for: "JavaScript reference")
      .littleEndianNumber
  }

  private mutating func texts(_ count: Int, skipping trailer: Int) throws(FormatError) -> Value {
    var texts: [Value] = []
    for _ in 0..<count { texts.append(.text(try string())) }
    try skip(trailer)
    return .list(texts)
  }

  private mutating func length() throws(FormatError) -> UInt64 {
    version.major >= 10 ? try reader.littleEndian(UInt64.self, for: "buffer length") : UInt64(try uint32())
  }

  private mutating func data(count: some BinaryInteger) throws(FormatError) -> Value {
    .data(try reader.take(count, for: "buffer"))
  }

  private mutating func uint32() throws(FormatError) -> UInt32 {
    try reader.littleEndian(UInt32.self, for: "JavaScript value")
  }

  private mutating func skip(_ count: Int) throws(FormatError) {
    _ = try reader.take(count, for: "JavaScript value")
  }

  private mutating func consume(_ tag: Tag) -> Bool {
    reader.rest.first == tag.rawValue && (try? skip(1)) != nil
  }

  private mutating func consume(_ marker: UInt32) -> Bool {
    (try? reader.rest.littleEndian(UInt32.self, at: 0, for: "marker")) == marker && (try? skip(4)) != nil
  }
}
