import ResidueFormats
import ResidueModel

/// Resolves Core Data's binary attributes that have "Allows External Storage" set.
///
/// The first byte of the column says where the data is. After 0x01 comes the data itself. After 0x02 comes
/// the UUID that names its file: for `Model.sqlite`, `.Model_SUPPORT/_EXTERNAL_DATA/<UUID>`.
struct CoreDataStore {
  private static let inlineMarker: UInt8 = 1
  private static let externalMarker: UInt8 = 2

  private let neighbours: any NearbyFiles
  private let externalFolder: String

  /// Returns nil if the database has neither Core Data's `Z_PRIMARYKEY` table nor a `Z_PK` column.
  init?(_ file: Artifact, database: SQLiteDatabase) {
    guard
      database.table(named: "Z_PRIMARYKEY") != nil
        || database.tables.contains(where: { $0.column(named: "Z_PK") != nil })
    else { return nil }
    neighbours = file.neighbours
    let stem = file.name[..<(file.name.lastIndex(of: ".") ?? file.name.endIndex)]
    externalFolder = ".\(stem)_SUPPORT/_EXTERNAL_DATA/"
  }

  /// Replaces each blob in `record` that starts with a marker byte by the inline or external data.
  func resolveBinaryData(in record: inout Record, sink: RecordSink) throws {
    for index in record.fields.indices {
      guard case .data(let stored) = record.fields[index].value, stored.count > 1 else { continue }
      let field = record.fields[index]
      let content = stored.slice(from: 1)
      if stored[0] == Self.inlineMarker {
        record.fields[index] = Field(field.name, .data(content), role: field.role)
        // Only the app's data model says which attributes have a marker, and an encryption key or a hash can
        // start with 0x01 by chance. A blob that is as long as one of those is therefore also searched whole.
        if stored.count <= 64, stored.count % 4 == 0 { record.fields.append(field) }
      } else if stored[0] == Self.externalMarker, Self.isFileName(content) {
        try sink.recordingDamage {
          guard let source = try neighbours.open(externalFolder + content.untilNul.string) else { return }
          record.fields[index] = Field(
            field.name, .stream(Value.Stream(source)), role: field.role, encodings: ["external data"])
        }
      }
    }
  }

  /// Returns whether `content` looks like a UUID. Accepting nothing else keeps a crafted name such as `../x`
  /// from leading out of the external data folder.
  private static func isFileName(_ content: Bytes) -> Bool {
    content.count <= 37 && content.untilNul.count == 36
      && content.untilNul.allSatisfy { $0.isHexDigit || $0.is("-") }
  }
}
