import ResidueKit

/// An example carver for a made-up format: `NOTE`, then pairs of a title and a body, each after a length
/// byte. Bodies are stored backwards, so a scan without this carver finds nothing in them.
public struct NotesCarver: Carver {
  public let descriptor: CarverDescriptor = CarverDescriptor(
    id: "notes", summary: "The example app's notes", claims: [.magic("NOTE")])

  public init() {}

  public func carve(_ file: Artifact, into sink: RecordSink) throws {
    var reader = ByteReader(try file.bytes())
    try reader.expect("NOTE", for: "signature")
    while !reader.isAtEnd {
      let title = try reader.take(reader.byte(for: "title length"), for: "title").string
      let body = try reader.take(reader.byte(for: "body length"), for: "body")
      try sink.emit(Record(identity: [title], fields: [Field("body", bytes: Bytes(body.reversed()))]))
    }
  }
}
