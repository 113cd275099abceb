import ResidueModel

/// The header of a record that a web page stored with the Cache API. It holds a request and its response,
/// mixed with flags whose layout changes between WebKit releases.
package struct CacheAPIHeader {
  package private(set) var url: Bytes?
  /// The HTTP headers of both the request and the response.
  package private(set) var headers: [Value.Member] = []

  /// Scans the bytes for length-prefixed strings. A string such as `Content-Type` that is directly followed
  /// by another string is taken as an HTTP header and its value.
  package init(_ header: Bytes) {
    var next = 0
    var name: Bytes?
    while next < header.count {
      var reader = ByteReader(header.slice(from: next))
      guard header.has("\u{1}", at: next + 4), let text = try? reader.persistedString(), !text.isEmpty else {
        next += 1
        name = nil
        continue
      }
      next += reader.offset
      if let name { headers.append(Value.Member(name, .text(text))) }
      if url == nil, text.slice(upTo: 32).find("://") != nil { url = text }
      name = name == nil && text.allSatisfy { $0.isAlphanumeric || $0.is("-") || $0.is("_") } ? text : nil
    }
  }
}
