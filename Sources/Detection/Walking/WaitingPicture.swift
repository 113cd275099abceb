import ResidueModel

/// A saved location in a file, from which a follow-up job can resume the walk.
struct WalkBookmark: Codable, Sendable {
  let identity: [String]
  let label: [LocationStep]
  let owner: String?
  let keyPath: [LocationStep]
  let decodings: [DecodedLayer]
  let mode: SearchMode

  /// An id that all bookmarks in the same column share. Live and deleted rows count as separate columns.
  var column: String {
    LocationTemplate.of((identity + keyPath.map(\.text)).joined(separator: "\0")) + "\(mode.isRemnant)"
  }
}

/// A picture, or a PDF's scanned pages, waiting for text recognition.
///
/// The pictures to read are chosen once all files have been walked, so that the choice does not depend on how
/// the files were divided among the workers.
package struct WaitingPicture: Codable, Sendable {
  /// The entries that identify the picture in the ledger of unread content: one, or one for each scanned
  /// page.
  package let items: [UnreadContentLedger.Item]
  /// The bytes of an embedded picture. Nil if the picture is the whole file, which can be read again.
  package var content: Bytes?
  let carver: String
  /// The locations of an embedded picture in its file. Empty if the picture is the whole file.
  var bookmarks: [WalkBookmark] = []
}
