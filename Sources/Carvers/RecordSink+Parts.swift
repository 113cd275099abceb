import ResidueModel

extension RecordSink {
  /// Emits content that belongs to the file as a whole and is not one of its records.
  func emit(uncounted field: Field, firstLine: Int? = nil) throws {
    var record = Record(fields: [field], trail: [], isCounted: false)
    record.firstLine = firstLine
    try emit(record)
  }
}
