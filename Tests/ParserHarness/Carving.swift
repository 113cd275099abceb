import ResidueCarvers
import ResidueModel

/// What the built-in carvers make of one file in memory.
package struct Carving {
  private static let dispatch: CarverDispatch = CarverDispatch(BuiltInCarvers.all)

  /// The id of the carver that claimed the file.
  package let carver: String?
  package let records: [Record]
  package let sink: RecordSink

  package init(_ path: String, among files: [String: Bytes], options: CarvingOptions = CarvingOptions()) {
    let bytes = files[path] ?? Bytes()
    let components = Bytes(utf8: path).parts(separatedBy: 0x2F)
    let carver = Self.dispatch.entry(for: components, start: bytes, size: bytes.count)?.carver
    var records: [Record] = []
    let sink = RecordSink { records.append($0) }
    let file = Artifact(
      path: path, source: MemorySource(bytes),
      neighbours: InMemoryNearbyFiles(of: path, among: files.mapValues { bytes in { MemorySource(bytes) } }),
      options: options)
    if let carver { sink.run(carver, on: file) }
    self.carver = carver?.descriptor.id
    self.records = records
    self.sink = sink
  }

  package init(_ path: String, _ bytes: Bytes) { self.init(path, among: [path: bytes]) }

  /// Throws unless a carver claimed the file and read records from it without damage.
  package func requireRecords() throws(FormatError) {
    guard carver != nil else { throw .because("no carver claims the file") }
    if let damage = sink.problems.errors.first { throw damage }
    guard sink.hasRecords || sink.isEncrypted else { throw .because("the carver read nothing") }
  }
}
