import ResidueModel

/// A compact binary encoder for the messages between the main process and its workers.
///
/// Both ends are the same program, so properties are written in declaration order and without names. A flag
/// byte precedes each optional (is it present?) and each list item (does the list go on?). JSON would take a
/// third of the time of a scan with many findings.
final class Packer: Encoder {
  let codingPath: [any CodingKey] = []
  let userInfo: [CodingUserInfoKey: Any] = [:]
  /// The numeric types other than `Int`, which are written as their bytes in memory. `Int128` is left out
  /// because macOS 13 lacks it.
  private static let otherNumbers: [Any.Type] = [
    Double.self, Float.self, Int8.self, Int16.self, Int32.self, Int64.self, UInt.self, UInt8.self,
    UInt16.self, UInt32.self, UInt64.self,
  ]

  private var output: [UInt8] = []
  private var isInList: Bool = false

  static func bytes(of value: some Encodable) throws -> Bytes {
    let packer = Packer()
    try packer.put(value)
    return Bytes(packer.output)
  }

  /// Returns whether `type` is in ``otherNumbers``. `_isPOD` rules out most types at compile time, before the
  /// slow comparison of types.
  static func isOtherNumber<Item>(_ type: Item.Type) -> Bool {
    _isPOD(type) && otherNumbers.contains { $0 == type }
  }

  func container<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> { .init(Members(packer: self)) }
  func singleValueContainer() -> any SingleValueEncodingContainer { Items(packer: self) }

  func unkeyedContainer() -> any UnkeyedEncodingContainer {
    isInList = true
    return Items(packer: self)
  }

  private func put<Item: Encodable>(_ value: Item) throws {
    if Item.self == Int.self { return put(number: unsafeBitCast(value, to: Int.self)) }
    if Item.self == Bool.self { return put(flag: unsafeBitCast(value, to: Bool.self)) }
    if Item.self == Bytes.self { return put(bytes: unsafeBitCast(value, to: Bytes.self)) }
    if Item.self == String.self { return Bytes.borrowing(unsafeBitCast(value, to: String.self), put(bytes:)) }
    if Item.self == [LocationStep].self { return put(steps: unsafeBitCast(value, to: [LocationStep].self)) }
    if Self.isOtherNumber(Item.self) {
      return withUnsafeBytes(of: value) { output += $0 }
    }
    let wasInList = isInList
    isInList = false
    try value.encode(to: self)
    if isInList { put(flag: false) }
    isInList = wasInList
  }

  private func put(optional value: (some Encodable)?) throws {
    put(flag: value != nil)
    if let value { try put(value) }
  }

  /// Writes a location's steps without `Codable`. They make up most of a message, and an encoding container
  /// for each would double the time.
  private func put(steps: [LocationStep]) {
    put(number: steps.count)
    for step in steps {
      output.append(UInt8(LocationStep.Kind.allCases.firstIndex(of: step.kind) ?? 0))
      Bytes.borrowing(step.text, put(bytes:))
    }
  }

  private func put(flag: Bool) { output.append(flag ? 1 : 0) }
  private func put(number: Int) { withUnsafeBytes(of: number.littleEndian) { output += $0 } }

  private func put(bytes: Bytes) {
    put(number: bytes.count)
    bytes.withBuffer { output += $0 }
  }

  private struct Members<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let packer: Packer
    var codingPath: [any CodingKey] { [] }

    func encode(_ value: some Encodable, forKey key: Key) throws { try packer.put(value) }
    func encodeIfPresent(_ value: (some Encodable)?, forKey key: Key) throws {
      try packer.put(optional: value)
    }

    // Each scalar needs its own overload, since the standard library's default would write no flag for nil.
    func encodeIfPresent(_ value: Int?, forKey key: Key) throws { try packer.put(optional: value) }
    func encodeIfPresent(_ value: Bool?, forKey key: Key) throws { try packer.put(optional: value) }
    func encodeIfPresent(_ value: String?, forKey key: Key) throws { try packer.put(optional: value) }
    func encodeIfPresent(_ value: Double?, forKey key: Key) throws { try packer.put(optional: value) }
    func encodeIfPresent(_ value: Float?, forKey key: Key) throws { try packer.put(optional: value) }
    func encodeIfPresent(_ value: Int8?, forKey key: Key) throws { try packer.put(optional: value) }
    func encodeIfPresent(_ value: Int16?, forKey key: Key) throws { try packer.put(optional: value) }
    func encodeIfPresent(_ value: Int32?, forKey key: Key) throws { try packer.put(optional: value) }
    func encodeIfPresent(_ value: Int64?, forKey key: Key) throws { try packer.put(optional: value) }
    func encodeIfPresent(_ value: UInt?, forKey key: Key) throws { try packer.put(optional: value) }
    func encodeIfPresent(_ value: UInt8?, forKey key: Key) throws { try packer.put(optional: value) }
    func encodeIfPresent(_ value: UInt16?, forKey key: Key) throws { try packer.put(optional: value) }
    func encodeIfPresent(_ value: UInt32?, forKey key: Key) throws { try packer.put(optional: value) }
    func encodeIfPresent(_ value: UInt64?, forKey key: Key) throws { try packer.put(optional: value) }

    /// Writes the name of an enum's case. Synthesized code calls this method only for enums.
    func nestedContainer<Inner>(keyedBy type: Inner.Type, forKey key: Key) -> KeyedEncodingContainer<Inner> {
      packer.put(bytes: Bytes(utf8: key.stringValue))
      return packer.container(keyedBy: type)
    }

    // The compiler's synthesized `Encodable` code never calls the methods below.
    func encodeNil(forKey key: Key) { preconditionFailure() }
    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer { preconditionFailure() }
    func superEncoder() -> any Encoder { preconditionFailure() }
    func superEncoder(forKey key: Key) -> any Encoder { preconditionFailure() }
  }

  private struct Items: UnkeyedEncodingContainer, SingleValueEncodingContainer {
    let packer: Packer
    var codingPath: [any CodingKey] { [] }

    func encode(_ value: some Encodable) throws { try packer.put(optional: value) }
    func encodeNil() { packer.put(flag: false) }

    // The compiler's synthesized `Encodable` code never uses the members below.
    var count: Int { preconditionFailure() }
    func nestedContainer<Inner>(keyedBy type: Inner.Type) -> KeyedEncodingContainer<Inner> {
      preconditionFailure()
    }
    func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { preconditionFailure() }
    func superEncoder() -> any Encoder { preconditionFailure() }
  }
}
