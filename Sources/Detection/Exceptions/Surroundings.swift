import ResidueModel

/// The context of a match, such as its keys, neighbours and host, which a ``Condition`` tests.
struct Surroundings {
  /// The most members of the value's map or record that are examined. Examining all of them for every match
  /// would take quadratic time.
  private static let mostNeighbours: Int = 64
  private static let maxURLLength: Int = 8192

  let value: Bytes
  /// The keys that lead to the value, outermost first. The last key is the value's own name.
  let keys: [Bytes]
  /// The text that was searched, and the value's range in it. The range may cover the whole text. Nil if the
  /// matcher did not supply a text.
  let group: Position.Group?
  /// The running text that contains the value, and the value's range in it. Nil if the match is a whole
  /// value.
  let passage: (text: Bytes, range: Range<Int>)?
  /// The URL whose query was parsed to find the value, if any.
  let query: Bytes?
  /// The server that the value's record came from or was sent to.
  let host: String?
  /// The `Domain` attribute, if the value is the cookie of a Set-Cookie header.
  let cookieDomain: String?
  let filePath: String
  /// The identity of the value's record, such as the name of its table.
  let record: [String]
  /// Whether the value is in an HTTP header or a cookie.
  let isInHTTP: Bool

  var name: Bytes { keys.last ?? Bytes() }

  var parent: Bytes { keys.dropLast().last ?? Bytes() }

  var neighbours: [Value.Member] { group?.members(upTo: Self.mostNeighbours) ?? [] }

  /// The host that a cookie belongs to. In order of preference, this is its `Domain` attribute, a `domain`
  /// field beside it, a `; Domain=` later in the same line of text, or the record's server.
  var cookieHost: String? {
    let logged = passage.flatMap { text, range in
      let line = Bytes(text.slice(from: range.upperBound).prefix(Self.maxURLLength).prefix { $0 >= 0x20 })
      return (line.find("; Domain=") ?? line.find("; domain=")).map { start in
        Bytes(line.slice(from: start + "; domain=".utf8.count).prefix { !$0.is(";") }).string
      }
    }
    return cookieDomain ?? neighbours.first { Lexicon.split($0.key) == ["domain"] }?.value.string ?? logged
      ?? host
  }

  /// The parts of the URL that contains the value, or nil if there is no URL with a query. Each parameter is
  /// `name=value` in lower case.
  var urlParts: (host: Bytes, path: Bytes, parameters: [String])? {
    guard let url = url?.slice(upTo: Self.maxURLLength), let query = url.find("?") else {
      return nil
    }
    let base = url.slice(upTo: query)
    let hostStart = base.find("://").map { $0 + 3 } ?? 0
    let pathStart = base.find("/", from: hostStart) ?? base.count
    // Also split at `;`, because HTML separates parameters with `&amp;`.
    let parameters = url.slice(from: query + 1).split { $0.is("&") || $0.is(";") }
    return (
      base.slice(hostStart..<pathStart), base.slice(from: pathStart),
      parameters.map { Bytes($0).string.lowercased() }
    )
  }

  private var url: Bytes? {
    if let query { return query }
    guard let (text, range) = passage else { return nil }
    func isInURL(_ byte: UInt8) -> Bool { byte > 0x20 && !"\"'<>".utf8.contains(byte) }
    let before = text.slice(upTo: range.lowerBound).suffix(Self.maxURLLength).reversed().prefix(
      while: isInURL)
    let after = text.slice(from: range.lowerBound).prefix(Self.maxURLLength).prefix(while: isInURL)
    let word = text.slice(range.lowerBound - before.count..<range.lowerBound + after.count)
    return word.slice(upTo: before.count).find("://") == nil ? nil : word
  }
}
