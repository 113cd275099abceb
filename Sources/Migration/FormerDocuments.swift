import ResidueDetection
import ResidueModel

/// Reconstructs the locations that releases up to 1.2 gave to values in Firestore, the Realtime Database and
/// Isar, which they did not read as tables.
///
/// For example, today's `users › mara › password` was:
/// - `remote_document › entry value › #2 › #2 › password › #17` in Firestore
/// - `/server_cache//users/mara/password/` in the Realtime Database
extension Migration {
  private static let documentFormats: Set<String> = ["firestore", "realtime-database", "isar"]
  /// For each of Firestore's tables, the protobuf field numbers that lead to a document's keys and values.
  private static let firestoreEntries: [String: [String]] = [
    "remote_document": ["#2", "#2"], "mutation": ["#2", "#1", "#2"], "document_overlays": ["#1", "#2"],
  ]
  private static let firestoreIndexes: [String] = [
    "target_document", "document_target", "remote_document_read_time", "document_mutation", "index_entries",
  ]

  /// Returns whether the old release could not have reported `finding`, because detecting it needs a table or
  /// a field name that the old release did not parse.
  func wasUnable(toDetect finding: Finding) -> Bool {
    guard let format = documentFormat(of: finding), finding.canary == nil else { return false }
    // In a pending Realtime Database write, the name `password` may appear only in the path that is written
    // to, such as `/users/mara/password`.
    let isPending = finding.occurrences.allSatisfy { $0.structuredLocation.words.contains("pending write") }
    return format == "isar" || format == "realtime-database" && isPending
      || Rule.builtIn(finding.ruleID)?.has(.isColumn) == true
  }

  /// Returns every key path that the old release may have given a location in one of Firebase's databases.
  /// Returns nil for any other location.
  func documentSteps(of location: UnredactedLocation) -> [[LocationStep]]? {
    let decodings = location.provenance.decodings
    guard decodings.count > 1, decodings[0].format == "leveldb",
      unparsedFormats.contains(decodings[1].format),
      Self.documentFormats.contains(decodings[1].format)
    else { return nil }
    let count = decodings.count > 2 ? decodings[2].keysAbove : location.provenance.keyPath.count
    let keys = Array(location.provenance.keyPath.prefix(count))
    let inner = location.provenance.keyPath.dropFirst(count)
    // Skip unrealistically deep paths, which would only cost time.
    guard keys.count <= 16 else { return [] }
    let paths =
      decodings[1].format == "firestore"
      ? Self.firestoreSteps(to: keys) : Self.realtimeSteps(to: keys, at: location.label)
    return paths.map { $0.map(LocationStep.key) + inner }
  }

  /// Returns the possible former key paths of a Firestore value. The old release printed a key only if a rule
  /// recognised it, and otherwise printed the field number `#2`.
  private static func firestoreSteps(to keys: [LocationStep]) -> [[String]] {
    guard keys.first?.kind != .part else {
      return (firestoreIndexes + firestoreEntries.keys.sorted()).map { [$0, "entry key"] }
    }
    var paths: [[String]] = [[]]
    for (index, key) in keys.enumerated() {
      let map = index == 0 ? [] : ["#6", "#1"]
      let choices = key.kind == .index ? [["#9", "#1"]] : [map + [key.text], map + ["#2"]]
      paths = paths.flatMap { path in choices.prefix(paths.count < 8 ? 2 : 1).map { path + $0 } }
    }
    // An item that a pending write appends to an array is stored in a transform, under different field
    // numbers.
    let added: [[String]] = [
      ["mutation", "entry value", "#2", "#7", "#6", "#1", "#17"],
      ["document_overlays", "entry value", "#7", "#6", "#1", "#17"],
    ]
    let written: [[String]] = firestoreEntries.flatMap { table, fields in
      paths.flatMap { path in ["#17", "#18", "#2"].map { [table, "entry value"] + fields + path + [$0] } }
    }
    return keys.last?.kind == .index ? written + added : written
  }

  /// Returns the possible former key paths of a Realtime Database value. A cached value had its whole path as
  /// one key. In a pending write, the keys started at whatever level the app wrote to.
  private static func realtimeSteps(to keys: [LocationStep], at label: [LocationStep]) -> [[String]] {
    var ids = label.filter { $0.kind == .label }.map(\.text)[...]
    let table = (label.first?.text ?? "").split(separator: "/").map {
      $0 == "*" ? ids.popFirst() ?? "" : String($0)
    }
    let record = table + ids
    return [record + keys.map(\.text), record].flatMap { path in
      [["/server_cache//" + path.joined(separator: "/") + "/"], ["0", "o"]]
        + path.indices.flatMap { start in
          let rest = Array(path[start...])
          return [["0", "o"] + rest, ["0", "m"] + rest, ["0", "m", rest.joined(separator: "/")]]
        }
    }
  }

  /// Pairs each new finding in a Firebase or Isar store with all the old findings that it replaces. The old
  /// release reported `users/mara` and `users/noah` separately, and repeated a document's id for every index.
  func pairDocuments(_ pairs: inout FindingPairs, isSameFile: (Finding, Finding) -> Bool) {
    guard (pairs.all.map(\.new) + pairs.onlyNew).contains(where: { documentFormat(of: $0) != nil }) else {
      return
    }
    let paired = pairs.all.map(\.old)
    let unpaired = pairs.onlyOld
    var taken: Set<Int> = []
    func fits(_ old: Finding, _ new: Finding) -> Bool {
      guard documentFormat(of: new) != nil, (old.rule, old.canary) == (new.rule, new.canary),
        isSameFile(old, new),
        let oldOccurrence = old.occurrences.first,
        let last = new.occurrences.first?.structuredLocation.steps.last(where: { $0.kind != .index })
      else { return false }
      let hadNoName =
        oldOccurrence.structuredLocation.words.last { !$0.hasPrefix("#") }?.hasPrefix("entry ") ?? true
      return hadNoName || last.kind == .part || oldOccurrence.location.contains(last.text)
        || oldOccurrence.location == LocationTemplate.mask
    }
    func take(for new: Finding) -> [Finding] {
      let positions = unpaired.indices.filter { fits(unpaired[$0], new) }
      taken.formUnion(positions)
      return positions.map { unpaired[$0] }
    }
    pairs.all = pairs.all.map { (Self.joined([$0.old] + take(for: $0.new)) ?? $0.old, $0.new, $0.reason) }
    pairs.pair { new, _ in Self.joined(take(for: new) + paired.filter { fits($0, new) }) }
    pairs.onlyOld = unpaired.indices.filter { !taken.contains($0) }.map { unpaired[$0] }
  }

  private func documentFormat(of finding: Finding) -> String? {
    finding.occurrences.first?.trail.first {
      Self.documentFormats.contains($0) && unparsedFormats.contains($0)
    }
  }
}
