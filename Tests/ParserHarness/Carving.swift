import ResidueCarvers
import ResidueModel

/// What the built-in carvers make of one file in memory.
package struct Carving {
  /// The id of the carver that claimed the file.
  package let carver: String?
  package let records: [Record]
  package let sink: RecordSink

  package init(_ path: String, among files: [String: Bytes], options: CarvingOptions = CarvingOptions()) {
    let bytes = files[path] ?? Bytes()
    let components = Bytes(utf8: path).parts(separatedBy: 0x2F)
    let carver = BuiltInCarvers.all.first {
      $0.descriptor.claims.contains {
        $0.matches(path: components, head: bytes.slice(upTo: Claim.headSize), size: bytes.count)
      }
    }
    var records: [Record] = []
    let sink = RecordSink { records.append($0) }
    let file = Artifact(
      path: path, source: MemorySource(bytes), neighbours: MemoryNeighbourhood(of: path, among: files),
      options: options)
    do { try carver?.carve(file, into: sink) } catch {
      sink.record(damage: .system(FormatError.reason(for: error)))
    }
    self.carver = carver?.descriptor.id
    self.records = records
    self.sink = sink
  }

  package init(_ path: String, _ bytes: Bytes) { self.init(path, among: [path: bytes]) }
}
