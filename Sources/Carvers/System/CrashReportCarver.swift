import ResidueFormats
import ResidueModel

/// Reads the reports that iOS writes when a process crashes or hangs.
struct CrashReportCarver: Carver {
  private static let kind: StoreKind = .init(
    id: "crash-report", title: "Crash reports", home: .device,
    advice: StoreAdvice(
      place: "a crash report",
      fix:
        "A crash report records the messages of fatalError, precondition and try!, the reason of an exception, "
        + "and the names of queues and threads. Users often share these reports. Keep the value out of error "
        + "messages and the names of queues and threads.",
      references: StoreKind.log.advice.references))

  let descriptor: CarverDescriptor = .init(
    kind: kind, summary: "Each app's crash and hang reports (.ips)",
    claims: ["*.ips", "*.ips.*"].map(Claim.magic("{").at)
  ).setting(\.recoversFreeSpace, \.namesApps)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let head = try file.source.read(at: 0, upTo: Claim.headSize)
    // The first line of a report is a JSON object that names the app.
    let header = JSONDocument.parse(head.slice(upTo: head.find("\n") ?? head.count)).value
    sink.owner = AppDirectory.bundleID(header["bundleID"]?.bytes)
    guard sink.wants(sink.owner) else { return }
    try TextLogCarver().carve(file, into: sink)
  }
}
