import ResidueModel

/// Gathers the terms of an FTS3, FTS4 or FTS5 index. Each is stored as what it adds to the one before.
/// Format: the comments at the top of SQLite's `fts3.c` and `fts5_index.c`
package final class FullTextIndex {
  /// No word is longer, and each term could otherwise repeat all of the one before.
  private static let longestTerm: Int = 128

  package let name: String
  /// Whether the index is all that the app keeps of the text.
  package let isContentless: Bool
  /// Whether its terms are stems or trigrams, among which a word cannot be told.
  package let altersWords: Bool
  private var list: [UInt8] = []
  private var term: [UInt8] = []

  init(name: String, sql: Bytes) {
    self.name = name
    let compact = Bytes(sql.lazy.filter { !$0.isSpace }.map(\.lowered))
    isContentless = compact.find("content=''") != nil || compact.find("content=\"\"") != nil
    let tokenizer = compact.slice(from: compact.find("tokenize=") ?? compact.count).slice(upTo: 20)
    altersWords = tokenizer.find("porter") != nil || tokenizer.find("trigram") != nil
  }

  /// The names of the tables that hold its pages.
  var tableNames: [String] { ["_data", "_segments", "_segdir"].map { name + $0 } }

  /// One on each line.
  package var terms: Bytes { Bytes(list) }

  /// Takes a row of one of its tables, live or deleted. A damaged page gives the terms before the damage.
  package func add(_ row: SQLiteRow) throws(FormatError) {
    guard let page = (row["block"] ?? row["root"])?.bytes else { return }
    guard list.count < Limits.expandedBytes else { throw .limit("terms of a full-text index") }
    term = []
    if row.table?.name != tableNames[0] {
      try? add(nodeOfVersion3: page)
    } else if row.id.map({ $0 >> 37 > 0 && $0 >> 31 & 0x3F == 0 }) ?? true {
      // An id holds a segment, a flag for lists of documents, a height and a page.
      try? add(leafOfVersion5: page)
    }
  }

  private func add(nodeOfVersion3 page: Bytes) throws(FormatError) {
    var reader = ByteReader(page)
    guard try reader.varint(for: "height") == 0 else { return }
    while !reader.isAtEnd {
      let shared = reader.offset == 1 ? 0 : Int(clamping: try reader.varint(for: "term"))
      add(try reader.varintPrefixed(for: "term"), sharing: shared)
      _ = try reader.varintPrefixed(for: "documents")
    }
  }

  /// A footer lists where the terms start. The first byte of each says which of the table's indexes it is in.
  private func add(leafOfVersion5 page: Bytes) throws(FormatError) {
    var (footer, start) = (Int(try page.bigEndian(UInt16.self, at: 2, for: "leaf")), 0)
    while let step = page.sqliteVarint(at: &footer), (1..<page.count).contains(step) {
      var offset = start + step
      guard let shared = start == 0 ? 0 : page.sqliteVarint(at: &offset),
        let size = page.sqliteVarint(at: &offset)
      else { return }
      add(try page.slice(at: offset, count: size, for: "term"), sharing: shared, skipping: 1)
      start += step
    }
  }

  private func add(_ suffix: Bytes, sharing shared: Int, skipping lead: Int = 0) {
    term = Array(term.prefix(max(shared, 0))) + suffix.prefix(Self.longestTerm)
    term.removeLast(max(term.count - Self.longestTerm, 0))
    list += term.dropFirst(lead) + [UInt8(ascii: "\n")]
  }
}
