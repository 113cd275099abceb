/// What kind of evidence a source is.
package enum SourceKind: String, Sendable {
  case container, xcappdata, bundle, folder, simulator, image, backup, file
}

extension SourceDescription {
  /// Nil for a kind that a later release added.
  package var sourceKind: SourceKind? { SourceKind(rawValue: kind) }
}
