import ResidueFormats
import ResidueModel

/// Joins the three tables of a `URLCache` database and its body files into one record for each request.
final class URLCacheReader {
  static let bodyFolder: String = "fsCachedData"
  private static let tables: [String] = [
    "cfurl_cache_response", "cfurl_cache_blob_data", "cfurl_cache_receiver_data",
  ]

  private let neighbours: any NearbyFiles
  private let sink: RecordSink
  /// The body files that no row has referred to yet. Only names in this set are opened, so a crafted row
  /// cannot point outside the folder.
  private var unclaimedBodies: Set<String>
  /// Recovered rows by entry id, held back until the other rows of the same request are found.
  private var recovered: [Int64: [SQLiteRow]] = [:]
  /// An estimate of the memory that `recovered` uses, with an allowance of 64 KB for each row.
  private var recoveredBytes: Int = 0

  static func canRead(_ database: SQLiteDatabase) -> Bool {
    database.tables.contains { tables.contains($0.name) }
  }

  init(_ file: Artifact, into sink: RecordSink) {
    neighbours = file.neighbours
    self.sink = sink
    unclaimedBodies = Set(neighbours.list(Self.bodyFolder))
  }

  func read(_ carving: DatabaseCarving) throws {
    let tables = Self.tables.compactMap(carving.database.table)
    // All three tables use the entry id as their row id, so they are merged in one pass in id order.
    let cursors = tables.map(carving.database.rows)
    var heads = cursors.map { $0.next() }
    while let id = heads.compactMap({ $0.map { $0.id ?? 0 } }).min() {
      var rows: [SQLiteRow] = []
      for index in heads.indices {
        guard let row = heads[index], row.id ?? 0 == id else { continue }
        rows.append(row)
        heads[index] = cursors[index].next()
      }
      try emit(rows)
    }
    try carving.run(skipping: tables) { [self] row in
      guard let name = row.table?.name, Self.tables.contains(name) else {
        var record = carving.record(for: row)
        record.isCounted = tables.isEmpty && record.isCounted
        return try sink.emit(record)
      }
      try hold(row)
    }
    try emitRecovered()
  }

  /// Emits the body files that no request refers to, normally as deleted data.
  func emitOrphanedBodies() throws {
    // If the database was not read completely, its unread rows may refer to these files, so they count as
    // live.
    let state: DataState = sink.damage.isEmpty && !sink.isEncrypted ? .remnant : .live
    for name in unclaimedBodies.sorted() {
      guard let body = try body(named: name) else { continue }
      try sink.emit(
        Record(
          identity: [Self.bodyFolder], location: [.part("\(Self.bodyFolder)/\(name)")],
          fields: [Field("response body", body, role: .part)], state: state, encodings: [], isCounted: false))
    }
  }

  /// Holds back a recovered row until the other rows of its request are found. If a row with this id is
  /// already held from the same table, or in another state, it is from another version and is emitted first.
  private func hold(_ row: SQLiteRow) throws {
    guard let id = row.id else { return try emit([row]) }
    if let held = recovered[id], held.contains(where: { $0.table === row.table || $0.state != row.state }) {
      try emit(held)
      recovered[id] = nil
    }
    recovered[id, default: []].append(row)
    recoveredBytes += row.values.reduce(64 << 10) { $0 + ($1.bytes?.count ?? 0) }
    if recoveredBytes > 128 << 20 { try emitRecovered() }
  }

  private func emitRecovered() throws {
    for (_, rows) in recovered.sorted(by: { $0.key < $1.key }) { try emit(rows) }
    recovered = [:]
    recoveredBytes = 0
  }

  private func emit(_ rows: [SQLiteRow]) throws {
    var request = CachedRequest(rows)
    if let name = request.bodyFile { request.responseBody = try body(named: name) }
    if rows[0].state == .live {
      if let damage = request.damage { sink.record(damage: damage) }
      if !request.address.host.isEmpty { sink.list(.host, request.address.host) }
    }
    var record = request.record(bodyFolder: Self.bodyFolder)
    record.state = rows[0].state
    // The recovered rows of one request may be emitted as several records. Only a record that has the row of
    // `cfurl_cache_response` is counted, so that the request counts once.
    record.isCounted = rows[0].origin == nil || rows.contains { $0.table?.name == Self.tables[0] }
    try sink.emit(record)
  }

  /// Opens a response body's file. Returns nil if the file is gone or was already used. A missing file is not
  /// a gap, because iOS purges bodies without updating the database.
  private func body(named name: String) throws -> Value? {
    guard unclaimedBodies.remove(name) != nil else { return nil }
    var source: (any ByteSource)?
    try sink.recordingDamage { source = try neighbours.open("\(Self.bodyFolder)/\(name)") }
    return source.map { .stream(Value.Stream($0)) }
  }
}
