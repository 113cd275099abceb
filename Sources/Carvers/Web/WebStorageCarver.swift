import ResidueFormats
import ResidueModel

/// Reads what web views store for a website: local storage, WebSQL and IndexedDB.
struct WebStorageCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .webStorage, summary: "Local storage, WebSQL and IndexedDB that web views keep for each website",
    claims: ["*.localstorage", "localstorage.sqlite3", "IndexedDB.sqlite3"].map(
      DatabaseFile.unlessOtherFormat.at)
      + ["Databases.db", "file__0/*.db", "http_*/*.db", "https_*/*.db", "WebSQL/**/*.db"].map(
        DatabaseFile.plain.at),
    companions: DatabaseFile.companions
  ).setting(\.recoversFreeSpace)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    guard var carving = try DatabaseCarving(file, of: .webStorage, into: sink) else { return }
    carving.webOrigin = Self.origin(of: file)
    let indexedDB = IndexedDBStores(carving)
    try carving.run { [carving] row in
      try sink.emit(
        Self.localStorageItem(row, carving) ?? indexedDB?.record(for: row) ?? carving.record(for: row))
    }
  }

  /// Returns a row of local storage as a record, with its value decoded from UTF-16. Returns nil for any
  /// other row.
  private static func localStorageItem(_ row: SQLiteRow, _ carving: DatabaseCarving) -> Record? {
    guard row.table?.name == "ItemTable", row.values.count == 2, let key = row["key"]?.bytes,
      case .data(let stored) = row["value"], stored.count % 2 == 0
    else { return nil }
    if row.state == .live { carving.sink.list(.key, key.string) }
    // A value compressed by lz-string stays as bytes, because it has lone surrogates that UTF-8 would lose.
    let isPacked = LZString(stored, .utf16(bits: 16))?.isCertain == true
    let item = Value.Member(
      key, isPacked ? .data(stored) : .text(TextEncoding.utf8(fromUTF16: stored, bigEndian: false)))
    // The item is wrapped in a map so that its key is searched, and also names the value.
    return carving.record(for: row, in: nil, fields: [Field("", .map([item]), encodings: ["utf-16"])])
  }

  /// Returns the web origin that owns the database. Since iOS 16 the folders are named by a salted hash, and
  /// the origin is in a file named `origin`. Before that, it was in a name such as `https_example.com_0`.
  private static func origin(of file: Artifact) -> String? {
    for path in ["../origin", "../../origin"] {
      if let head = try? file.neighbours.open(path)?.read(at: 0, upTo: 4096),
        let origin = try? WebOrigin.parse(file: head)
      {
        return origin
      }
    }
    let suffix = ".localstorage"
    return file.path.split(separator: "/").suffix(3).reversed().lazy
      .compactMap { WebOrigin.parse(identifier: $0.hasSuffix(suffix) ? $0.dropLast(suffix.count) : $0) }.first
  }
}
