import ResidueFormats
import ResidueModel

/// A protobuf message, decoded without its schema. Each field that is worth searching becomes a layer.
struct ProtobufMessage: Wrapping {
  let recognitions: [Recognition] = [.guess]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard let fields = Protobuf.fields(of: input.bytes) else { return nil }
    let key = Self.key(ofMapEntry: fields)
    for (index, field) in fields.enumerated() where Self.isWorthSearching(field.value) {
      var traits: Layer.Traits = fields.count == 1 ? .guess : [.guess, .nameless]
      if let bytes = field.value.bytes, Self.isPrintableMessage(bytes, isOnlyField: fields.count == 1) {
        traits.insert(.binary)
      }
      var layer = Layer(.protobuf, .value(field.value), traits, cost: field.value.bytes?.count ?? 0)
      layer.field = (field.number, index == 1 ? key : nil)
      visit(layer)
    }
    return .inPart
  }

  /// Returns whether `bytes` looks like text but is a nested message of strings, whose tags and lengths
  /// happen to be printable.
  ///
  /// One real text in a thousand parses as a message by chance. If `bytes` is the only field of its own
  /// message, it is usually real text, so it is taken as text if it starts with a letter or digit.
  private static func isPrintableMessage(_ bytes: Bytes, isOnlyField: Bool) -> Bool {
    bytes.count > 2 && bytes[0] & 7 == 2 && !(isOnlyField && bytes[0].isAlphanumeric)
      && Protobuf.fields(of: bytes)?.allSatisfy { $0.value.bytes != nil } == true
      && !TextTraits(of: bytes).contains(.control)
  }

  /// Returns the key if `fields` is a protobuf map entry, which has its key in field 1 and its value in field
  /// 2.
  private static func key(ofMapEntry fields: [(number: Int, value: Value)]) -> Bytes? {
    guard fields.count == 2, fields[0].number == 1, let key = fields[0].value.asName else { return nil }
    return TextTraits(of: key).isPlainASCII ? key : nil
  }

  /// Returns false for numbers under 100,000 and strings under four bytes, which would match short canaries
  /// by chance.
  private static func isWorthSearching(_ value: Value) -> Bool {
    value.int.map { $0 >= 100_000 } ?? (value.bytes?.count ?? 0 >= 4)
  }
}

/// A sequence of protobuf messages, each preceded by its length.
struct ProtobufStream: Wrapping {
  let recognitions: [Recognition] = [.guess]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    let messages = Protobuf.delimitedMessages(in: input.bytes)
    for message in messages { _ = ProtobufMessage().open(WrappingInput(bytes: message), visit: visit) }
    return messages.isEmpty ? nil : .inPart
  }
}

/// gRPC's framing, which puts a flag byte and a four-byte length before each message.
struct GRPCFrames: Wrapping {
  private static let format: LayerFormat = .init("grpc")

  let recognitions: [Recognition] = [.guess]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    var reader = ByteReader(input.bytes)
    var messages: [Bytes] = []
    while !reader.isAtEnd {
      // Only two flag bits are valid: the low bit means "compressed", and gRPC-Web's high bit means
      // "trailers".
      guard let flag = try? reader.byte(for: "flag"), flag & 0x7E == 0,
        let message = try? reader.take(reader.bigEndian(UInt32.self, for: "length"), for: "message"),
        !message.isEmpty
      else { return nil }
      messages.append(message)
    }
    for message in messages { visit(Layer(Self.format, .value(.data(message)), .guess, cost: message.count)) }
    return .inPart
  }
}
