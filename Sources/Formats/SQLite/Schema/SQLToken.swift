import ResidueModel

/// A token of a `CREATE` statement. SQL from evidence is only parsed, never run.
struct SQLToken {
  /// The token's text, without any enclosing quotes.
  let text: String
  let isQuoted: Bool
  /// The number of parentheses that enclose the token.
  let depth: Int

  /// The text in upper case, for comparing with keywords and punctuation. Empty if the token is quoted.
  let keyword: String

  private init(text: String, isQuoted: Bool, depth: Int) {
    self.text = text
    self.isQuoted = isQuoted
    self.depth = depth
    keyword = isQuoted ? "" : text.utf8.contains(where: \.isLower) ? text.uppercased() : text
  }

  static func split(_ sql: Bytes) -> [SQLToken] {
    var tokens: [SQLToken] = []
    var offset = 0
    var depth = 0
    while offset < sql.count {
      let start = offset
      let byte = sql[offset]
      offset += 1
      switch byte {
      case _ where byte.isSpace: continue
      case "-" where sql.has("-", at: offset):
        offset = sql.find(byte: UInt8(ascii: "\n"), from: offset) ?? sql.count
      case "/" where sql.has("*", at: offset): offset = (sql.find("*/", from: offset + 1) ?? sql.count) + 2
      case "'", "\"", "`", "[":
        let text = quoted(in: sql, at: &offset, until: byte.is("[") ? 0x5D : byte)
        tokens.append(SQLToken(text: text, isQuoted: true, depth: depth))
      default:
        while isWord(byte), offset < sql.count, isWord(sql[offset]) { offset += 1 }
        if byte.is(")") { depth -= 1 }
        tokens.append(SQLToken(text: sql.slice(start..<offset).string, isQuoted: false, depth: depth))
        if byte.is("(") { depth += 1 }
      }
    }
    return tokens
  }

  private static func isWord(_ byte: UInt8) -> Bool {
    byte.isAlphanumeric || byte >= 0x80 || byte.is("_") || byte.is("$") || byte.is(".")
  }

  private static func quoted(in sql: Bytes, at offset: inout Int, until quote: UInt8) -> String {
    var text: [UInt8] = []
    while offset < sql.count {
      offset += 1
      if sql[offset - 1] == quote {
        guard offset < sql.count, sql[offset] == quote else { break }
        offset += 1
      }
      text.append(sql[offset - 1])
    }
    return String(decoding: text, as: UTF8.self)
  }
}
