import ResidueFormats
import ResidueModel

/// Reads the unified log, on a device or in a `.logarchive`, and gives each process's messages to its app.
struct UnifiedLogCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .log, summary: TextLogCarver.summary, claims: [.path("*.tracev3"), .magic(UnifiedLog.magic)]
  ).setting(\.recoversFreeSpace, \.namesApps)

  private struct Process {
    var app: String?
    var strings: LogStrings?

    var name: String { strings?.path.parts(separatedBy: "/").last?.string ?? "unknown process" }
  }

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    var processes: [Bytes?: Process] = [nil: Process()]
    func process(of executable: Bytes?) -> Process {
      let known = processes[executable] ?? Self.process(of: executable ?? Bytes(), near: file, sink: sink)
      processes[executable] = known
      return known
    }
    func strings(of image: Bytes?) -> LogStrings? { process(of: image).strings }
    try UnifiedLog.forEachChunk(in: file.source) {
      sink.wants(process(of: $0).app)
    } _: { chunk in
      let process = process(of: chunk.executable)
      guard sink.wants(process.app) else { return }
      let messages = chunk.isFirehose ? LogMessage.all(inFirehose: chunk.data) : []
      sink.count(liveRecords: max(messages.count, 1))
      // A name may stand in the format and its value in an argument. The bytes have whatever else is there.
      let lines = messages.flatMap { message in
        strings(of: chunk.image(withFormatOf: message))?.text(of: message).map { [$0] } ?? message.texts
      }
      let fields = [
        Field("", .text(Bytes(joining: lines.flatMap { [$0, "\n"] })), role: .message),
        Field("", .data(chunk.data), role: .unparsed),
      ]
      var record = Record(place: [.part(process.name)], fields: fields, trail: ["tracev3"], isCounted: false)
      record.owner = process.app
      try sink.emit(record)
    }
  }

  /// A device keeps `uuidtext` beside `diagnostics`, and an archive keeps its content at the top.
  private static func process(of executable: Bytes, near file: Artifact, sink: RecordSink) -> Process {
    let uuid = executable.hex.uppercased()
    var process = Process()
    for folder in ["../../uuidtext", "../uuidtext", "..", "."] where process.strings == nil {
      do {
        process.strings = try file.neighbour("\(folder)/\(uuid.prefix(2))/\(uuid.dropFirst(2))").map(
          LogStrings.init)
      } catch {
        sink.record(damage: .because("the uuidtext file of one of its processes is damaged"))
      }
    }
    let apps = file.options.apps
    process.app =
      process.strings.flatMap { apps.app(withExecutable: $0.path) } ?? apps.idsByExecutable[executable]
    return process
  }
}
