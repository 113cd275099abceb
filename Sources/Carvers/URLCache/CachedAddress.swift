import ResidueModel

/// The parts of a URL that a report may show: no user, password, parameters, query or fragment.
struct CachedAddress {
  let host: String
  let path: String
  let withoutSecrets: String

  init(_ url: Bytes) {
    let base = url.slice(upTo: url.firstIndex { $0.is("?") || $0.is("#") } ?? url.count)
    guard let colon = base.find(byte: UInt8(ascii: ":")), base.has("//", at: colon + 1) else {
      // What follows the scheme of a `data:` URL or the like is content.
      (host, path) = ("", "")
      withoutSecrets =
        base.find(byte: UInt8(ascii: ":")).map { base.slice(upTo: min($0, 16)).string + ":" }
        ?? "unknown request"
      return
    }
    let rest = base.slice(from: colon + 3)
    let authority = rest.slice(upTo: rest.find(byte: UInt8(ascii: "/")) ?? rest.count)
    host = authority.slice(from: authority.lastIndex(of: "@").map { $0 + 1 } ?? 0).string.lowercased()
    let tail = rest.slice(from: authority.count)
    path = tail.slice(upTo: tail.find(byte: UInt8(ascii: ";")) ?? tail.count).string
    withoutSecrets = base.slice(upTo: colon + 3).string + host + path
  }
}
