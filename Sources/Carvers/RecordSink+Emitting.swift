import ResidueFormats
import ResidueModel

extension RecordSink {
  /// Emits a field that is searched but does not add to the file's count of records, such as a block of log
  /// lines.
  func emit(uncounted field: Field, firstLine: Int? = nil) throws {
    var record = Record(fields: [field], encodings: [], isCounted: false)
    record.firstLine = firstLine
    try emit(record)
  }

  /// Emits a property list as one record, and returns its value. If the list is damaged, the damage is
  /// recorded and the readable part is still emitted.
  @discardableResult
  func emit(document bytes: Bytes) throws -> Value {
    let (value, damage) = PropertyList.salvage(bytes)
    if let damage { record(damage: damage) }
    guard value != .null || damage == nil else { return value }
    try emit(Record(fields: [Field("", value)], encodings: ["plist"]))
    return value
  }
}
