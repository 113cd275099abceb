import ResidueFormats
import ResidueModel

/// Reads the unified log (`.tracev3`), from a device image or a `.logarchive`, and attributes each process's
/// messages to its app.
struct UnifiedLogCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .log, summary: TextLogCarver.summary, claims: [.path("*.tracev3"), .magic(UnifiedLog.magic)]
  ).setting(\.recoversFreeSpace, \.namesApps)

  private struct Process {
    /// The app's bundle id, or nil if the process belongs to no app in the evidence.
    var app: String?
    /// The executable's format strings, or nil if its `uuidtext` file is missing.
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
      // The log stores a format string such as `token=%@` apart from its arguments. They are joined, so that
      // rules see the name beside the value. The chunk's raw bytes are searched too, for whatever was not
      // parsed.
      let lines = messages.flatMap { message in
        strings(of: chunk.image(withFormatOf: message))?.text(of: message).map { [$0] }
          ?? message.stringArguments
      }
      let fields = [
        Field("", .text(Bytes(joining: lines.flatMap { [$0, "\n"] })), role: .message),
        Field("", .data(chunk.data), role: .unparsed),
      ]
      var record = Record(
        location: [.part(process.name)], fields: fields, encodings: ["tracev3"], isCounted: false)
      record.owner = process.app
      try sink.emit(record)
    }
  }

  /// Looks up the format strings and the app of the executable that has the given UUID. A device keeps the
  /// strings in `uuidtext`, beside the `diagnostics` folder. A `.logarchive` keeps them at its top level.
  private static func process(of executable: Bytes, near file: Artifact, sink: RecordSink) -> Process {
    let uuid = executable.hex.uppercased()
    var process = Process()
    for folder in ["../../uuidtext", "../uuidtext", "..", "."] where process.strings == nil {
      do {
        process.strings = try file.neighbour("\(folder)/\(uuid.prefix(2))/\(uuid.dropFirst(2))").map(
          LogStrings.init)
      } catch {
        sink.record(
          damage: .because("the uuidtext file with the format strings of a logging process is damaged"))
      }
    }
    let apps = file.options.apps
    process.app =
      process.strings.flatMap { apps.app(withExecutable: $0.path) } ?? apps.idsByExecutable[executable]
    return process
  }
}
