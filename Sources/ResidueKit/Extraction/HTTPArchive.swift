import ResidueEssentials
import ResidueFormats
import ResidueModel

/// Writes a URL cache's requests as HAR 1.2, an entry at a time.
struct HTTPArchive {
  private let output: ArtifactOutput
  private var isEmpty: Bool = true
  /// The time of the last request that had one, or else the cache file's, in seconds since 1970. HAR requires
  /// a time, so a request without one uses this.
  private var latest: Int?

  /// Starts the archive. `modified` is the cache file's modification time, in seconds since 1970.
  init(in output: ArtifactOutput, modified: Int?) throws {
    self.output = output
    latest = modified
    let creator = Value.object(["name": .string("residue"), "version": .string(Tool().version)])
    try output.append(
      "{\"log\":{\"version\":\"1.2\",\"creator\":", creator.json(), ",\"entries\":[", to: ".har")
  }

  /// Appends a request and returns the archive's path. Returns nil if the record is not a request.
  mutating func add(_ record: Record) throws -> String? {
    guard let url = record["URL"]?.bytes else { return nil }
    defer { isEmpty = false }
    let own = StoredTime.seconds(ofRequest: record)
    latest = own ?? latest
    let entry = HAREntry(
      record: record, url: url, started: latest.flatMap(Timestamp.iso8601) ?? Timestamp.now,
      isTimeKnown: own != nil)
    return try output.append(isEmpty ? "\n" : ",\n", entry.value.json(), to: ".har")
  }

  func finish() throws { try output.append("\n]}}\n", to: ".har") }
}

/// One request and its response in a HAR file. The protocol version, status text and timings are empty or
/// zero, because HAR requires them and the cache does not store them.
private struct HAREntry {
  private static let largestBody: Int = 16 << 20

  let record: Record
  let url: Bytes
  let started: String
  let isTimeKnown: Bool

  var value: Value {
    .object([
      "startedDateTime": .string(started), "time": .integer(0), "request": request, "response": response,
      "cache": .map([]),
      "timings": .object(["send": .integer(0), "wait": .integer(0), "receive": .integer(0)]),
      "comment": remarks.isEmpty ? nil : .string(remarks.joined(separator: " ")),
    ])
  }

  private var remarks: [String] {
    (record.state == .live ? [] : ["Recovered: the app would no longer read this entry."])
      + (isTimeKnown ? [] : ["The time of this request is unknown; startedDateTime is a placeholder."])
  }

  private var request: Value {
    let headers = HARHeaders(record["request headers"])
    let body = record["request body"]?.source
    let query = url.slice(from: url.find("?").map { $0 + 1 } ?? url.count)
    let parameters = query.slice(upTo: query.find("#") ?? query.count).parts(separatedBy: "&")
      .filter { !$0.isEmpty }.map { parameter in
        let equals = parameter.find("=") ?? parameter.count
        return (
          Escapes.percentDecoded(parameter.slice(upTo: equals), plusIsSpace: true),
          Escapes.percentDecoded(parameter.slice(from: equals + 1), plusIsSpace: true)
        )
      }
    return .object([
      "method": .text(record["method"]?.bytes ?? "GET"), "url": .text(url), "httpVersion": .text(""),
      "cookies": Self.pairs(headers["cookie"].flatMap(FormData.cookies)), "headers": Self.pairs(headers.all),
      "queryString": Self.pairs(parameters),
      "postData": body.map { Self.content(of: $0, type: headers["content-type"].first, isRequest: true) },
      "headersSize": .integer(-1), "bodySize": .integer(Int64(body?.size ?? 0)),
    ])
  }

  private var response: Value {
    let headers = HARHeaders(record["response headers"])
    let type = record["MIME type"]?.bytes ?? headers["content-type"].first
    let body = record["response body"]?.source ?? MemorySource(Bytes())
    return .object([
      "status": .integer(Int64(record["status"]?.int ?? 0)), "statusText": .text(""),
      "httpVersion": .text(""),
      "cookies": Self.pairs(headers["set-cookie"].flatMap { FormData.cookies(in: $0).prefix(1) }),
      "headers": Self.pairs(headers.all), "content": Self.content(of: body, type: type, isRequest: false),
      "redirectURL": .text(headers["location"].first ?? ""), "headersSize": .integer(-1),
      "bodySize": .integer(-1),
    ])
  }

  /// Returns a body as HAR's `postData` or `content`. A request's body is cached as it was sent, so it may
  /// need decompressing. HAR has no `encoding` for requests, so a binary one gets the custom member
  /// `_encoding`.
  private static func content(of body: any ByteSource, type: Bytes?, isRequest: Bool) -> Value {
    let stored = body.bytes(upTo: largestBody)
    let bytes = (isRequest ? stored?.expanded(limit: largestBody) : nil) ?? stored ?? Bytes()
    let isText = bytes.find(byte: 0) == nil && bytes.isUTF8
    return .object([
      "size": isRequest ? nil : .integer(Int64(body.size)),
      "mimeType": .text(type ?? "application/octet-stream"),
      "text": isText ? .text(bytes) : .string(Data(bytes).base64EncodedString()),
      isRequest ? "_encoding" : "encoding": isText ? nil : .text("base64"),
      "comment": stored == nil ? .text("The body is not included; records.jsonl names its file.") : nil,
    ])
  }

  private static func pairs(_ pairs: [(Bytes, Bytes)]) -> Value {
    .list(pairs.map { .object(["name": .text($0), "value": .text($1)]) })
  }
}

private struct HARHeaders {
  let all: [(Bytes, Bytes)]

  init(_ map: Value?) { all = (map?.members ?? []).map { ($0.key, $0.value.bytes ?? $0.value.json()) } }

  subscript(lowercased: Bytes) -> [Bytes] {
    all.filter { $0.0.lazy.map(\.lowered).elementsEqual(lowercased) }.map(\.1)
  }
}

extension Record {
  subscript(name: String) -> Value? { fields.first { $0.name == name }?.value }
}
