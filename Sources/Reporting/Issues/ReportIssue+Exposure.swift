import ResidueModel

/// The texts that say how an attacker could reach an issue's data, and how a developer can reproduce the
/// issue.
extension ReportIssue {
  private static let extraction: String = "a full extraction of the device"

  /// Who could read the data, in a sentence or two. The text describes the easiest way to reach any of the
  /// findings.
  var exposure: String {
    let worst = findings[0]
    if isBundlePath(worst.path) { return "Anyone who downloads the app." }
    if worst.isStored(in: .keychain) {
      return rated.contains { $0.ruleID == .migratingItem }
        ? "Someone with an encrypted backup and its password, or with \(Self.extraction) and its Keychain."
        : "Someone with \(Self.extraction) and its Keychain."
    }
    if rated.contains(where: { $0.ruleID == .sharedFile }) {
      return
        "Anyone who has the unlocked device or a paired computer, since the app shares its Documents folder."
    }
    if worst.isStored(in: .pasteboard) {
      return "Any app that the user allows to paste, and someone with \(Self.extraction)."
    }
    return [reachOfBackups, protection].compactMap(\.self).joined(separator: " ")
  }

  private var reachOfBackups: String {
    let reaches = Set(rated.map(\.backup))
    let data = reaches.count > 1 ? "some of the data" : "the data"
    return if reaches.contains(.certain) {
      "Someone with a backup of the device, and with its password if it has one: \(data) was found in a backup."
    } else if reaches.contains(.likely) {
      "Someone with \(Self.extraction), and probably someone with a backup: \(data) is in a folder that iOS backs "
        + "up, and no exclusion was seen."
    } else if reaches == [.excluded] {
      "Only someone with \(Self.extraction), made with a jailbreak or a forensic tool. Backups leave the data out."
    } else {
      "Someone with \(Self.extraction). The evidence does not show whether backups hold the data too."
    }
  }

  /// A sentence on when an extraction can read the data, given the weakest data protection class (4 is None,
  /// 3 is CompleteUntilFirstUserAuthentication). Nil if an unknown class could be weaker than the known ones.
  private var protection: String? {
    let classes = rated.map(\.protectionClass)
    if classes.contains(4) { return "The data is not protected by the device's passcode." }
    guard !classes.contains(nil) else { return nil }
    return classes.contains(3)
      ? "An extraction can read it once the device has been unlocked after a restart."
      : "An extraction can read it only while the device is unlocked."
  }

  /// The steps to reproduce the worst finding without residue. ``command`` prints the same record.
  var reproduction: [String] {
    let worst = findings[0]
    let look =
      worst.isLive
      ? "Look at \(worst.fullLocation)."
      : "Search the bytes of \(worst.fullLocation). The data was deleted, so ordinary viewers do not show it."
    guard !isBundlePath(worst.path) else { return ["Unzip the app's IPA file.", look] }
    let labels = rated.compactMap(\.canary).uniqued().map { "“\($0)”" }
    let use =
      labels.isEmpty
      ? "Use the app with a test account"
      : "Use the app, and type in the test \(labels.count == 1 ? "value" : "values") \(labels.asList)"
    let then =
      isOfLogout
      ? ", then log out." : worst.isStored(in: .snapshot) ? ", then switch to another app." : "."
    let copy =
      if worst.isStored(in: .keychain) {
        "Export the Keychain of the test device."
      } else if worst.backup == .certain {
        "Back the device up, and open the backup."
      } else if app == nil || worst.outsideContainer == true {
        "Copy the file system of the test device or Simulator."
      } else {
        "Copy the app's container from the test device or Simulator."
      }
    return (belongsToIOS ? [] : [use + then]) + [copy, look]
  }

  /// The residue command that prints the worst finding's record. Words in capitals are placeholders for the
  /// reader.
  var command: String {
    let worst = findings[0]
    let search =
      worst.canary != nil
      ? " --canaries FILE" : worst.occurrences.first?.knownValue == true ? " --values-from SOURCE" : ""
    return Reviews.command(for: worst) + search
  }
}
