import ResidueModel
import ResiduePlatform

/// Writes `SHA256SUMS`, so that `sha256sum -c` can confirm that the evidence has not changed since it was
/// read.
struct ChecksumList {
  private let file: OutputFile

  init(in root: OutputFolder) throws(UsageError) { file = try root.addFile("SHA256SUMS", suffix: "") }

  /// Adds a line for the file at `path`, which is relative to the evidence.
  func add(_ sha256: String, of path: String) throws(UsageError) {
    let escapes: [UInt8: Bytes] = [0x5C: "\\\\", 0x0A: "\\n", 0x0D: "\\r"]
    let escaped = Bytes(path.utf8.flatMap { escapes[$0].map(Array.init) ?? [$0] })
    // A backslash at the start of a line tells sha256sum that the name is escaped.
    let start: Bytes = escaped.count == path.utf8.count ? "" : "\\"
    try file.append(Bytes(joining: [start, Bytes(utf8: sha256), "  ", path == "-" ? "./-" : escaped, "\n"]))
  }

  func finish() throws(UsageError) { try file.flush() }
}
