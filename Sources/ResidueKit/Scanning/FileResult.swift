import ResidueEssentials

/// What a worker learned of one file and its companions. It holds found values, so it is no report yet.
struct FileResult: Codable {
  let file: FileID
  /// Nil when no carver claimed the file.
  var carver: String?
  var status: ArtifactStatus = .read
  var damage: [String] = []
  var sightings: [Sighting] = []
  var records: Int = 0
  var size: Int = 0
  var modified: Int?
  var sha256: String?
  var protectionClass: Int?
  var backup: BackupReach?
  var detail: String?
  var inventory: [InventoryItem]?
  var picture: Picture?

  /// Most files of a device are none of these, and are only counted.
  var isWorthReporting: Bool { isArtifact || !damage.isEmpty }

  var isArtifact: Bool { carver != nil || status == .encrypted || !sightings.isEmpty }

  /// Takes over what a carver said about the file.
  mutating func take(_ sink: RecordSink) {
    add(damage: sink.damage)
    (records, detail, picture) = (sink.liveRecords, sink.detail, sink.picture)
    inventory =
      sink.inventory.isEmpty ? nil : sink.inventory.sorted { ($0.kind, $0.name) < ($1.kind, $1.name) }
    if !damage.isEmpty {
      status = sink.hasRecords || picture != nil ? .partial : .unreadable
    } else if sink.isEncrypted {
      status = .encrypted
    }
  }

  mutating func add(damage reasons: [String]) {
    for reason in reasons where damage.count < 3 && !damage.contains(reason) { damage.append(reason) }
  }
}

/// A ``Hit`` in the form that crosses from a worker to the report.
struct Sighting: Codable {
  var rule: Int
  let canary: Int?
  let value: Data
  let storedForm: Data?
  let state: DataState
  let identity: [String]
  let label: [String]
  let keyPath: [String]
  let trail: [String]
  let detail: String?
  let box: Box?
  /// How often the same value stands at the same kind of place in this file.
  var count: Int = 1

  init(_ hit: Hit) {
    (rule, canary, value, storedForm) = (
      hit.rule, hit.canary, Data(hit.value), hit.storedForm.map { Data($0) }
    )
    (state, identity, label, keyPath) = (hit.state, hit.identity, hit.label, hit.keyPath)
    (trail, detail, box) = (hit.trail, hit.detail, hit.box)
  }
}

/// The results of some work, and how much was read for it.
struct Harvest: Codable {
  var results: [FileResult] = []
  var files: Int = 0
  var bytes: Int = 0

  mutating func add(_ other: Harvest) {
    results += other.results
    files += other.files
    bytes += other.bytes
  }
}
