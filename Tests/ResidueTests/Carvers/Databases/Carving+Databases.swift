import ParserHarness
import ResidueModel

extension Carving {
  init(_ path: String, writtenBy writer: SQLiteWriter, beside others: [String: Bytes] = [:]) {
    self.init(path, among: writer.files(at: path).merging(others) { $1 })
  }

  /// The values under one name in the records of one state.
  func columnValues(_ name: String, _ state: DataState) -> [Value] {
    records.filter { $0.state == state }.flatMap(\.fields).filter { $0.name == name && !$0.isFragment }.map(
      \.value)
  }

  var fragments: [Bytes] { records.flatMap(\.fields).filter(\.isFragment).compactMap(\.value.bytes) }
}

extension Field {
  var isFragment: Bool { if case .unparsed = role { true } else { false } }
}

extension Bytes {
  var sqlLiteral: String { "x'\(hex)'" }
}
