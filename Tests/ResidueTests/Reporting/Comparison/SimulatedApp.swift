import Foundation
import ResidueKit

/// One run of an app with seven SDKs. Rotation, flushing, ids and tokens differ with the seed; what leaks does not.
struct SimulatedApp {
  /// What a new build might start to do with the value.
  enum Change: CaseIterable {
    case crashlyticsKey, crashlyticsLog, sentryCategory, sentryMessage, amplitudeEvent, amplitudeKey,
      segmentEvent
    case datadogKey, mixpanelEvent, transportSource, logStatement, request
  }

  private var random: SeededRandom
  private let change: Change?
  private(set) var files: [String: Bytes] = [:]
  private(set) var email = ""

  /// In a baseline, nothing has been sent yet.
  init(seed: UInt64, change: Change? = nil, isBaseline: Bool = false) throws {
    random = SeededRandom(seed)
    self.change = change
    email = "\(id(9, of: "bdkmnaeou"))@example.com"
    let writers: [(inout Self) throws -> [String: Bytes]] = [
      { $0.crashlytics() }, { $0.sentry() }, { $0.amplitude() }, { $0.segment() }, { $0.datadog() },
      { try $0.mixpanel() },
      { try $0.transport() },
    ]
    for write in writers {
      let queue = try write(&self)
      if isBaseline || change != nil || random.int(0..<5) > 0 { files.merge(queue) { $1 } }
    }
    files.merge(try ownFiles()) { $1 }
  }

  func scanned() throws -> Report {
    try scan(files) { $0.canaries = [try Canary(label: "email", value: email)] }
  }

  private mutating func id(_ count: Int, of alphabet: String = "0123456789abcdef") -> String {
    String((0..<count).map { _ in Array(alphabet)[random.int(0..<alphabet.count)] })
  }

  private mutating func pick(_ options: String...) -> String { options[random.int(0..<options.count)] }

  /// The usual events some times over, among others, and the new one if this build has that change.
  private mutating func events(_ usual: [String], adding extras: [Change: String]) -> [String] {
    let repeats = (0..<random.int(1..<4)).flatMap { _ in usual }
    let idle = [String](repeating: #"{"tick": 1}"#, count: random.int(0..<3))
    return (repeats + idle + (change.flatMap { extras[$0] }.map { [$0] } ?? [])).shuffled(using: &random)
  }

  private func joined(_ events: [String], ending: String = "\n") -> Bytes {
    Bytes(utf8: events.map { $0 + ending }.joined())
  }

  private mutating func crashlytics() -> [String: Bytes] {
    func hex(_ text: String) -> String { Bytes(utf8: text).hex }
    func pair(_ key: String) -> String { #"{"kv":{"key":"\#(hex(key))","value":"\#(hex(email))"}}"# }
    func line(_ text: String) -> String { #"{"log":{"msg":"\#(hex(text))","time":1}}"# }
    let folder =
      "Library/Caches/com.crashlytics.data/com.example.bank/v5/reports/\(pick("active", "processing"))/\(id(32))"
    let keys = [pair("user"), pair("search")]
    let took = random.int(1..<900)
    let lines = [line("login \(email) in \(took) ms"), line("searched for \(email)")]
    return [
      "\(folder)/user_\(pick("incremental", "compacted"))_kv.clsrecord": joined(
        events([keys[0]], adding: [.crashlyticsKey: keys[1]])),
      "\(folder)/log_\(pick("a", "b")).clsrecord": joined(
        events([lines[0]], adding: [.crashlyticsLog: lines[1]])),
    ]
  }

  private mutating func sentry() -> [String: Bytes] {
    let crumbs = events(
      [#"{"category":"auth","message":"signed in \#(email)"}"#],
      adding: [
        .sentryCategory: #"{"category":"http","message":"signed in \#(email)"}"#,
        .sentryMessage: #"{"category":"auth","message":"reset \#(email)"}"#,
      ])
    return [
      "Library/Caches/io.sentry/\(id(40))/\(pick("", "previous."))breadcrumbs.\(pick("1", "2")).state":
        joined(crumbs)
    ]
  }

  private mutating func amplitude() -> [String: Bytes] {
    let queued = events(
      [#"{"event_type":"Login","user_id":"\#(email)"}"#],
      adding: [
        .amplitudeEvent: #"{"event_type":"Search","user_id":"\#(email)"}"#,
        .amplitudeKey: #"{"event_type":"Login","event_properties":{"to":"\#(email)"}}"#,
      ])
    return [
      "Library/Application Support/amplitude/a.events.index/v2-\(random.int(0..<12))\(pick("", ".tmp"))":
        joined(queued, ending: "\0")
    ]
  }

  private mutating func segment() -> [String: Bytes] {
    let queued = events(
      [#"{"type":"track","event":"Login","properties":{"user":"\#(email)"}}"#],
      adding: [.segmentEvent: #"{"type":"track","event":"Ad","properties":{"user":"\#(email)"}}"#])
    let ending = pick("", ".temp")
    let batch =
      "{ \"batch\": [\n" + queued.joined(separator: ",\n") + (ending.isEmpty ? "\n" : #"],"sentAt":"now"}"#)
    return [
      "Library/Application Support/segment/key/\(random.int(0..<12))-segment-events\(ending)": Bytes(
        utf8: batch)
    ]
  }

  private mutating func datadog() -> [String: Bytes] {
    let queued = events(
      [#"{"type":"view","usr":{"email":"\#(email)"}}"#],
      adding: [.datadogKey: #"{"type":"view","context":{"email":"\#(email)"}}"#])
    let blocks = queued.flatMap {
      [Bytes(zeros: 2), Bytes(littleEndian: UInt32($0.utf8.count)), Bytes(utf8: $0)]
    }
    return [
      "Library/Caches/com.datadoghq/v2/\(id(64))/rum/\(pick("v2", "intermediate-v2"))/8\(id(11, of: "0123456789"))":
        Bytes(joining: blocks)
    ]
  }

  private mutating func mixpanel() throws -> [String: Bytes] {
    let queued = events(
      [#"{"event":"Login","properties":{"user":"\#(email)"}}"#],
      adding: [.mixpanelEvent: #"{"event":"Ad","properties":{"user":"\#(email)"}}"#])
    let inserts = queued.map { "INSERT INTO mixpanel_00ff_events VALUES(NULL, CAST('\($0)' AS BLOB), 0, 0);" }
    let sent = "DELETE FROM mixpanel_00ff_events WHERE id <= \(random.int(0..<queued.count + 1))"
    return try SQLiteWriter(
      "CREATE TABLE mixpanel_00ff_events(id integer primary key, data blob, time real, flag integer);"
        + inserts.joined() + sent
    )
    .files(at: "Library/00ff_MPDB.sqlite")
  }

  private mutating func transport() throws -> [String: Bytes] {
    var files: [String: Bytes] = [:]
    for source in ["1206"] + (change == .transportSource ? ["Performance"] : []) {
      let event: [String: Any] = [
        "GDTCOREventMappingIDKey": source,
        "GDTCOREventSerializedDataObjectBytesKey": Data(BiomeWriter.event([2: email])),
      ]
      files[
        "Library/Caches/google-sdks-events/GDTCORFlatFileStorage/gdt_event_data/1002/\(id(32))-3-17\(id(8, of: "0123456789"))-\(source)"
      ] = try keyedArchive(event)
    }
    return files
  }

  private mutating func ownFiles() throws -> [String: Bytes] {
    let capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
    let mixed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
    var lines = (0..<random.int(1..<30)).map { _ in
      "17:19:\(random.int(10..<60)) [Auth] login \(email) request \(id(8, of: capitals)) took \(random.int(1..<900)) ms"
    }
    if change == .logStatement { lines.append("17:20:00 [Ads] sending \(email) to partner") }
    var responses = [("payments/" + id(8, of: capitals), #"{"who":"\#(email)"}"#)]
    for _ in 0..<random.int(1..<4) {
      responses.append(("session/\(random.int(1000..<9999))", #"{"access_token":"\#(id(40, of: mixed))"}"#))
    }
    if change == .request { responses.append(("advertisers", #"{"who":"\#(email)"}"#)) }
    let inserts = responses.enumerated().map {
      "INSERT INTO cfurl_cache_response VALUES(\($0), 'https://api.bank.example/\($1.0)'); INSERT INTO cfurl_cache_receiver_data VALUES(\($0), 0, '\($1.1)');"
    }
    let cache = try SQLiteWriter(
      """
      CREATE TABLE cfurl_cache_response(entry_ID INTEGER PRIMARY KEY, request_key);
      CREATE TABLE cfurl_cache_blob_data(entry_ID INTEGER PRIMARY KEY, response_object, request_object);
      CREATE TABLE cfurl_cache_receiver_data(entry_ID INTEGER PRIMARY KEY, isDataOnFS, receiver_data);
      """ + inserts.joined())
    return cache.files(at: "Library/Caches/com.example.bank/Cache.db").merging([
      "Library/Caches/Logs/app.log": joined(lines)
    ]) { $1 }
  }
}
