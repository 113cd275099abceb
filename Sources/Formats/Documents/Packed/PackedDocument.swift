import ResidueModel

/// Reads MessagePack and CBOR, which have no signature: JSON's values, each behind a byte for its type and size.
package struct PackedDocument {
  /// What one type byte and its operands stand for.
  enum Item {
    case value(Value)
    /// Nil counts run until ``end``.
    case list(count: UInt64?)
    case map(count: UInt64?)
    /// Text or data that comes in pieces until ``end``.
    case pieces(isText: Bool)
    /// Says something about the next item, and changes nothing that is searched.
    case tag
    case end
  }

  package enum Dialect: String {
    case messagePack = "msgpack"
    case cbor
  }

  package private(set) var value: Value = .null
  /// Set when a limit ended the reading.
  package private(set) var damage: FormatError?

  private let dialect: Dialect
  private var reader: ByteReader
  private var values: Int = 0
  private var isBroken: Bool = false
  private var names: Int = 0
  private var words: Int = 0

  /// Nil unless the bytes are lists or maps with text in them. Damaged ones must have shown a name first.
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
    guard isBroken ? names > 0 : words > 0 else { return nil }
    value = documents.count == 1 ? documents[0] : .list(documents)
  }

  /// Nil at an end marker and at damage.
  private mutating func next(depth: Int) -> Value? {
    values += 1
    if values > Limits.values { damage = .limit("values in one document") }
    if depth >= Limits.nesting { damage = .limit("nesting depth") }
    guard damage == nil, let item = try? dialect == .cbor ? reader.cborItem() : reader.messagePackItem()
    else {
      isBroken = true
      return nil
    }
    switch item {
    case .value(.text(let text)): return checked(text)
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

  /// Old writers of MessagePack store data as text, so what is no text is data once a name has been seen.
  private mutating func checked(_ text: Bytes) -> Value? {
    if text.allSatisfy({ $0 >= 0x20 || $0.isSpace }), !TextEncoding.isLatin1(text) {
      if text.count >= 2 { words += 1 }
      return .text(text)
    }
    isBroken = names == 0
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
        names += 1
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
