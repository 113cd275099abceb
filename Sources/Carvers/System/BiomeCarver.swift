import ResidueFormats
import ResidueModel

/// Reads the streams in which iOS records what apps show and do.
struct BiomeCarver: Carver {
  private static let kind: StoreKind = .init(
    id: "biome", title: "Biome", home: .device,
    advice: StoreAdvice(
      place: "the system's activity history",
      fix:
        "iOS records notifications, donated intents and user activities, and an app cannot clear all of it. "
        + "Keep the value out of notification texts, intent parameters and NSUserActivity.",
      remnantFix: "iOS has marked the record as deleted and has not yet erased it."))

  /// The field that names the app, by how a stream's name starts once its dots are gone.
  private static let appFields: KeyValuePairs<String, Int> = ["Notification": 14, "AppIntent": 2]

  let descriptor: CarverDescriptor = .init(
    kind: kind, summary: "Biome's streams of notifications, intents and activities, by app",
    claims: [
      .magic(BiomeStream.magic), .magic(BiomeStream.magic, at: BiomeStream.oldMagicOffset),
      Claim.content { head, size in size >= 64 && !head.isAllZero && !PropertyList.isPropertyList(head) }
        .at("Biome/streams/*/*/local/*"),
    ]
  ).namingApps()

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let stream = file.path.split(separator: "/").drop { $0 != "streams" }.dropFirst(2).first ?? ""
    let appField = Self.appFields.first { stream.filter { $0 != "." }.hasPrefix($0.key) }?.value
    var count = 0
    try BiomeStream.forEachEvent(in: file.bytes()) { event in
      count += 1
      let number = count
      var record = Record(
        place: [Step(.row, "event \(number)")], fields: [Field("", .data(event.data))],
        state: event.isDeleted ? .remnant : .live, trail: ["segb"])
      let ids = (Protobuf.fields(of: event.data) ?? []).compactMap { field in
        AppDirectory.bundleID(field.value.bytes).map { (number: field.number, id: $0) }
      }
      record.owner =
        (ids.first { $0.number == appField } ?? ids.first { file.options.apps.ids.contains($0.id) })?.id
      try sink.emit(record)
    }
  }
}
