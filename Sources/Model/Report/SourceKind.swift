/// What kind of evidence a source is.
package enum SourceKind: String, Sendable {
  case container, xcappdata, bundle, folder, simulator, image, backup, file
}

extension SourceDescription {
  /// Nil for a kind that a later release added.
  package var sourceKind: SourceKind? { SourceKind(rawValue: kind) }
}

extension SourceDescription {
  /// Whether it has iOS's own files around the apps' containers.
  package var isOfDevice: Bool { [.image, .backup, .simulator].contains(sourceKind) }
}

extension App {
  /// Whether a bundle id or a group id is one of Apple's own.
  package static func isApples(_ id: String) -> Bool {
    ["", "group.", "systemgroup."].contains { id.hasPrefix($0 + "com.apple.") }
  }
}
