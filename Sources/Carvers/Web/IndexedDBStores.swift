import ResidueFormats
import ResidueModel

/// Decodes the JavaScript keys and values in WebKit's SQLite tables for an IndexedDB database.
struct IndexedDBStores {
  private let carving: DatabaseCarving
  private var storeNames: [Int: String] = [:]
  private var databaseName: String?

  /// Returns nil if the database does not have IndexedDB's `Records` table.
  init?(_ carving: DatabaseCarving) {
    guard carving.database.table(named: "Records")?.column(named: "objectStoreID") != nil else { return nil }
    self.carving = carving
    let stores = carving.database.table(named: "ObjectStoreInfo").map(carving.database.rows)
    while let store = stores?.next() {
      if let id = store["id"]?.int { storeNames[id] = store["name"]?.string }
    }
    let settings = carving.database.table(named: "IDBDatabaseInfo").map(carving.database.rows)
    while let setting = settings?.next() {
      if setting["key"]?.string == "DatabaseName" { databaseName = setting["value"]?.string }
    }
  }

  /// Returns a stored object or an index entry as a record. Returns nil for a metadata row or an incomplete
  /// row.
  ///
  /// The database's name enters the fingerprint, so that stores with the same name in two databases stay
  /// apart.
  func record(for row: SQLiteRow) -> Record? {
    guard var record = decoded(row) else { return nil }
    if let databaseName { record.identity.insert(WebDatabaseName.step(for: databaseName), at: 0) }
    return record
  }

  private func decoded(_ row: SQLiteRow) -> Record? {
    guard let table = row.table, let store = row["objectStoreID"]?.int, let storedKey = row["key"]?.bytes,
      let stored = row["value"]?.bytes
    else { return nil }
    let storeName = storeNames[store] ?? table.name
    let key = Self.key(storedKey)
    guard table.name == "Records" else {
      let fields = [Field("index key", key, role: .part), Field("record key", Self.key(stored), role: .part)]
      return carving.record(for: row, in: storeName, fields: fields, isCounted: false)
    }
    let (value, damage) = SerializedScriptValue.salvage(stored)
    var fields: [Field]
    if case .text(let name) = key, value.members == nil {
      // An entry with a text key and a value that is not an object, such as `"token": "abc"`, is a key-value
      // pair. The key becomes the value's name, so that rules can see it.
      fields = [Field("", .map([Value.Member(name, value)]), encodings: ["indexeddb"])]
    } else {
      fields = [Field("record key", key, role: .part), Field("", value, encodings: ["indexeddb"])]
    }
    if let damage {
      fields.append(Field("", .data(stored), role: .unparsed))
      if row.state == .live { carving.sink.record(damage: damage) }
    }
    return carving.record(for: row, in: storeName, fields: fields)
  }

  /// Decodes an IndexedDB key. Old WebKit versions wrote keys as property lists, which are returned as bytes
  /// for the scan to decode.
  private static func key(_ stored: Bytes) -> Value { (try? IndexedDBKey.parse(stored)) ?? .data(stored) }
}
