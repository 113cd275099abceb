import ResidueDetection
import ResidueModel

/// What a scan is asked to do, as plain values that can be sent to a worker.
package struct ScanOptions: Codable {
  /// The evidence. It is never written to.
  package var path: String
  /// Values that were typed into the app.
  package var canaries: [Canary] = []
  /// The labels of canaries that the app is meant to store. They are no findings, and one that is not found
  /// makes the scan incomplete. Nil takes those of the configuration.
  package var controls: [String]?
  /// False for a step that comes before the app stores its ``controls``. One that is there is still no finding.
  package var requiresControls: Bool = true
  /// The scan's name within its run, such as `Checkout`. Nil leaves that to the source's name.
  package var part: String?
  /// Bundle ids or globs to scan, with their groups and plug-ins. Empty scans everything.
  package var apps: [String] = []
  /// Whether a device image's ``SystemVolume`` is read.
  package var readsSystemVolume: Bool = false
  /// If it is set, no other file is read.
  var files: FindingFiles?
  /// Whether the report may hold the values that were found.
  package var reveal: Bool = false
  /// Whether excerpts show each found value's length, and the ends of a long one.
  package var partial: Bool = false
  /// The command that asked for the scan, for the report's cover. Nil if the library was called.
  package var command: [CommandWord]?
  /// Whether the report holds pictures of snapshots even without ``reveal``.
  package var embedSnapshots: Bool = false
  /// Whether gaps alone still let the report pass.
  package var allowGaps: Bool = false
  /// The severity that fails the report, or nil for none.
  package var failOn: Severity? = .medium
  /// Tesseract's language codes joined by `+`. Nil switches OCR off, which makes screens with content gaps.
  package var ocrLanguage: String? = "eng"
  /// Which pictures are read, besides snapshots. With no ``ocrLanguage``, none is.
  package var pictures: PictureReading = .auto
  /// How many files are read at once. Nil uses every processor.
  package var jobs: Int?
  /// Keys to open your own encrypted Realms with, of 64 bytes each.
  package var realmKeys: [Bytes] = []
  /// The paths of Keychain exports to audit with the evidence: objection's JSON, or a decrypted or UFED plist.
  package var keychains: [String] = []
  /// Values of other sources to search for.
  var known: KnownValues = .init()
  /// See ``Detector/freshHashes``.
  package var freshHashes: Set<Int>?
  /// See ``Detector/listsEveryPlace``.
  var listsEveryPlace: Bool = false
  /// See ``Detector/usesCaches``.
  package var usesCaches: Bool = true
}
