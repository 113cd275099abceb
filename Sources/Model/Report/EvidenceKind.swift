/// The kinds of evidence that can be scanned.
package enum EvidenceKind: String, Sendable {
  case container, xcappdata, bundle, folder, simulator, image, backup, file
}

extension SourceDescription {
  /// The kind of evidence. Nil for an unknown kind, as in a report from a later release.
  package var evidenceKind: EvidenceKind? { EvidenceKind(rawValue: kind) }

  /// Whether the evidence includes iOS's own files as well as the apps' containers.
  package var isOfDevice: Bool { [.image, .backup, .simulator].contains(evidenceKind) }
}

extension App {
  /// Returns whether a bundle id or group id belongs to Apple.
  package static func belongsToApple(_ id: String) -> Bool {
    ["", "group.", "systemgroup."].contains { id.hasPrefix($0 + "com.apple.") }
  }
}
