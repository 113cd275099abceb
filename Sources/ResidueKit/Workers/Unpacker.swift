import ResidueModel

/// Decodes what a ``Packer`` wrote.
final class Unpacker: Decoder {
  let codingPath: [any CodingKey] = []
  let userInfo: [CodingUserInfoKey: Any] = [:]
  private var reader: ByteReader
  private var isInList: Bool = false

  private init(_ bytes: Bytes) { reader = ByteReader(bytes) }

  static func value<Item: Decodable>(_ type: Item.Type, in bytes: Bytes) throws -> Item {
    try Unpacker(bytes).take()
  }

  func container<Key>(keyedBy type: Key.Type) -> KeyedDecodingContainer<Key> {
    .init(Members(unpacker: self))
  }
  func singleValueContainer() -> any SingleValueDecodingContainer { Items(unpacker: self) }

  func unkeyedContainer() -> any UnkeyedDecodingContainer {
    isInList = true
    return Items(unpacker: self)
  }

  private func take<Item: Decodable>() throws -> Item {
    if Item.self == Int.self { return unsafeBitCast(try number(), to: Item.self) }
    if Item.self == Bool.self { return unsafeBitCast(try flag(), to: Item.self) }
    if Item.self == Bytes.self { return unsafeBitCast(try bytes().detached, to: Item.self) }
    if Item.self == String.self { return unsafeBitCast(try bytes().string, to: Item.self) }
    if Item.self == [LocationStep].self { return unsafeBitCast(try steps(), to: Item.self) }
    if Packer.isOtherNumber(Item.self) {
      let stored = try reader.take(MemoryLayout<Item>.size, for: "number")
      return stored.withBuffer { UnsafeRawBufferPointer($0).loadUnaligned(as: Item.self) }
    }
    let wasInList = isInList
    isInList = false
    let value = try Item(from: self)
    if isInList { _ = try flag() }
    isInList = wasInList
    return value
  }

  private func steps() throws -> [LocationStep] {
    try (0..<max(number(), 0)).reduce(into: []) { steps, _ in
      guard let kind = LocationStep.Kind.allCases.dropFirst(Int(try reader.byte(for: "step"))).first else {
        throw Self.unsupported
      }
      steps.append(LocationStep(kind, try bytes().string))
    }
  }

  private func takeOptional<Item: Decodable>() throws -> Item? { try flag() ? take() as Item : nil }
  private func flag() throws -> Bool { try reader.byte(for: "flag") != 0 }
  private func number() throws -> Int { try reader.littleEndian(Int.self, for: "number") }
  private func bytes() throws -> Bytes { try reader.take(number(), for: "bytes") }

  private static var unsupported: FormatError { .because("a kind of member that is never packed") }

  private struct Members<Key: CodingKey>: KeyedDecodingContainerProtocol {
    let unpacker: Unpacker
    var codingPath: [any CodingKey] { [] }
    /// Reads the name of an enum's case. Synthesized code asks for `allKeys` once, and only for enums.
    var allKeys: [Key] { (try? unpacker.bytes().string).flatMap(Key.init(stringValue:)).map { [$0] } ?? [] }

    func decode<Item: Decodable>(_ type: Item.Type, forKey key: Key) throws -> Item { try unpacker.take() }
    func decodeIfPresent<Item: Decodable>(_ type: Item.Type, forKey key: Key) throws -> Item? {
      try unpacker.takeOptional()
    }
    func decodeIfPresent(_: Int.Type, forKey _: Key) throws -> Int? { try unpacker.takeOptional() }
    func decodeIfPresent(_: Bool.Type, forKey _: Key) throws -> Bool? { try unpacker.takeOptional() }
    func decodeIfPresent(_: String.Type, forKey _: Key) throws -> String? { try unpacker.takeOptional() }
    func decodeIfPresent(_: Double.Type, forKey _: Key) throws -> Double? { try unpacker.takeOptional() }
    func decodeIfPresent(_: Float.Type, forKey _: Key) throws -> Float? { try unpacker.takeOptional() }
    func decodeIfPresent(_: Int8.Type, forKey _: Key) throws -> Int8? { try unpacker.takeOptional() }
    func decodeIfPresent(_: Int16.Type, forKey _: Key) throws -> Int16? { try unpacker.takeOptional() }
    func decodeIfPresent(_: Int32.Type, forKey _: Key) throws -> Int32? { try unpacker.takeOptional() }
    func decodeIfPresent(_: Int64.Type, forKey _: Key) throws -> Int64? { try unpacker.takeOptional() }
    func decodeIfPresent(_: UInt.Type, forKey _: Key) throws -> UInt? { try unpacker.takeOptional() }
    func decodeIfPresent(_: UInt8.Type, forKey _: Key) throws -> UInt8? { try unpacker.takeOptional() }
    func decodeIfPresent(_: UInt16.Type, forKey _: Key) throws -> UInt16? { try unpacker.takeOptional() }
    func decodeIfPresent(_: UInt32.Type, forKey _: Key) throws -> UInt32? { try unpacker.takeOptional() }
    func decodeIfPresent(_: UInt64.Type, forKey _: Key) throws -> UInt64? { try unpacker.takeOptional() }
    func contains(_ key: Key) -> Bool { true }

    func nestedContainer<Inner>(keyedBy type: Inner.Type, forKey key: Key) -> KeyedDecodingContainer<Inner> {
      unpacker.container(keyedBy: type)
    }

    func decodeNil(forKey key: Key) throws -> Bool { throw unsupported }
    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer { throw unsupported }
    func superDecoder() throws -> any Decoder { throw unsupported }
    func superDecoder(forKey key: Key) throws -> any Decoder { throw unsupported }
  }

  private struct Items: UnkeyedDecodingContainer, SingleValueDecodingContainer {
    let unpacker: Unpacker
    var codingPath: [any CodingKey] { [] }
    var count: Int? { nil }
    var currentIndex: Int { 0 }
    var isAtEnd: Bool { unpacker.reader.rest.first != 1 }

    func decode<Item: Decodable>(_ type: Item.Type) throws -> Item {
      _ = try unpacker.flag()
      return try unpacker.take()
    }

    func decodeNil() -> Bool { isAtEnd && (try? unpacker.flag()) != nil }
    func nestedContainer<Inner>(keyedBy type: Inner.Type) throws -> KeyedDecodingContainer<Inner> {
      throw unsupported
    }
    func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer { throw unsupported }
    func superDecoder() throws -> any Decoder { throw unsupported }
  }
}
