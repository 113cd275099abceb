import ResidueFormats
import ResidueModel

/// Reads any property list that no other carver claims.
struct PropertyListCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .propertyList, summary: "Binary and XML property lists, including NSKeyedArchiver archives",
    claims: [
      .content { head, _ in PropertyList.isPropertyList(head) }, Claim.zeros.at("*.plist"),
      Claim.content { head, _ in PropertyList.isCutOffStart(head) }.at("*.plist"),
    ])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    try sink.emit(document: file.bytes())
  }
}
