import ResidueDetection
import ResidueModel

/// The settings of a scan, as plain values that can be sent to a worker process.
package struct ScanOptions: Codable {
  /// The path of the evidence, which is only ever read.
  package var path: String
  /// The test values that were typed into the app.
  package var canaries: [Canary] = []
  /// The labels of the control canaries, which the app is meant to store. A control is never a finding, and a
  /// missing control makes the scan incomplete. Nil uses the configuration's controls.
  package var controls: [String]?
  /// Whether a missing control canary makes the scan incomplete. False for a test step that runs before the
  /// app stores its ``controls``.
  package var requiresControls: Bool = true
  /// The name of this scan among those that `merge` combines, such as `Checkout`. Nil uses the evidence's
  /// name.
  package var part: String?
  /// The bundle ids or globs of the apps to scan, along with their groups and plug-ins. Empty scans all apps.
  package var apps: [String] = []
  /// Whether to read a device image's read-only system volume, where no app can write.
  package var readsSystemVolume: Bool = false
  /// The only files to read, when one finding is looked up again. Nil reads all files.
  var files: FindingFiles?
  /// Whether the report may show the values that were found, unredacted.
  package var reveal: Bool = false
  /// Whether excerpts show each found value's length, and the first and last characters of a long value.
  package var partial: Bool = false
  /// The command line to print on the report's cover. Nil if the scan was started through the library.
  package var command: [CommandWord]?
  /// Whether the report embeds the images of app snapshots even without ``reveal``.
  package var embedSnapshots: Bool = false
  /// Whether the scan may pass even though it has gaps.
  package var allowGaps: Bool = false
  /// The lowest severity that fails the run. Nil means that no finding fails it.
  package var failOn: Severity? = .medium
  /// Tesseract's language codes, joined by `+`. Nil turns OCR off, and every snapshot that is not blank then
  /// becomes a gap.
  package var ocrLanguage: String? = "eng"
  /// Which pictures, besides snapshots, are read with OCR. None are if ``ocrLanguage`` is nil.
  package var pictures: PictureReading = .auto
  /// The number of files to read in parallel. Nil uses every processor.
  package var jobs: Int?
  /// The 64-byte keys that the user gave for encrypted Realm databases.
  package var realmKeys: [Bytes] = []
  /// The paths of Keychain exports to audit along with the evidence. An export is objection's JSON, a
  /// decrypted plist or a UFED plist.
  package var keychains: [String] = []
  /// Values to search for that come from reference evidence, such as a capture or a logout's signed-in copy.
  var known: ReferenceValues = .init()
  /// In a logout's scans, the hashes of the values in the fresh install. Nil in any other scan.
  package var freshHashes: Set<Int>?
  /// Whether to keep every location of a canary, as `search` does, and not only enough to show the leak.
  var listsEveryLocation: Bool = false
  /// Whether the walker uses its caches. False only in the test that the caches change no result.
  package var usesCaches: Bool = true
}
