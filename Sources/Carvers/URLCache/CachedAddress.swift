import ResidueModel

/// The parts of a cached URL that a report may show, without the user, password, parameters, query or
/// fragment.
///
/// For example, `https://me:pw@API.example.com/v1/login;id=7?token=x` becomes
/// `https://api.example.com/v1/login`.
struct CachedAddress {
  /// The host in lower case, with any port. Empty for a URL without `://`.
  let host: String
  let path: String
  let withoutSecrets: String

  init(_ url: Bytes) {
    let base = url.slice(upTo: url.firstIndex { $0.is("?") || $0.is("#") } ?? url.count)
    guard let colon = base.find(byte: UInt8(ascii: ":")), base.has("//", at: colon + 1) else {
      // In a URL such as `data:…`, everything after the scheme is content, so only the scheme is kept.
      host = ""
      path = ""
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
