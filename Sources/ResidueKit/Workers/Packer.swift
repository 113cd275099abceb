import ResidueModel

/// Encodes what crosses between a worker and its parent. Both are the same program, so members go in the order of
/// their declaration and have no names. JSON took a third of the time of a scan with many findings.
///
/// A mark says whether an optional is there, and whether a list goes on.
final class Packer: Encoder {
  let codingPath: [any CodingKey] = []
  let userInfo: [CodingUserInfoKey: Any] = [:]
  /// The numbers other than `Int`, which go as the bytes that they have in memory. macOS 13 has no `Int128`.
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

  /// `_isPOD` rules out most types at compile time, before the slow comparison of types.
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
    if Item.self == Bool.self { return put(mark: unsafeBitCast(value, to: Bool.self)) }
    if Item.self == Bytes.self { return put(bytes: unsafeBitCast(value, to: Bytes.self)) }
    if Item.self == String.self { return Bytes.borrowing(unsafeBitCast(value, to: String.self), put(bytes:)) }
    if Item.self == [Step].self { return put(steps: unsafeBitCast(value, to: [Step].self)) }
    if Self.isOtherNumber(Item.self) {
      return withUnsafeBytes(of: value) { output += $0 }
    }
    let wasInList = isInList
    isInList = false
    try value.encode(to: self)
    if isInList { put(mark: false) }
    isInList = wasInList
  }

  private func put(optional value: (some Encodable)?) throws {
    put(mark: value != nil)
    if let value { try put(value) }
  }

  /// Most of what crosses is the steps of places, and a container for each would double the time.
  private func put(steps: [Step]) {
    put(number: steps.count)
    for step in steps {
      output.append(UInt8(Step.Kind.allCases.firstIndex(of: step.kind) ?? 0))
      Bytes.borrowing(step.text, put(bytes:))
    }
  }

  private func put(mark: Bool) { output.append(mark ? 1 : 0) }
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

    // Each scalar needs its own overload, since the standard library's would leave no mark for nil.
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

    /// A case of an enum.
    func nestedContainer<Inner>(keyedBy type: Inner.Type, forKey key: Key) -> KeyedEncodingContainer<Inner> {
      packer.put(bytes: Bytes(utf8: key.stringValue))
      return packer.container(keyedBy: type)
    }

    // Synthesized code calls none of these.
    func encodeNil(forKey key: Key) { preconditionFailure() }
    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer { preconditionFailure() }
    func superEncoder() -> any Encoder { preconditionFailure() }
    func superEncoder(forKey key: Key) -> any Encoder { preconditionFailure() }
  }

  private struct Items: UnkeyedEncodingContainer, SingleValueEncodingContainer {
    let packer: Packer
    var codingPath: [any CodingKey] { [] }

    func encode(_ value: some Encodable) throws { try packer.put(optional: value) }
    func encodeNil() { packer.put(mark: false) }

    // Synthesized code calls none of these.
    var count: Int { preconditionFailure() }
    func nestedContainer<Inner>(keyedBy type: Inner.Type) -> KeyedEncodingContainer<Inner> {
      preconditionFailure()
    }
    func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { preconditionFailure() }
    func superEncoder() -> any Encoder { preconditionFailure() }
  }
}
