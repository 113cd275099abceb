import ResidueFormats
import ResidueModel

struct ProtobufMessage: Wrapping {
  let recognitions: [Recognition] = [.guess]

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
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

  /// A message of texts has no control character where its tags and lengths happen to be printable. One text in
  /// a thousand parses so by chance, so the only field of a message, which is usually text, must not start as a word does.
  private static func isPrintableMessage(_ bytes: Bytes, isOnlyField: Bool) -> Bool {
    bytes.count > 2 && bytes[0] & 7 == 2 && !(isOnlyField && bytes[0].isAlphanumeric)
      && Protobuf.fields(of: bytes)?.allSatisfy { $0.value.bytes != nil } == true
      && !TextTraits(of: bytes).contains(.control)
  }

  /// A map's entry is a message with the key in field 1 and the value in field 2.
  private static func key(ofMapEntry fields: [(number: Int, value: Value)]) -> Bytes? {
    guard fields.count == 2, fields[0].number == 1, let key = fields[0].value.asName else { return nil }
    return TextTraits(of: key).isPlainASCII ? key : nil
  }

  /// Small numbers and scraps are as likely to be noise as a short canary.
  private static func isWorthSearching(_ value: Value) -> Bool {
    value.int.map { $0 >= 100_000 } ?? (value.bytes?.count ?? 0 >= 4)
  }
}

/// Messages with their length before each.
struct ProtobufStream: Wrapping {
  let recognitions: [Recognition] = [.guess]

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    let messages = Protobuf.delimitedMessages(in: input.bytes)
    for message in messages { _ = ProtobufMessage().open(Wrapped(bytes: message), visit: visit) }
    return messages.isEmpty ? nil : .inPart
  }
}

/// gRPC puts a flag and a length before each message.
struct GRPCFrames: Wrapping {
  private static let format: Format = .init("grpc")

  let recognitions: [Recognition] = [.guess]

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    var reader = ByteReader(input.bytes)
    var messages: [Bytes] = []
    while !reader.isAtEnd {
      // The low bit says "compressed", and gRPC-Web's high bit "trailers".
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
