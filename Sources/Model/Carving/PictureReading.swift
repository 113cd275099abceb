/// Which pictures a scan reads by OCR and for barcodes, besides snapshots.
package enum PictureReading: String, Codable, Sendable, CaseIterable {
  /// Every one outside an app's bundle, however many there are.
  case all
  /// Those that look as if they hold text or a code, up to ``Limits/pictures`` in each container.
  case auto
  /// None. They are counted in ``Coverage/notRead``.
  case none
}
