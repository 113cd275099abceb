import ResidueModel

/// One record of WebKit's network cache: a key, an encoded response and, when it is small, the body.
/// Format: https://github.com/WebKit/WebKit, `NetworkCacheStorage.cpp`
package struct NetworkCacheRecord {
  /// The site under which the resource was loaded.
  package let partition: Bytes
  /// `Resource` for a response; other types hold WebKit's own notes.
  package let type: Bytes
  package let url: Bytes
  package let header: Bytes
  /// Nil when the body is in the `-blob` file.
  package let inlineBody: Bytes?
  package let bodySize: Int
  package let isHeaderWhole: Bool

  private static let digestSize: Int = 20

  /// Throws unless the key and sizes are intact. A cut-off header or body is kept as far as it goes.
  package init(_ bytes: Bytes) throws(FormatError) {
    var reader = ByteReader(bytes)
    _ = try reader.take(4, for: "cache version")
    partition = try reader.persistedString()
    type = try reader.persistedString()
    url = try reader.persistedString()
    _ = try reader.persistedString()  // The byte range.
    _ = try reader.take(Self.digestSize * 3 + 8, for: "cache key hashes and time")
    let headerSize = Int(clamping: try reader.littleEndian(UInt64.self, for: "header size"))
    _ = try reader.take(Self.digestSize, for: "body hash")
    bodySize = Int(clamping: try reader.littleEndian(UInt64.self, for: "body size"))
    let isInline = try reader.byte(for: "body place")
    guard isInline <= 1 else { throw .invalid("body place", offset: reader.offset - 1) }
    _ = try reader.take(Self.digestSize, for: "record checksum")
    header = reader.rest.slice(upTo: headerSize)
    isHeaderWhole = header.count == headerSize
    inlineBody = isInline == 1 ? reader.rest.slice(from: headerSize) : nil
  }
}

/// The start of a record's header, which has been stable. What follows changes between releases.
package struct NetworkCacheResponse {
  package let url: Bytes
  /// The media type, character set, status text and protocol.
  package let details: [Bytes]
  package private(set) var headers: [Value.Member] = []
  /// The request headers that `Vary` names, which WebKit keeps to match later requests.
  package private(set) var requestHeaders: [Value.Member] = []
  package private(set) var unparsed: [Bytes] = []

  private static let mostVaryingHeaders: Int = 32

  package init(_ header: Bytes) throws(FormatError) {
    var reader = ByteReader(header)
    try reader.expect("\0", for: "response")
    url = try reader.persistedString()
    let mediaType = try reader.persistedString()
    _ = try reader.take(8, for: "content length")
    details = try [mediaType, reader.persistedString(), reader.persistedString(), reader.persistedString()]
    for _ in 0..<(try reader.littleEndian(UInt64.self, for: "header count")) {
      try headers.append(Value.Member(reader.persistedString(), .text(reader.persistedString())))
    }
    var rest = reader.rest
    let varying = headers.first { $0.key.string.lowercased() == "vary" }?.value.bytes ?? Bytes()
    // They lie past certificates and flags of no fixed layout, so each is found by its encoded name.
    for name in varying.slice(upTo: 1024).parts(separatedBy: ",").prefix(Self.mostVaryingHeaders).map(
      \.trimmed)
    {
      let encoded = Bytes(joining: [Bytes([UInt8(clamping: name.count), 0, 0, 0, 1]), name])
      guard !name.isEmpty, let start = rest.find(encoded) else { continue }
      var pair = ByteReader(rest.slice(from: start + encoded.count))
      guard let value = try? pair.persistedString() else { continue }
      requestHeaders.append(Value.Member(name, .text(value)))
      unparsed.append(rest.slice(upTo: start))
      rest = pair.rest
    }
    unparsed.append(rest)
  }
}

/// The header of a Cache API record: a request and its response, among flags that change between releases.
package struct CacheAPIHeader {
  package private(set) var url: Bytes?
  /// Those of the request and of the response.
  package private(set) var headers: [Value.Member] = []

  /// Picks out the strings. A header is a name that its value follows at once.
  package init(_ header: Bytes) {
    var (next, name): (Int, Bytes?) = (0, nil)
    while next < header.count {
      var reader = ByteReader(header.slice(from: next))
      guard header.has("\u{1}", at: next + 4), let text = try? reader.persistedString(), !text.isEmpty else {
        (next, name) = (next + 1, nil)
        continue
      }
      next += reader.offset
      if let name { headers.append(Value.Member(name, .text(text))) }
      if url == nil, text.slice(upTo: 32).find("://") != nil { url = text }
      name = name == nil && text.allSatisfy { $0.isAlphanumeric || $0.is("-") || $0.is("_") } ? text : nil
    }
  }
}
