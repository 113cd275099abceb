import ResidueFormats
import ResidueModel

/// Reads what was copied: one property list in old systems, a file for each item in newer ones.
struct PasteboardCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .pasteboard, summary: "Copied items in com.apple.Pasteboard and pasteboardDB",
    claims: [.path("pasteboardDB"), .path("com.apple.Pasteboard/**/*"), .path("com.apple.UIKit.pboard/**/*")])

  /// A board's folder is the SHA-1 of its name.
  private static let generalFolder: String = HashFunction.sha1.hash("com.apple.UIKit.pboard.general").hex

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    if file.name == "pasteboardDB" || file.name == "Manifest.plist" {
      try sink.emit(document: file.bytes())
      return
    }
    let isGeneral = file.path.split(separator: "/").contains(Self.generalFolder[...])
    let item = Field("copied item", .stream(Value.Stream(file.source)), role: .part)
    try sink.emit(Record(identity: [isGeneral ? "general pasteboard" : "named pasteboard"], fields: [item]))
  }
}
