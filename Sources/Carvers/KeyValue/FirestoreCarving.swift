import ResidueFormats
import ResidueModel

/// Turns the LevelDB entries of Firestore's offline cache into records: cached documents, pending writes and
/// their indexes.
struct FirestoreCarving {
  /// The Firestore tables that only index documents, and so repeat their paths and values. `query_target` is
  /// not listed, so that its queries are emitted as ordinary LevelDB entries.
  private static let indexTables: Set<Bytes> = [
    "document_mutation", "target_document", "document_target", "collection_parent",
    "remote_document_read_time",
    "index_entries", "index_entries_document_key_index", "document_overlays_largest_batch_id_index",
    "document_overlays_collection_index", "document_overlays_collection_group_index",
  ]

  private let sink: RecordSink
  private var tables: DocumentTables
  /// The pending writes emitted so far, to skip duplicates. A `document_overlays` entry usually repeats a
  /// write from the `mutation` table byte for byte.
  private var emittedWrites: [DataState: Set<Bytes>] = [:]

  init(into sink: RecordSink) {
    self.sink = sink
    tables = DocumentTables(format: "firestore", into: sink)
  }

  /// Handles `write` if it is one of Firestore's entries. Returns false if the caller should emit it as an
  /// ordinary key and value, as for a query or a damaged document.
  mutating func handle(_ write: LevelDBFile.Write, state: DataState) throws -> Bool {
    guard let key = FirestoreKey(write.key) else { return false }
    do {
      switch (key.table, write.value) {
      case ("remote_document", let value?):
        // A cached value starts with protobuf field 1, 2 or 3, which says whether the document exists. Any
        // other first byte means an unknown version of the format.
        guard [0x0A, 0x12, 0x1A].contains(value.first ?? 0) else { return false }
        try emit(FirestoreDocument(cached: value), at: key.path, isPending: false, state: state)
      case ("mutation", let value?):
        for write in try FirestoreDocument.writes(inBatch: value) { try emit(write: write, state: state) }
      case ("document_overlays", let value?): try emit(write: value, state: state)
      case (_, nil): break
      case (let table, let value?):
        guard Self.indexTables.contains(table) else { return false }
        // In `index_entries_document_key_index`, the value is itself the key of another entry.
        let inner = FirestoreKey(value)
        tables.queueIndexTexts(inner.map { $0.path + $0.texts } ?? [value], state: state)
      }
    } catch let damage as FormatError {
      sink.record(damage: damage)
      return false
    }
    tables.queueIndexTexts(key.path + key.texts, state: state)
    return true
  }

  mutating func finish() throws { try tables.finish() }

  private mutating func emit(write: Bytes, state: DataState) throws {
    let document = try FirestoreDocument(write: write)
    guard emittedWrites[state, default: []].insert(write).inserted else { return }
    try emit(document, at: document.path, isPending: true, state: state)
  }

  /// Emits a document. Its path alternates between collections and ids, as in `users/mara/orders/17`. A
  /// collection's name also counts as an id if it looks like one, as the last does in
  /// `inbox/mara/8fK2xQ9vLm3T`.
  private mutating func emit(
    _ document: FirestoreDocument, at path: [Bytes], isPending: Bool, state: DataState
  ) throws {
    let time = document.updated.map { [Field(metadata: "update time", $0)] } ?? []
    try tables.emit(
      document.fields.map { Field($0.key.string, $0.value) } + time,
      at: path.enumerated().map { ($1, $0 % 2 == 1 || RealtimeNode.isID($1)) }, isPending: isPending,
      state: state)
  }
}
