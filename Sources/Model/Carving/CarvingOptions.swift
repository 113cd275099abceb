/// The settings of a scan that affect carvers.
package struct CarvingOptions: Sendable {
  /// Tesseract's language codes joined by `+`, or nil when OCR is switched off.
  package var ocrLanguage: String? = "eng"
  package var pictureReading: PictureReading = .auto
  /// Whether to include each app-switcher snapshot in the report or the extraction, and at what size.
  package var pictures: PictureRequest = .none
  /// Whether the carvers run for `extract`, which needs no OCR and so reports no gap when OCR is unavailable.
  package var isExtracting: Bool = false
  package var apps: AppDirectory = .init()

  package enum PictureRequest: Sendable { case none, preview, fullSize }

  package init() {}
}
