import ResidueModel
import ResiduePlatform

/// Writes the viewer's data as scripts, since a page opened from disk is not allowed to fetch JSON.
///
/// A part is one piece of JSON, such as some rows of a table. Small parts share a script, so that a phone
/// with 100,000 files does not need as many scripts: `viewer/data-3.js` holds
/// `residue.receive(3, [PART, PART, …])`.
final class ViewerStore {
  private static let scriptSize: Int = 256 << 10

  private let folder: OutputFolder
  private var script: (file: OutputFile, size: Int, parts: Int)?
  private(set) var scriptCount: Int = 0

  init(in folder: OutputFolder) { self.folder = folder }

  /// Writes a part and returns its address: the number of its script, and its index in that script.
  func add(part: Bytes) throws(UsageError) -> [Value] {
    if script == nil {
      script = (try folder.addFile("data-\(scriptCount)", suffix: ".js"), 0, 0)
      try script?.file.append(Bytes(utf8: "residue.receive(\(scriptCount),[\n"))
      scriptCount += 1
    }
    let address: [Value] = [.integer(Int64(scriptCount - 1)), .integer(Int64(script?.parts ?? 0))]
    try script?.file.append(part)
    try script?.file.append(",\n")
    script?.size += part.count
    script?.parts += 1
    if script?.size ?? 0 >= Self.scriptSize { try finish() }
    return address
  }

  func finish() throws(UsageError) {
    try script?.file.append("]);\n")
    try script?.file.flush()
    script = nil
  }
}
