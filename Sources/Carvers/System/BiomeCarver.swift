import ResidueFormats
import ResidueModel

/// Reads Biome's streams (SEGB files), in which iOS records the notifications, intents and user activities of
/// all apps, and attributes each event to its app.
struct BiomeCarver: Carver {
  private static let kind: StoreKind = .init(
    id: "biome", title: "Activity streams", home: .device,
    advice: StoreAdvice(
      place: "the system's activity history",
      fix:
        "iOS records notifications, donated intents and user activities, and an app cannot clear all of these "
        + "records. Keep the value out of notification texts, intent parameters and NSUserActivity.",
      remnantFix: "iOS has marked the record as deleted, but has not erased it yet."))

  /// Maps the start of a stream's name, without its dots, to the protobuf fields that may hold an event's
  /// bundle id. `[1, 8]` means field 8 inside field 1.
  private static let appFields: KeyValuePairs<String, [[Int]]> = [
    "Notification": [[14]], "AppIntent": [[2]], "userNotificationEvents": [[1, 8], [1, 12]],
    "_DKEventApp": [[4, 3]],
  ]
  /// How many levels of nested protobuf messages are searched for a bundle id.
  private static let maxDepth: Int = 4

  /// Claims for the signatures of SEGB versions 1 and 2.
  static let signatureClaims: [Claim] = [
    .magic(BiomeStream.magic), .magic(BiomeStream.magic, at: BiomeStream.oldMagicOffset),
  ]

  let descriptor: CarverDescriptor = .init(
    kind: kind, summary: "Notifications, intents and user activities that iOS records for each app in Biome",
    claims: signatureClaims + [
      Claim.content { head, size in size >= 64 && !head.isAllZero && !PropertyList.isPropertyList(head) }
        .at("Biome/streams/*/*/local/*")
    ]
  ).setting(\.namesApps)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let stream = file.path.split(separator: "/").prefix { $0 != "local" }.last ?? ""
    let fieldPaths = Self.appFields.first { stream.filter { $0 != "." }.hasPrefix($0.key) }?.value ?? []
    var count = 0
    try BiomeStream.forEachEvent(in: file.bytes()) { event in
      count += 1
      let number = count
      var record = Record(
        location: [LocationStep(.row, "event \(number)")], fields: [Field("", .data(event.data))],
        state: event.isDeleted ? .remnant : .live, encodings: ["segb"])
      record.owner = Self.owner(of: event.data, at: fieldPaths, among: file.options.apps)
      try sink.emit(record)
    }
  }

  /// Returns the bundle id at one of `fieldPaths`. If there is none, as in a stream with an unknown layout,
  /// returns the least deeply nested value that is an installed app's id.
  private static func owner(of event: Bytes, at fieldPaths: [[Int]], among apps: AppDirectory) -> String? {
    let named = fieldPaths.lazy.compactMap { path in
      AppDirectory.bundleID(path.reduce(Value.data(event)) { Protobuf.field($1, of: $0) }?.bytes)
    }
    if let app = named.first { return app }
    var level = [event]
    for _ in 0..<maxDepth {
      level = level.flatMap { Protobuf.fields(of: $0) ?? [] }.compactMap(\.value.bytes)
      if let app = level.lazy.compactMap(AppDirectory.bundleID).first(where: apps.ids.contains) { return app }
    }
    return nil
  }
}
