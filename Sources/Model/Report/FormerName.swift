/// The rule id and fingerprints that an earlier release of residue gave a finding, as computed by
/// `Migration`. They are never printed, because they may hash a value that is now redacted.
package struct FormerName: Hashable, Sendable {
  /// The app that the earlier release attributed the finding to.
  package enum Holder: Hashable, Sendable {
    /// The same app as now.
    case same
    /// The app whose container holds the file, whereas the finding now belongs to the app that its record
    /// names.
    case file
    /// A container whose app was not identified.
    case namelessContainer
    case noContainer
  }

  package let rule: RuleID
  package let fingerprint: String
  package let placeFingerprint: String
  package let holder: Holder
  /// The last release that used this rule id and these fingerprints.
  package let release: Release

  package init(rule: RuleID, fingerprint: String, placeFingerprint: String, holder: Holder, release: Release)
  {
    self.rule = rule
    self.fingerprint = fingerprint
    self.placeFingerprint = placeFingerprint
    self.holder = holder
    self.release = release
  }
}
