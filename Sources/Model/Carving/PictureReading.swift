/// Which pictures, apart from snapshots, a scan searches for text and barcodes.
package enum PictureReading: String, Codable, Sendable, CaseIterable {
  /// Every picture outside an app's bundle, with no limit on their number.
  case all
  /// Pictures that appear to contain text or a barcode, up to ``Limits/pictures`` in each container.
  case auto
  /// No pictures. The skipped pictures are counted in ``Coverage/notRead``.
  case none
}
