import ResidueModel

extension RecordSink {
  /// Emits content that belongs to the file as a whole and is not one of its records.
  func emit(uncounted field: Field, label: [String] = []) throws {
    try emit(Record(identity: [], label: label, fields: [field], trail: [], isCounted: false))
  }
}
