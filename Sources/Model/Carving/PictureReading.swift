/// Which pictures a scan reads by OCR and for barcodes, besides snapshots.
package struct PictureReading: RawRepresentable, Codable, Sendable, Hashable, CaseIterable {
  package let rawValue: String

  /// Every one outside an app's bundle, however many there are.
  package static let all: PictureReading = .init(name: "all")
  /// Those that look as if they hold text or a code, up to 50 in each container.
  package static let auto: PictureReading = .init(name: "auto")
  /// None. They are counted in ``Coverage/notRead``.
  package static let none: PictureReading = .init(name: "none")
  /// From the most to the fewest.
  package static let allCases: [PictureReading] = [.all, .auto, .none]

  private init(name: String) { rawValue = name }

  package init?(rawValue: String) {
    guard let known = Self.allCases.first(where: { $0.rawValue == rawValue }) else { return nil }
    self = known
  }
}
