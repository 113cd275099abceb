import ResidueFormats
import ResidueModel

/// Reads Apple System Log stores, where `NSLog` wrote before iOS 10.
struct SystemLogCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .log, summary: TextLogCarver.summary, claims: [.magic(SystemLogStore.magic)])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    var count = 0
    try SystemLogStore.forEachMessage(in: file.bytes()) { message in
      count += 1
      let number = count
      let sender = message.sender.string
      let origin = ([message.sender] + message.origin).filter { !$0.isEmpty }.map(Value.text)
      let fields = [
        Field("", .text(message.text), role: .message), Field("origin", .list(origin), role: .part),
        Field("attributes", .map(message.attributes), role: .part),
      ]
      try sink.emit(
        Record(
          identity: [sender], location: [.part(sender), LocationStep(.row, "message \(number)")],
          fields: fields,
          encodings: ["asl"]))
    }
  }
}
