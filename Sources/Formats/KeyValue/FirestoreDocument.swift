import ResidueModel

/// A document in Firestore's local cache, or the fields that a pending write sets in a document.
/// Format: https://github.com/firebase/firebase-ios-sdk, `maybe_document.proto`, `mutation.proto`,
/// `document.proto` and `write.proto`
package struct FirestoreDocument {
  /// The document's path, in which collections and ids alternate: `["users", "mara"]`.
  package private(set) var path: [Bytes] = []
  package private(set) var fields: [Value.Member] = []
  /// The date of the server's last change to the document. Nil if none is stored.
  package private(set) var updated: Value?

  /// Parses a value of the `remote_document` table. A document that the server reported missing has no
  /// fields.
  package init(cached bytes: Bytes) throws(FormatError) {
    for field in try KnownProtobuf(bytes).fields where field.number == 2 { try read(document: field.bytes) }
  }

  /// Parses a write that the server has not confirmed: a value of the `document_overlays` table, or one
  /// result of ``writes(inBatch:)``.
  package init(write bytes: Bytes) throws(FormatError) {
    for field in try KnownProtobuf(bytes).fields {
      switch field.number {
      case 1: try read(document: field.bytes)
      case 2, 5: path = Self.path(in: field.bytes).parts(separatedBy: "/")
      case 6:
        let transform = try KnownProtobuf(field.bytes)
        path = Self.path(in: transform[1].bytes).parts(separatedBy: "/")
        for change in transform.all(2) { try read(transform: change) }
      case 7: try read(transform: field.bytes)
      default: break
      }
    }
  }

  /// Returns the writes in a value of the `mutation` table, including the base writes that record what the
  /// fields held before.
  package static func writes(inBatch bytes: Bytes) throws(FormatError) -> [Bytes] {
    let batch = try KnownProtobuf(bytes)
    return batch.all(2) + batch.all(4)
  }

  private mutating func read(document bytes: Bytes) throws(FormatError) {
    let document = try KnownProtobuf(bytes)
    path = Self.path(in: document[1].bytes).parts(separatedBy: "/")
    fields += try Self.members(document.all(2), depth: 0)
    if let time = document.all(4).last { updated = try Self.date(time) }
  }

  /// Reads a field transform, which increments a number or changes the items of an array.
  private mutating func read(transform bytes: Bytes) throws(FormatError) {
    let transform = try KnownProtobuf(bytes)
    let name = transform[1].bytes
    for field in transform.fields where (3...7).contains(field.number) {
      let value =
        try field.number < 6 ? Self.value(field.bytes, depth: 0) : Self.list(field.bytes, depth: 0)
      fields.append(Value.Member(name, value))
    }
  }

  /// Removes a prefix such as `projects/demo/databases/(default)/documents/` from a document's name.
  private static func path(in name: Bytes) -> Bytes {
    let start = name.find("/databases/").flatMap { name.find("/documents/", from: $0 + 11) }
    return name.slice(from: start.map { $0 + 11 } ?? 0)
  }

  private static func members(_ entries: [Bytes], depth: Int) throws(FormatError) -> [Value.Member] {
    try entries.map { bytes throws(FormatError) in
      let entry = try KnownProtobuf(bytes)
      return Value.Member(entry[1].bytes, try value(entry[2].bytes, depth: depth + 1))
    }
  }

  private static func list(_ bytes: Bytes, depth: Int) throws(FormatError) -> Value {
    .list(
      try KnownProtobuf(bytes).all(1).map { item throws(FormatError) in try value(item, depth: depth + 1) })
  }

  private static func value(_ bytes: Bytes, depth: Int) throws(FormatError) -> Value {
    // Firestore allows only 20 levels, so no real document reaches this limit.
    guard depth < 64 else { throw .limit("nesting depth") }
    guard let field = try KnownProtobuf(bytes).fields.last else { return .null }
    switch field.number {
    case 1: return .bool(field.bits != 0)
    case 2: return .integer(Int64(bitPattern: field.bits))
    case 3: return .real(Double(bitPattern: field.bits))
    case 5: return .text(path(in: field.bytes))
    case 6: return .map(try members(KnownProtobuf(field.bytes).all(1), depth: depth))
    case 8:
      let point = try KnownProtobuf(field.bytes)
      return .map([
        Value.Member("latitude", .real(Double(bitPattern: point[1].bits))),
        Value.Member("longitude", .real(Double(bitPattern: point[2].bits))),
      ])
    case 9: return try list(field.bytes, depth: depth)
    case 10: return try date(field.bytes)
    case 11: return .null
    case 17: return .text(field.bytes)
    default: return .data(field.bytes)
    }
  }

  private static func date(_ bytes: Bytes) throws(FormatError) -> Value {
    let time = try KnownProtobuf(bytes)
    let seconds = Double(Int64(bitPattern: time[1].bits)) - Double(Timestamp.startOf2001)
    return .date(seconds + Double(time[2].bits) / 1e9)
  }
}

/// The top-level fields of bytes that are known to be protobuf. Unlike ``Protobuf``, this accepts a message
/// that has only numeric fields.
private struct KnownProtobuf {
  typealias Field = (number: UInt64, bits: UInt64, bytes: Bytes)

  private(set) var fields: [Field] = []

  init(_ bytes: Bytes) throws(FormatError) {
    let part: StaticString = "Firestore document"
    var reader = ByteReader(bytes)
    while !reader.isAtEnd {
      guard fields.count < Limits.values else { throw .limit("values in one document") }
      let tag = try reader.varint(for: part)
      switch tag & 7 {
      case 0: fields.append((tag >> 3, try reader.varint(for: part), Bytes()))
      case 1: fields.append((tag >> 3, try reader.littleEndian(UInt64.self, for: part), Bytes()))
      case 2: fields.append((tag >> 3, 0, try reader.varintPrefixed(for: part)))
      default: throw .invalid(part, offset: reader.offset)
      }
    }
  }

  /// Returns the last field with the given number. An absent field is zero or empty, as protobuf defines.
  subscript(number: UInt64) -> Field { fields.last { $0.number == number } ?? (number, 0, Bytes()) }

  func all(_ number: UInt64) -> [Bytes] { fields.filter { $0.number == number }.map(\.bytes) }
}
