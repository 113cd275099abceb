import ResidueFormats
import ResidueModel

/// Reads what was copied to the pasteboard. Old iOS versions keep one property list, `pasteboardDB`, and
/// newer ones keep a file for each item.
struct PasteboardCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .pasteboard, summary: "Items copied to the pasteboard (clipboard)",
    claims: [.path("pasteboardDB"), .path("com.apple.Pasteboard/**/*"), .path("com.apple.UIKit.pboard/**/*")])

  /// The folder of the general pasteboard. Each pasteboard's folder is named with the SHA-1 of the
  /// pasteboard's name.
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
