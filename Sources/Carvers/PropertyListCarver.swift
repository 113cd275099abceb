import ResidueFormats
import ResidueModel

/// Reads any property list that no other carver claims.
struct PropertyListCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .propertyList, summary: "Any binary or XML property list, and keyed archives",
    claims: [
      .content { head, _ in PropertyList.isPropertyList(head) }, Claim.zeros.at("*.plist"),
      Claim.content { head, _ in PropertyList.isCutOffStart(head) }.at("*.plist"),
    ])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    try sink.emit(document: file.bytes())
  }
}

extension RecordSink {
  /// Emits a property list as one record, keeping what comes before any damage.
  @discardableResult
  func emit(document bytes: Bytes) throws -> Value {
    let (value, damage) = PropertyList.salvage(bytes)
    if let damage { record(damage: damage) }
    guard value != .null || damage == nil else { return value }
    try emit(Record(fields: [Field("", value)], trail: ["plist"]))
    return value
  }
}
