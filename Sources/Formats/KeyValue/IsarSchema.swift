import ResidueModel

/// The schemas of an Isar database's collections, which are needed to decode its objects.
///
/// An object starts with the total size of its slots, followed by one slot per property in schema order. A
/// slot holds a number or a boolean directly, and a 24-bit offset for any other type.
/// Format: https://github.com/isar/isar, `isar_object.rs` in 3.1 and `isar_deserializer.rs` in 4.0
package struct IsarSchema {
  package struct Collection {
    package let name: Bytes
    package let isEmbedded: Bool
    /// Whether the collection uses the object layout of Isar 4 and not that of Isar 3.
    package let isVersion4: Bool
    fileprivate let properties: [Property]
  }

  fileprivate struct Property {
    /// The property's name. Empty if the app has removed the property, whose values remain in older objects.
    let name: Bytes
    let type: Bytes
    /// For an embedded object, the name of its collection.
    let target: Bytes

    /// The size of the property's slot in bytes.
    var size: Int {
      switch type {
      case "Bool", "Byte": 1
      case "Int", "Float": 4
      case "Long", "Double", "DateTime": 8
      default: 3
      }
    }
  }

  private static let part: StaticString = "Isar object"

  package private(set) var collections: [Bytes: Collection] = [:]
  /// The collections, keyed by the total size of their slots. Each object starts with that size.
  private var bySize: [Int: [Collection]] = [:]

  package init() {}

  /// Adds a collection, given its JSON schema from the `_info` table.
  package mutating func add(_ json: Bytes) throws(FormatError) {
    let schema = JSONDocument.parse(json).value
    guard let name = schema["name"]?.bytes, let properties = schema["properties"]?.items,
      let version = schema["version"]?.int, version == 2 || version == 3
    else { throw .because("the Isar schema is damaged or has an unsupported version") }
    let collection = Collection(
      name: name, isEmbedded: schema["embedded"]?.bool == true, isVersion4: version == 3,
      properties: properties.map {
        Property(
          name: $0["name"]?.bytes ?? "", type: $0["type"]?.bytes ?? "", target: $0["target"]?.bytes ?? "")
      })
    collections[name] = collection
    let size = collection.properties.reduce(collection.isVersion4 ? 0 : 2) { $0 + $1.size }
    if !collection.isEmbedded { bySize[size, default: []].append(collection) }
  }

  package func members(of object: Bytes, in collection: Collection) throws(FormatError) -> [Value.Member] {
    var allowance = object.count
    return try members(of: object, as: collection.properties, collection.isVersion4, depth: 0, &allowance)
  }

  /// Decodes a deleted object, which does not record its collection. Returns nil unless exactly one
  /// collection has slots of the object's total size and decodes it without error.
  package func identify(_ object: Bytes) -> (collection: Collection, members: [Value.Member])? {
    guard let size = try? object.littleEndian(UInt16.self, at: 0, for: Self.part),
      let candidates = bySize[Int(size)], candidates.count <= 8
    else { return nil }
    let fitting = candidates.compactMap { one in (try? members(of: object, in: one)).map { (one, $0) } }
    return fitting.count == 1 ? fitting[0] : nil
  }

  /// Decodes an object's properties. `allowance` is the number of bytes left to decode. It starts at the
  /// object's size, so that forged offsets cannot make the same bytes count many times.
  private func members(
    of object: Bytes, as properties: some Sequence<Property>, _ isVersion4: Bool, depth: Int,
    _ allowance: inout Int
  ) throws(FormatError) -> [Value.Member] {
    guard depth < 64 else { throw .limit("nesting depth") }
    let end =
      try isVersion4
      ? Self.uint24(in: object, at: 0) : Int(object.littleEndian(UInt16.self, at: 0, for: Self.part))
    let body = object.slice(from: isVersion4 ? 3 : 0)
    var offset = isVersion4 ? 0 : 2
    var members: [Value.Member] = []
    for property in properties {
      // An object written before a property was added has no slot for that property.
      guard offset < end else { break }
      let value = try value(of: property, at: offset, in: body, isVersion4, depth: depth + 1, &allowance)
      members.append(Value.Member(property.name, value))
      offset += property.size
    }
    return members
  }

  private func value(
    of property: Property, at slot: Int, in body: Bytes, _ isVersion4: Bool, depth: Int,
    _ allowance: inout Int
  ) throws(FormatError) -> Value {
    try Self.spend(1, of: &allowance)
    guard property.size == 3 else { return try Self.scalar(property.type, at: slot, in: body, isVersion4) }
    let offset = try Self.uint24(in: body, at: slot)
    guard offset > 0 else { return .null }
    let count = try Self.uint24(in: body, at: offset)
    guard property.type.hasSuffix("List"), property.type != "ByteList" else {
      // In Isar 4, an embedded object has no length prefix.
      let isBare = isVersion4 && property.type == "Object"
      let content =
        try isBare ? body.slice(from: offset) : body.slice(at: offset + 3, count: count, for: Self.part)
      return try variableSizeValue(of: property, content: content, isVersion4, depth: depth, &allowance)
    }
    let item = Property(
      name: "", type: property.type.slice(upTo: property.type.count - 4), target: property.target)
    guard !isVersion4 else {
      let slots = repeatElement(item, count: count)
      return .list(
        try members(of: body.slice(from: offset), as: slots, true, depth: depth, &allowance).map(\.value))
    }
    // In Isar 3, a list of strings or objects starts with a table of their sizes plus one. 0 means null.
    var contents = try ByteReader(body, at: offset + 3 + count * item.size, for: Self.part)
    var items: [Value] = []
    try Self.spend(count, of: &allowance)
    for slot in (0..<count).lazy.map({ offset + 3 + $0 * item.size }) {
      if item.size != 3 {
        items.append(try Self.scalar(item.type, at: slot, in: body, false))
      } else if case let size = try Self.uint24(in: body, at: slot), size > 0 {
        let content = try contents.take(size - 1, for: Self.part)
        items.append(try variableSizeValue(of: item, content: content, false, depth: depth, &allowance))
      } else {
        items.append(.null)
      }
    }
    return .list(items)
  }

  private func variableSizeValue(
    of property: Property, content: Bytes, _ isVersion4: Bool, depth: Int, _ allowance: inout Int
  )
    throws(FormatError) -> Value
  {
    guard property.type == "Object", let target = collections[property.target] else {
      // Isar 4 does not store an object's length, so an object whose class the app has removed cannot be
      // decoded. The search of the file's raw bytes still covers it.
      if property.type == "Object", isVersion4 { return .null }
      try Self.spend(content.count, of: &allowance)
      return property.type == "String" || property.type == "Json" ? .text(content) : .data(content)
    }
    return .map(try members(of: content, as: target.properties, isVersion4, depth: depth, &allowance))
  }

  /// Reads a fixed-size value from its slot. Isar stores null as the minimum integer or as NaN.
  private static func scalar(_ type: Bytes, at slot: Int, in body: Bytes, _ isVersion4: Bool)
    throws(FormatError) -> Value
  {
    switch type {
    case "Byte": return .integer(Int64(try body.littleEndian(UInt8.self, at: slot, for: part)))
    case "Bool":
      let flag = try body.littleEndian(UInt8.self, at: slot, for: part) &- (isVersion4 ? 0 : 1)
      return flag > 1 ? .null : .bool(flag == 1)
    case "Int":
      let number = try body.littleEndian(Int32.self, at: slot, for: part)
      return number == .min ? .null : .integer(Int64(number))
    case "Float":
      let number = Float(bitPattern: try body.littleEndian(UInt32.self, at: slot, for: part))
      return number.isNaN ? .null : .real(Double(number))
    case "Double":
      let number = Double(bitPattern: try body.littleEndian(UInt64.self, at: slot, for: part))
      return number.isNaN ? .null : .real(number)
    default:
      let number = try body.littleEndian(Int64.self, at: slot, for: part)
      return number == .min ? .null : .integer(number)
    }
  }

  private static func uint24(in bytes: Bytes, at offset: Int) throws(FormatError) -> Int {
    try bytes.slice(at: offset, count: 3, for: part).littleEndianNumber
  }

  private static func spend(_ count: Int, of allowance: inout Int) throws(FormatError) {
    allowance -= count
    guard allowance >= 0 else { throw .because("overlapping values in an Isar object") }
  }
}
