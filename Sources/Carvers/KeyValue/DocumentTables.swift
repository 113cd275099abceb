import ResidueFormats
import ResidueModel

/// Emits the documents in one Firestore or Realtime Database file as rows of tables.
///
/// For example, the document `chats/k3Xq/messages/9fTz` becomes a row of the table `chats/*/messages`. The
/// ids `k3Xq` and `9fTz` may be user data, so they are searched like values and a report may mask them.
struct DocumentTables {
  /// One component of a document's path: a collection's name, or an id.
  typealias Segment = (text: Bytes, isID: Bool)

  private let sink: RecordSink
  private let encodings: [String]
  /// Every string emitted so far, mapped to whether it was emitted as live data at least once.
  private var searched: [Bytes: Bool] = [:]
  /// The texts from index entries, which ``finish()`` emits unless a document already holds them.
  private var indexed: [(text: Bytes, state: DataState)] = []

  init(format: String, into sink: RecordSink) {
    self.sink = sink
    encodings = ["leveldb", format]
  }

  /// Emits one document. `isPending` means that the app has written it and the server has not confirmed it
  /// yet.
  mutating func emit(_ fields: [Field], at path: [Segment], isPending: Bool, state: DataState) throws {
    let names = path.dropLast(path.last?.isID == true ? 1 : 0).map { $0.isID ? "*" : $0.text.string }
    let table = names.isEmpty ? "/" : names.joined(separator: "/")
    let ids = path.filter(\.isID).map(\.text)
    let idFields = ids.enumerated().map { index, id in
      Field(index == ids.count - 1 ? "document id" : "parent id \(index + 1)", .text(id), role: .part)
    }
    let all = idFields + fields
    for field in all where !field.isInAnotherFile { remember(field.value, state: state) }
    queueIndexTexts(path.filter { !$0.isID }.map(\.text), state: state)
    if state == .live { sink.list(.table, table) }
    try sink.emit(
      Record(
        identity: [table],
        location: [LocationStep(.table, table)] + ids.map { LocationStep(.label, $0.string) }
          + (isPending ? [.part("pending write")] : []),
        fields: all, state: state, encodings: encodings))
  }

  /// Queues strings that a document normally holds too, such as the ids in an index entry's key. If no
  /// document in the file holds one, ``finish()`` emits it.
  mutating func queueIndexTexts(_ texts: [Bytes], state: DataState) { indexed += texts.map { ($0, state) } }

  /// Emits each queued index text once, unless a document in the file holds it. A live text is still emitted
  /// if only a deleted document holds it.
  mutating func finish() throws {
    for (text, state) in indexed.filter({ $0.state == .live }) + indexed.filter({ $0.state != .live })
    where !text.isEmpty && searched[text] != true && (state == .live || searched[text] == nil) {
      searched[text] = state == .live
      try sink.emit(
        Record(
          identity: ["index"], location: [.part("index")],
          fields: [Field("entry key", text.isUTF8 ? .text(text) : .data(text), role: .part)], state: state,
          encodings: encodings, isCounted: false))
    }
  }

  /// Records every text inside `value` as already emitted.
  private mutating func remember(_ value: Value, state: DataState) {
    if let text = value.bytes { searched[text] = searched[text] == true || state == .live }
    for inner in value.items ?? value.members?.map(\.value) ?? [] { remember(inner, state: state) }
  }
}
