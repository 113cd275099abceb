import ResidueModel

/// What stands around a match, for the exceptions to judge it by.
struct Surroundings {
  /// How many of a value's neighbours are looked at. Asking all would take quadratic time.
  private static let mostNeighbours: Int = 64
  private static let longestAddress: Int = 8192

  let value: Bytes
  /// The keys that lead to the value, outermost first. The last is its own name.
  let keys: [Bytes]
  /// The map or record that it is a value of.
  let group: Position.Group?
  /// The running text that it is a part of.
  let passage: (text: Bytes, range: Range<Int>)?
  /// The URL that was opened as a query to find it.
  let query: Bytes?
  /// The server that its record came from or went to.
  let host: String?
  /// The `Domain` of the Set-Cookie header that it is the value of.
  let cookieDomain: String?
  let filePath: String
  /// Its record's identity, such as the name of its table.
  let record: [String]
  /// Whether it is in a header or a cookie.
  let isInHTTP: Bool

  var name: Bytes { keys.last ?? Bytes() }

  var parent: Bytes { keys.dropLast().last ?? Bytes() }

  var neighbours: [Value.Member] { group?.members(upTo: Self.mostNeighbours) ?? [] }

  /// Whose cookie it is, by its header's `Domain`, a `domain` beside it, or else its record's server.
  var cookieHost: String? {
    let logged = passage.flatMap { text, range in
      let line = Bytes(text.slice(from: range.upperBound).prefix(Self.longestAddress).prefix { $0 >= 0x20 })
      return (line.find("; Domain=") ?? line.find("; domain=")).map { start in
        Bytes(line.slice(from: start + "; domain=".utf8.count).prefix { !$0.is(";") }).string
      }
    }
    return cookieDomain ?? neighbours.first { Lexicon.split($0.key) == ["domain"] }?.value.string ?? logged
      ?? host
  }

  /// Of the URL that holds the value. The parameters are `name=value`, in lower case.
  var addressParts: (host: Bytes, path: Bytes, parameters: [String])? {
    guard let address = address?.slice(upTo: Self.longestAddress), let query = address.find("?") else {
      return nil
    }
    let base = address.slice(upTo: query)
    let hostStart = base.find("://").map { $0 + 3 } ?? 0
    let pathStart = base.find("/", from: hostStart) ?? base.count
    // In HTML, `&amp;` parts the parameters.
    let parameters = address.slice(from: query + 1).split { $0.is("&") || $0.is(";") }
    return (
      base.slice(hostStart..<pathStart), base.slice(from: pathStart),
      parameters.map { Bytes($0).string.lowercased() }
    )
  }

  private var address: Bytes? {
    if let query { return query }
    guard let (text, range) = passage else { return nil }
    func isInAddress(_ byte: UInt8) -> Bool { byte > 0x20 && !"\"'<>".utf8.contains(byte) }
    let before = text.slice(upTo: range.lowerBound).suffix(Self.longestAddress).reversed().prefix(
      while: isInAddress)
    let after = text.slice(from: range.lowerBound).prefix(Self.longestAddress).prefix(while: isInAddress)
    let word = text.slice(range.lowerBound - before.count..<range.lowerBound + after.count)
    return word.slice(upTo: before.count).find("://") == nil ? nil : word
  }
}
