import ResidueModel

/// Collects the terms of a SQLite full-text index (FTS3, FTS4 or FTS5).
///
/// Terms are prefix-compressed, so a raw search misses them: after `secret`, `secure` is stored as `ure` and
/// the count of 3 shared letters.
/// Format: the comments at the top of SQLite's `fts3.c` and `fts5_index.c`
package final class FullTextIndex {
  /// The limit on a term's length. Without it, each forged term could repeat and extend the previous one.
  private static let maxTermLength: Int = 128

  package let name: String
  /// Whether the table was created with `content=''`, so that the index is the only copy of the text.
  package let isContentless: Bool
  /// Whether the tokenizer stores stems or trigrams, in which the original words cannot be found.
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

  /// The names of the ordinary ("shadow") tables in which SQLite may store the index's pages.
  var tableNames: [String] { ["_data", "_segments", "_segdir"].map { name + $0 } }

  /// The terms collected so far, one per line.
  package var terms: Bytes { Bytes(list) }

  /// Collects the terms from a live or deleted row of a shadow table. A damaged page yields the terms before
  /// the damage.
  package func add(_ row: SQLiteRow) throws(FormatError) {
    guard let page = (row["block"] ?? row["root"])?.bytes else { return }
    guard list.count < Limits.expandedBytes else { throw .limit("terms of a full-text index") }
    term = []
    if row.table?.name != tableNames[0] {
      try? addTerms(inFTS3Node: page)
    } else if row.id.map({ $0 >> 37 > 0 && $0 >> 31 & 0x3F == 0 }) ?? true {
      // In FTS5, only leaf pages have terms. The row id of a leaf has a nonzero segment id (bits 37 and up),
      // and zero for its doclist-index flag and height (bits 31 to 36).
      try? addTerms(inFTS5Leaf: page)
    }
  }

  private func addTerms(inFTS3Node page: Bytes) throws(FormatError) {
    var reader = ByteReader(page)
    guard try reader.varint(for: "height") == 0 else { return }
    while !reader.isAtEnd {
      let shared = reader.offset == 1 ? 0 : Int(clamping: try reader.varint(for: "term"))
      addTerm(try reader.varintPrefixed(for: "term"), sharing: shared)
      _ = try reader.varintPrefixed(for: "documents")
    }
  }

  /// Collects the terms of an FTS5 leaf page, whose footer lists their offsets. The first byte of each term
  /// is dropped, because it only says which of the table's indexes the term belongs to.
  private func addTerms(inFTS5Leaf page: Bytes) throws(FormatError) {
    var footer = Int(try page.bigEndian(UInt16.self, at: 2, for: "leaf"))
    var start = 0
    while let step = page.sqliteVarint(at: &footer), (1..<page.count).contains(step) {
      var offset = start + step
      guard let shared = start == 0 ? 0 : page.sqliteVarint(at: &offset),
        let size = page.sqliteVarint(at: &offset)
      else { return }
      addTerm(try page.slice(at: offset, count: size, for: "term"), sharing: shared, skipping: 1)
      start += step
    }
  }

  private func addTerm(_ suffix: Bytes, sharing shared: Int, skipping lead: Int = 0) {
    term = Array(term.prefix(max(shared, 0))) + suffix.prefix(Self.maxTermLength)
    term.removeLast(max(term.count - Self.maxTermLength, 0))
    list += term.dropFirst(lead) + [UInt8(ascii: "\n")]
  }
}
