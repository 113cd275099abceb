/// The kinds of evidence that can be scanned.
package enum SourceKind: String, Sendable {
  case container, xcappdata, bundle, folder, simulator, image, backup, file
}

extension SourceDescription {
  /// The kind of evidence. Nil for an unknown kind, as in a report from a later release.
  package var sourceKind: SourceKind? { SourceKind(rawValue: kind) }

  /// Whether the evidence includes iOS's own files as well as the apps' containers.
  package var isOfDevice: Bool { [.image, .backup, .simulator].contains(sourceKind) }
}

extension App {
  /// Returns whether a bundle id or group id belongs to Apple.
  package static func isApples(_ id: String) -> Bool {
    ["", "group.", "systemgroup."].contains { id.hasPrefix($0 + "com.apple.") }
  }
}
