import ResidueFormats
import ResidueModel

/// Reads the pages and resources that `WKWebView` has cached.
struct WebCacheCarver: Carver {
  private static let blobSuffix: String = "-blob"

  let descriptor: CarverDescriptor = .init(
    kind: .webCache, summary: "URLs, headers and bodies that web views cache, including the Cache API",
    claims: [
      .path("NetworkCache/**/Records/*/**/*"), .path("WebKitCache/**/Records/*/**/*"),
      .path("CacheStorage/**/Records/*/**/*"),
    ],
    companions: [.suffix(blobSuffix)])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    // A `-blob` file holds a response body, and is normally read with the cache record of the same name. It
    // arrives here alone only if that record was evicted, so it is deleted data.
    guard !file.name.hasSuffix(Self.blobSuffix) else {
      return try sink.emit(Record(fields: [body(.stream(Value.Stream(file.source)))], state: .remnant))
    }
    let record = try NetworkCacheRecord(file.bytes())
    if !record.isHeaderWhole { sink.record(damage: .truncated("response header", offset: file.size)) }
    // The Cache API uses a UUID as the record's key, so the URL has to come from the stored request.
    let request = file.path.contains("CacheStorage/") ? CacheAPIHeader(record.header) : nil
    let url = request?.url ?? record.url
    let address = CachedAddress(url)
    var fields = [Field(metadata: "URL", .text(url))]
    if let request {
      fields.append(Field("headers", .map(request.headers), role: .headers))
      fields.append(Field("metadata", .data(record.header), role: .unparsed))
    } else {
      fields += headerFields(of: record, host: address.host, sink: sink)
    }
    try sink.recordingDamage {
      let source: any ByteSource = try record.inlineBody.map { MemorySource($0) } ?? blob(of: file)
      fields.append(body(record.inlineBody.map(Value.data) ?? .stream(Value.Stream(source))))
      guard source.size >= record.bodySize else { throw FormatError.truncated("body", offset: source.size) }
    }
    if !address.host.isEmpty { sink.list(.host, address.host) }
    try sink.emit(
      Record(
        identity: [address.withoutSecrets], location: [LocationStep(.request, address.withoutSecrets)],
        fields: fields,
        encodings: [request == nil ? "web-cache" : "cache-api"],
        isCounted: request != nil || record.type == "Resource"))
  }

  private func body(_ value: Value) -> Field { Field("response body", value, role: .part) }

  private func blob(of file: Artifact) throws -> any ByteSource {
    guard let blob = try file.neighbours.open(file.name + Self.blobSuffix) else {
      throw FormatError.because("the file that holds the response body is missing")
    }
    return blob
  }

  private func headerFields(of record: NetworkCacheRecord, host: String, sink: RecordSink) -> [Field] {
    func metadata(_ parts: [Bytes], role: Field.Role) -> [Field] {
      parts.filter { !$0.isEmpty }.map { Field("metadata", .data($0), role: role) }
    }
    guard let response = try? NetworkCacheResponse(record.header) else {
      // If the header contains the URL, it is a response that could not be parsed. That is a gap, because
      // rules cannot see the names of cookies and tokens in raw bytes.
      if record.type == "Resource", record.isHeaderWhole, record.header.find(record.url) != nil {
        sink.record(damage: .because("the response headers are damaged or in an unknown layout"))
      }
      return metadata([record.partition], role: .part) + metadata([record.header], role: .unparsed)
    }
    var fields = [
      Field("response headers", .map(response.headers), role: .headers),
      Field("request headers", .map(response.requestHeaders), role: .headers, identity: [host]),
    ]
    if response.url != record.url { fields.append(Field("response URL", .text(response.url), role: .part)) }
    return fields + metadata([record.partition] + response.details, role: .part)
      + metadata(response.unparsed, role: .unparsed)
  }
}
