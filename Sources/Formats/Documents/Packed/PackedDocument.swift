import ResidueModel

/// Parses MessagePack and CBOR. Both store JSON-like values, each preceded by a byte for its type and size.
///
/// In MessagePack, `81 A2 69 64 A2 6A 6F` is `{"id": "jo"}`. Neither format has a signature, so bytes are
/// accepted only if they contain plausible text.
package struct PackedDocument {
  /// One decoded item: a scalar value, or a marker for the start or end of a container.
  enum Item {
    case value(Value)
    /// The start of a list. A nil count, here and in `map`, means that items follow until ``end``.
    case list(count: UInt64?)
    case map(count: UInt64?)
    /// The start of a text or byte string that is stored in chunks until ``end``.
    case pieces(isText: Bool)
    /// A CBOR tag. It only annotates the next item, so it is ignored.
    case tag
    case end
  }

  package enum Dialect: String {
    case messagePack = "msgpack"
    case cbor
  }

  package private(set) var value: Value = .null
  /// Set when a limit stopped parsing. Malformed bytes do not set it.
  package private(set) var damage: FormatError?

  private let dialect: Dialect
  private var reader: ByteReader
  private var valueCount: Int = 0
  private var isBroken: Bool = false
  private var plausibleKeyCount: Int = 0
  private var textCount: Int = 0

  /// Returns nil unless the bytes are lists or maps that contain text. Damaged bytes are accepted only if a
  /// key that looks like an identifier came before the damage.
  package init?(_ bytes: Bytes, as dialect: Dialect) {
    self.dialect = dialect
    reader = ByteReader(bytes)
    var documents: [Value] = []
    while !isBroken, !reader.isAtEnd {
      guard let document = next(depth: 0), document.members != nil || document.items != nil else {
        isBroken = true
        break
      }
      documents.append(document)
    }
    guard isBroken ? plausibleKeyCount > 0 : textCount > 0 else { return nil }
    value = documents.count == 1 ? documents[0] : .list(documents)
  }

  /// Reads the next value. Returns nil at an end marker or at damage.
  private mutating func next(depth: Int) -> Value? {
    valueCount += 1
    if valueCount > Limits.values { damage = .limit("values in one document") }
    if depth >= Limits.nesting { damage = .limit("nesting depth") }
    guard damage == nil, let item = try? dialect == .cbor ? reader.cborItem() : reader.messagePackItem()
    else {
      isBroken = true
      return nil
    }
    switch item {
    case .value(.text(let text)): return validated(text)
    case .value(let value): return value
    case .list(let count): return .list(items(count, depth: depth))
    case .map(let count): return .map(members(count, depth: depth))
    case .pieces(let isText):
      let joined = Bytes(joining: items(nil, depth: depth).compactMap(\.bytes))
      return isText ? .text(joined) : .data(joined)
    case .tag: return next(depth: depth + 1)
    case .end: return nil
    }
  }

  /// Checks that a string is really text. Old MessagePack writers store binary data as strings, so a binary
  /// string is returned as data if a map key like `user_id` came earlier. Otherwise parsing stops.
  private mutating func validated(_ text: Bytes) -> Value? {
    if text.allSatisfy({ $0 >= 0x20 || $0.isSpace }), !TextEncoding.isLatin1(text) {
      if text.count >= 2 { textCount += 1 }
      return .text(text)
    }
    isBroken = plausibleKeyCount == 0
    return isBroken ? nil : .data(text)
  }

  private mutating func items(_ count: UInt64?, depth: Int) -> [Value] {
    var items: [Value] = []
    while !isBroken, UInt64(items.count) != count, let item = next(depth: depth + 1) { items.append(item) }
    isBroken = isBroken || count.map { UInt64(items.count) < $0 } == true
    return items
  }

  private mutating func members(_ count: UInt64?, depth: Int) -> [Value.Member] {
    var members: [Value.Member] = []
    while !isBroken, UInt64(members.count) != count, let key = next(depth: depth + 1) {
      if case .text(let name) = key, name.count >= 3, name.allSatisfy({ $0.isAlphanumeric || $0.is("_") }) {
        plausibleKeyCount += 1
      }
      guard key.int != nil || key.bytes != nil, let value = next(depth: depth + 1) else { break }
      members.append(Value.Member(key.asKey, value))
    }
    isBroken = isBroken || count.map { UInt64(members.count) < $0 } == true
    return members
  }
}

extension Value {
  init(unsigned number: UInt64) {
    self = Int64(exactly: number).map(Value.integer) ?? .string(String(number))
  }
}
