import ResidueFormats
import ResidueModel

/// Reads a box of Flutter's Hive store (`.hive`), or the copy that an interrupted compaction leaves
/// (`.hivec`).
struct HiveCarver: Carver {
  let descriptor: CarverDescriptor = .keyValue(claims: [.path("*.hive"), .path("*.hivec")])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    sink.detail = "Hive"
    try sink.emitLog(HiveBox.read(file.bytes()), format: "hive")
  }
}
