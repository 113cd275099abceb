import ResidueDetection
import ResidueModel

/// The matches in one file, in the name of one folder or link, or in one Keychain.
struct FileMatches {
  /// A folder's ends with `/`.
  let path: String
  let container: Int?
  var carver: String = StoreKind.file.id
  /// Nil for a name, and for the Keychain.
  var result: FileResult?
  var matches: [Match]

  var isKeychain: Bool { carver == StoreKind.keychain.id && result == nil }
}

extension Match {
  func severity(by detector: Detector) -> Severity {
    let rule = detector.rules[self.rule]
    return rule.isRatedByTeam ? rule.severity : min(rule.severity, self.ceiling ?? .critical)
  }
}
