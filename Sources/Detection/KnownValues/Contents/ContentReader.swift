import ResidueFormats
import ResidueModel

/// Splits one file into the locations that a logout compares: tables, the keys of a store or a document,
/// cached responses, or else the whole file. Whatever ``Housekeeping`` recognises is left out.
///
/// A file with `{"launches": 12, "recent": ["Tea"]}` gives only the location `recent`, since a counter is
/// housekeeping.
package final class ContentReader {
  /// The deepest key path that is followed. Anything nested further is compared as one value.
  private static let mostSteps: Int = 8
  private static let storesOfRecords: [StoreKind] = [
    .sqlite, .realm, .preferences, .keyValue, .propertyList, .urlCache, .webCache, .webStorage, .cookies,
  ]
  private static let keyColumns: Set<String> = ["key", "zkey"]
  private static let valueColumns: Set<String> = ["value", "zvalue"]

  private let path: String
  private let store: StoreKind?
  private let isOfSDK: Bool
  private var locations: [StoredLocation] = []
  /// The index in `locations` of each table, keyed by the table's identity.
  private var tables: [[String]: Int] = [:]

  /// Returns nil for a file that cannot hold user data. `app` is the id of the file's container.
  package init?(path: String, carver: String?, app: String?) {
    guard !Housekeeping.includes(file: path, carver: carver, app: app) else { return nil }
    self.path = path
    store = Self.storesOfRecords.first { $0.id == carver }
    isOfSDK = Housekeeping.isOfSDK(file: path)
  }

  /// Adds a record that the file's carver emitted. Deleted records are ignored.
  package func add(_ record: Record) {
    guard let store, record.state == .live, record.isCounted else { return }
    if store == .urlCache || store == .webCache { return addResponse(record) }
    let fields = record.fields.filter { !$0.isRowNumber && !Housekeeping.includes(column: $0.name) }
    if record.cookie != nil, let cookie = fields.first {
      return addValue(cookie.value, at: record.location + [.key(cookie.name)], fewestSteps: 2)
    }
    let table = record.identity.map(LocationStep.part)
    if fields.count == 1, fields[0].name.isEmpty {
      return addValue(fields[0].value, at: table, fewestSteps: store == .propertyList ? 0 : table.count + 1)
    }
    guard !Housekeeping.includes(table: record) else { return }
    if let key = fields.first(where: { Self.keyColumns.contains($0.name.lowercased()) })?.value.string,
      let value = fields.first(where: { Self.valueColumns.contains($0.name.lowercased()) })?.value
    {
      let first = locations.count
      addValue(value, at: table + [LocationStep(.label, key)], fewestSteps: table.count + 1)
      for index in first..<locations.count { locations[index].record = record.location }
    } else if let piece = Self.piece(ofItem: .list(fields.map(\.value)), seed: Self.hash(of: table)) {
      let index = tables[record.identity] ?? locations.count
      if index == locations.count {
        tables[record.identity] = index
        locations.append(StoredLocation(steps: table, fewestSteps: table.count, pieces: []))
      }
      locations[index].pieces.append(piece)
    }
  }

  /// Returns the file's locations. If `wasRead` is false, as for an encrypted database, the carver could not
  /// read the file and it is compared as a whole.
  package func finish(with source: any ByteSource, wasRead: Bool) -> [StoredLocation] {
    guard store == nil || !wasRead else { return locations }
    let head = (try? source.read(at: 0, upTo: 256)) ?? Bytes()
    if Self.mayBeJSON(head), source.size <= Limits.parsedBytes,
      let document = (try? source.readAll()).flatMap(Self.document)
    {
      addValue(document, at: [], fewestSteps: 0)
    } else if source.size > head.count
      || !Housekeeping.includes(
        .data(head.trimmed), named: path.split(separator: "/").last.map(String.init) ?? "", isOfSDK: isOfSDK),
      let content = Self.hash(of: source)
    {
      locations.append(
        StoredLocation(steps: [], fewestSteps: 0, pieces: [StoredLocation.Piece(content: content)]))
    }
    return locations
  }

  /// Adds a cached response under its host, so that all responses from one server become one finding.
  private func addResponse(_ record: Record) {
    let request = record.location
    guard let host = Location(request).host,
      let body = record.fields.first(where: { $0.name == "response body" })?.value,
      let content = Self.piece(ofItem: body, seed: 0)?.content
    else { return }
    locations.append(
      StoredLocation(
        steps: [LocationStep(.host, host)] + record.identity.map(LocationStep.part), fewestSteps: 1,
        record: request,
        pieces: [StoredLocation.Piece(content: content)]))
  }

  private func addValue(_ stored: Value, at steps: [LocationStep], fewestSteps: Int) {
    let value = steps.count < Self.mostSteps ? Self.decoded(stored) : stored
    var pieces: [StoredLocation.Piece] = []
    if let members = value.members, steps.count < Self.mostSteps {
      for member in members {
        let key = member.key.string
        guard store != .preferences || !steps.isEmpty || !Housekeeping.includes(preference: key) else {
          continue
        }
        // Only top-level preference keys are certainly chosen by a programmer. Other keys may be the user's
        // text, so they become labels, which a report masks unless they look like identifiers.
        let step = LocationStep(
          store == .preferences && !steps.contains(where: \.isName) ? .key : .label, key)
        addValue(member.value, at: steps + [step], fewestSteps: fewestSteps)
      }
    } else if let items = value.items {
      let seed = Self.hash(of: steps)
      pieces = items.compactMap { Self.piece(ofItem: $0, seed: seed) }
    } else if !Housekeeping.includes(
      value, named: steps.last?.text ?? "", isOfSDK: isOfSDK || SDK.writing(at: Location(steps)) != nil),
      let piece = Self.piece(ofItem: value, seed: Self.hash(of: steps))
    {
      pieces = [StoredLocation.Piece(content: piece.content)]
    }
    guard !pieces.isEmpty else { return }
    locations.append(StoredLocation(steps: steps, fewestSteps: min(fewestSteps, steps.count), pieces: pieces))
  }

  /// Returns the JSON, binary property list or keyed archive that `value` contains, or else `value` itself.
  private static func decoded(_ value: Value) -> Value {
    let tree = value.bytes.flatMap(document) ?? value
    return KeyedArchive.resolve(tree) ?? tree
  }

  private static func document(in bytes: Bytes) -> Value? {
    if bytes.hasPrefix(PropertyList.binaryMagic) { return try? PropertyList.parse(bytes) }
    guard mayBeJSON(bytes), case let parsed = JSONDocument.parse(bytes), parsed.isComplete else {
      return nil
    }
    return parsed.value
  }

  private static func mayBeJSON(_ bytes: Bytes) -> Bool {
    bytes.first { !$0.isSpace }.map { $0.is("{") || $0.is("[") } == true
  }

  /// Hashes a row or a list item by its text and data alone, so that a row counts as kept even if the logout
  /// set a flag in it. An item without text or data is hashed by its numbers, and gives nil if it has none.
  private static func piece(ofItem item: Value, seed: Int) -> StoredLocation.Piece? {
    var texts: Int = 0
    var numbers: Int = 0
    var wording: Int = 0
    // The hashes are summed, because the order of a map's members changes each time that an app writes it.
    func visit(_ value: Value) {
      switch value {
      case .null, .bool, .reference: break
      case .integer(let number): numbers &+= Bytes(utf8: String(number)).valueHash
      case .real(let number), .date(let number): numbers &+= Bytes(utf8: String(number.bitPattern)).valueHash
      case .data(let bytes): if !bytes.isEmpty { texts &+= bytes.valueHash }
      case .stream(let stream): texts &+= hash(of: stream.source) ?? 0
      case .list(let items): items.forEach(visit)
      case .map(let members): for member in members { visit(member.value) }
      case .text(let text):
        guard !text.isEmpty else { break }
        texts &+= text.valueHash
        wording &+= Bytes(utf8: LocationTemplate.of(text.slice(upTo: 128).string)).valueHash
      }
    }
    visit(item)
    guard texts != 0 || numbers != 0 else { return nil }
    return StoredLocation.Piece(content: seed &+ (texts == 0 ? numbers : texts), wording: wording)
  }

  private static func hash(of steps: [LocationStep]) -> Int {
    steps.reduce(0) { Bytes(utf8: $1.text).valueHash(after: $0) }
  }

  /// Hashes a whole file. Returns nil if it is empty, all zeros or unreadable; the last is already reported
  /// as a gap.
  private static func hash(of source: any ByteSource) -> Int? {
    var hash: Int = 0
    var isBlank: Bool = true
    for offset in stride(from: 0, to: source.size, by: 1 << 20) {
      guard let chunk = try? source.read(at: offset, upTo: 1 << 20) else { return nil }
      hash = chunk.valueHash(after: hash)
      isBlank = isBlank && chunk.isAllZero
    }
    return isBlank ? nil : hash
  }
}

extension Bytes {
  /// Returns a hash of these bytes that is seeded with the hash `earlier`.
  func valueHash(after earlier: Int) -> Int { Int(truncatingIfNeeded: quickHash(seed: earlier)) }
}
