import ResidueModel

/// One record of WebKit's network cache: a key, an encoded response and, when it is small, the body.
/// Format: https://github.com/WebKit/WebKit, `NetworkCacheStorage.cpp`
package struct NetworkCacheRecord {
  /// The top-level site on whose behalf the resource was loaded.
  package let partition: Bytes
  /// The record's type, which is `Resource` for a response. Other types hold WebKit's own bookkeeping.
  package let type: Bytes
  package let url: Bytes
  package let header: Bytes
  /// The response body, or nil if it is stored in the separate `-blob` file.
  package let inlineBody: Bytes?
  package let bodySize: Int
  package let isHeaderWhole: Bool

  private static let digestSize: Int = 20

  /// Parses a record. Throws if its key or sizes are damaged, but keeps what remains of a truncated header or
  /// body.
  package init(_ bytes: Bytes) throws(FormatError) {
    var reader = ByteReader(bytes)
    _ = try reader.take(4, for: "cache version")
    partition = try reader.persistedString()
    type = try reader.persistedString()
    url = try reader.persistedString()
    _ = try reader.persistedString()  // Skips the key's byte range.
    _ = try reader.take(Self.digestSize * 3 + 8, for: "cache key hashes and time")
    let headerSize = Int(clamping: try reader.littleEndian(UInt64.self, for: "header size"))
    _ = try reader.take(Self.digestSize, for: "body hash")
    bodySize = Int(clamping: try reader.littleEndian(UInt64.self, for: "body size"))
    let isInline = try reader.byte(for: "inline body flag")
    guard isInline <= 1 else { throw .invalid("inline body flag", offset: reader.offset - 1) }
    _ = try reader.take(Self.digestSize, for: "record checksum")
    header = reader.rest.slice(upTo: headerSize)
    isHeaderWhole = header.count == headerSize
    inlineBody = isInline == 1 ? reader.rest.slice(from: headerSize) : nil
  }
}

/// The HTTP response in the header of a ``NetworkCacheRecord``. Only the start is parsed, because the layout
/// after the response headers changes between WebKit releases.
package struct NetworkCacheResponse {
  package let url: Bytes
  /// The response's media type, character set, status text and HTTP version.
  package let details: [Bytes]
  package private(set) var headers: [Value.Member] = []
  /// The request headers that `Vary` names, which WebKit keeps to match later requests.
  package private(set) var requestHeaders: [Value.Member] = []
  package private(set) var unparsed: [Bytes] = []

  private static let mostVaryingHeaders: Int = 32

  package init(_ header: Bytes) throws(FormatError) {
    var reader = ByteReader(header)
    try reader.expect("\0", for: "cached response")
    url = try reader.persistedString()
    let mediaType = try reader.persistedString()
    _ = try reader.take(8, for: "content length")
    details = try [mediaType, reader.persistedString(), reader.persistedString(), reader.persistedString()]
    for _ in 0..<(try reader.littleEndian(UInt64.self, for: "header count")) {
      try headers.append(Value.Member(reader.persistedString(), .text(reader.persistedString())))
    }
    var rest = reader.rest
    let varying = headers.first { $0.key.string.lowercased() == "vary" }?.value.bytes ?? Bytes()
    // The request headers follow certificates and flags of no fixed layout, so each is found by searching for
    // its encoded name.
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
