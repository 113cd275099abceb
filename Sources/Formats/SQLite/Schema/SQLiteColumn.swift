import ResidueModel

/// One column definition of a `CREATE TABLE` statement.
struct SQLiteColumn {
  private static let constraints: Set<String> = [
    "CONSTRAINT", "PRIMARY", "NOT", "NULL", "UNIQUE", "CHECK", "DEFAULT", "COLLATE", "REFERENCES",
    "GENERATED", "AS",
  ]

  enum Affinity { case numeric, real, text, none }

  let name: String
  let affinity: Affinity
  let isPrimaryKey: Bool
  /// Whether the column has a `COLLATE` clause. Text in such a column may be binary, as IndexedDB's keys are.
  let hasCollation: Bool
  /// Whether the column would be an alias for the row id if it were the table's only primary key.
  let canAliasRowID: Bool
  /// Whether records hold the column's value. False for a virtual generated column.
  let isStored: Bool
  /// The value of this column in rows that were written before the column was added.
  let defaultValue: Value

  /// Parses the tokens of one column definition, which must not be empty.
  init(_ definition: ArraySlice<SQLToken>) {
    name = definition[definition.startIndex].text
    let tokens = definition.dropFirst().filter { $0.depth == 1 }
    let words = tokens.map(\.keyword)
    let type = tokens.prefix { !Self.constraints.contains($0.keyword) }.map {
      $0.isQuoted ? $0.text.uppercased() : $0.keyword
    }.joined()
    affinity = Self.affinity(ofType: Bytes(utf8: type))
    isPrimaryKey = words.contains("PRIMARY")
    hasCollation = words.contains("COLLATE")
    canAliasRowID = type == "INTEGER" && !words.contains("DESC")
    isStored = !words.contains("AS") || words.contains("STORED")
    defaultValue = words.firstIndex(of: "DEFAULT").map { Self.literal(tokens[($0 + 1)...]) } ?? .null
  }

  private static func affinity(ofType type: Bytes) -> Affinity {
    func has(_ parts: Bytes...) -> Bool { parts.contains { type.find($0) != nil } }
    if has("INT") { return .numeric }
    if has("CHAR", "CLOB", "TEXT") { return .text }
    if has("BLOB") || type.isEmpty { return .none }
    return has("REAL", "FLOA", "DOUB") ? .real : .numeric
  }

  private static func literal(_ tokens: ArraySlice<SQLToken>) -> Value {
    guard let first = tokens.first else { return .null }
    if first.isQuoted { return .string(first.text) }
    if let flag = ["FALSE", "TRUE"].firstIndex(of: first.keyword) { return .integer(Int64(flag)) }
    let number = tokens.prefix(first.text == "-" ? 2 : 1).map(\.text).joined()
    return Int64(number).map(Value.integer) ?? Double(number).map(Value.real) ?? .null
  }
}
