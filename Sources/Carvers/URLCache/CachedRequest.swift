import ResidueFormats
import ResidueModel

/// One request and its response in a `URLCache`, put together from its rows in the cache's three tables. Any
/// of the rows may be missing.
struct CachedRequest {
  /// The columns that hold the cache's own bookkeeping. Their values are not emitted if they are integers.
  private static let bookkeeping: Set<String> = [
    "entry_ID", "version", "hash_value", "storage_policy", "isDataOnFS",
  ]

  private var method: Bytes?
  /// Every URL in the entry, with the request's own URL first.
  private var urls: [(name: String, text: Bytes)] = []
  private var requestHeaders: CachedHeaders = .init()
  private var requestBody: Value?
  private var status: Value?
  private var responseHeaders: CachedHeaders = .init()
  private var mimeType: Value?
  private var time: Value?
  /// The columns and archive items that no other property here holds, kept so that they are still searched.
  private var others: [Field] = []
  var responseBody: Value?
  /// The name of the response body's file in `fsCachedData`, or nil if the body is stored in the row.
  private(set) var bodyFile: String?
  private(set) var address: CachedAddress = .init("")
  private(set) var damage: FormatError?

  init(_ rows: [SQLiteRow]) {
    var properties: Value?
    for row in rows {
      for (index, value) in row.values.enumerated() where value != .null {
        let column = row.table?.columns.dropFirst(index).first ?? "column \(index + 1)"
        switch (column, value.bytes) {
        case ("request_key", let key?): urls.append(("cache key", key))
        case ("time_stamp", _): time = value
        case ("request_object", let bytes?): readRequest(items(in: bytes, column: column))
        case ("response_object", let bytes?): readResponse(items(in: bytes, column: column))
        case ("proto_props", let bytes?): properties = (try? PropertyList.parse(bytes)) ?? value
        case ("receiver_data", let name?) where row["isDataOnFS"]?.int == 1 && name.count < 256:
          bodyFile = name.string
          others.append(Field("body file", .text(name), role: .part))
        case ("receiver_data", _): responseBody = value
        default:
          if value.int == nil || !Self.bookkeeping.contains(column) {
            others.append(Field(column, value, role: .part))
          }
        }
      }
    }
    if let rest = properties.flatMap(requestHeaders.removingRepeats) {
      others.append(Field("proto_props", rest, role: .part, encodings: ["plist"]))
    }
    address = CachedAddress(urls.first?.text ?? "")
  }

  /// Returns the entry as one record, at a location such as `GET https://example.com/me`.
  func record(bodyFolder: String) -> Record {
    var fields: [Field] = []
    func add(_ name: String, _ value: Value?, encodings: [String] = []) {
      if let value { fields.append(Field(name, value, role: .part, encodings: encodings)) }
    }
    func add(metadata name: String, _ value: Value?) {
      if let value { fields.append(Field(metadata: name, value)) }
    }
    func add(_ name: String, headers: CachedHeaders) {
      guard !headers.members.isEmpty else { return }
      fields.append(
        Field(name, .map(headers.members), role: .headers, encodings: ["plist"], identity: [address.host]))
    }
    add(metadata: "method", method.map(Value.text))
    var seen: Set<Bytes> = []
    for url in urls where seen.insert(url.text).inserted {
      add(metadata: seen.count == 1 ? "URL" : url.name, .text(url.text))
    }
    add("request headers", headers: requestHeaders)
    add("request body", requestBody, encodings: ["plist"])
    add(metadata: "status", status)
    add("response headers", headers: responseHeaders)
    add("response body", responseBody)
    add(metadata: "MIME type", mimeType)
    add(metadata: "time", time)

    let verb = method.map { [$0.string] } ?? []
    let file = responseBody == nil ? nil : bodyFile
    let bodyNote = file.map { ["(body in \(bodyFolder)/\($0))"] } ?? []
    let words = verb + [address.withoutSecrets]
    return Record(
      identity: verb + [address.host, address.path],
      location: [LocationStep(.request, (words + bodyNote).joined(separator: " "))],
      fields: fields + others, encodings: DatabaseCarving.encodings)
  }

  /// Returns the items of an archived request or response, without the placeholders for nil. An archive that
  /// is damaged or has an unexpected layout is also kept as raw bytes.
  private mutating func items(in bytes: Bytes, column: String) -> [Value] {
    let (plist, error) = PropertyList.salvage(bytes)
    if bytes.hasPrefix(PropertyList.binaryMagic) { damage = damage ?? error }
    let items = plist["Array"]?.items
    if error != nil || items == nil || plist.members?.count != 2 {
      others.append(Field(column, .data(bytes), role: .part))
    }
    return (items ?? []).filter {
      $0.bytes != "__CFURLRequestNullTokenString__" && $0.bytes != "__CFURLResponseNullTokenString__"
    }
  }

  /// Picks the URL, method, headers and body out of an archived request. Items are recognised by their type
  /// and content, because their positions differ between versions of the archive.
  private mutating func readRequest(_ items: [Value]) {
    var rest: [Value] = []
    var hasURL = false
    for item in items {
      if !hasURL, let url = Self.url(item) {
        urls.insert(("URL", url), at: 0)
        hasURL = true
      } else if method == nil, case .text(let word) = item, (3...16).contains(word.count),
        word.allSatisfy(\.isUpper)
      {
        method = word
      } else if method != nil, requestHeaders.members.isEmpty, let members = item.members {
        requestHeaders = CachedHeaders(members)
      } else if method != nil, requestBody == nil, let body = Self.body(item) {
        requestBody = .data(body)
      } else {
        rest.append(item)
      }
    }
    keep(rest, as: "request properties")
  }

  private mutating func readResponse(_ items: [Value]) {
    var rest: [Value] = []
    for item in items {
      if let url = Self.url(item) {
        urls.append(("response URL", url))
      } else if status == nil, let code = item.int, (100..<1000).contains(code) {
        status = item
      } else if responseHeaders.members.isEmpty, let members = item.members {
        responseHeaders = CachedHeaders(members)
      } else if mimeType == nil, case .text = item {
        mimeType = item
      } else {
        rest.append(item)
      }
    }
    keep(rest, as: "response properties")
  }

  /// Keeps the unrecognised items that could hold data. Numbers and flags are dropped, since they are only
  /// timeouts and cache policies.
  private mutating func keep(_ items: [Value], as name: String) {
    let content = items.filter { $0.bytes != nil || $0.items != nil || $0.members != nil }
    if !content.isEmpty { others.append(Field(name, .list(content), role: .part, encodings: ["plist"])) }
  }

  private static func url(_ item: Value) -> Bytes? {
    item.members?.count ?? 0 <= 2 ? item["_CFURLString"]?.bytes : nil
  }

  /// Returns a request body, joined from the chunks in which it is stored. Returns nil if `item` is not data,
  /// or is too large to load.
  private static func body(_ item: Value) -> Bytes? {
    let pieces = item.items ?? [item]
    let data = pieces.compactMap { if case .data(let bytes) = $0 { bytes } else { nil } }
    return data.count == pieces.count && data.reduce(0) { $0 + $1.count } <= Limits.loadedBytes
      ? Bytes(joining: data) : nil
  }
}
