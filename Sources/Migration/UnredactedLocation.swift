import ResidueDetection
import ResidueModel

/// Everything that a scan knows about a match's location after judging. ``Migration`` computes the match's
/// former fingerprints from it. It is not redacted, so it must never be printed.
package struct UnredactedLocation {
  let rule: RuleID
  /// Every rule that fits the value, most specific first.
  let fittingRules: [RuleID]
  let canary: String?
  let path: String
  let provenance: Provenance
  /// The record's location within its file, such as a table and a row.
  let label: [LocationStep]
  /// The id of the file's container, or nil if it has none.
  let container: String?
  /// Whether the container's id is known only from the device's list of apps.
  let isNamedOnlyByDevice: Bool
  /// Whether the container's id is known only from a forensic tool's output.
  package var isNamedOnlyByVendor: Bool = false
  /// For shared files in a logical extraction, the real folder that `path` shows as `Documents`. Otherwise
  /// nil.
  package var sharedDocuments: String?

  package init(
    of match: Match, at path: String, in container: String?, isNamedOnlyByDevice: Bool, by detector: Detector
  ) {
    rule = detector.rules[match.rule].ruleID
    fittingRules = match.fittingRules.map { detector.rules[$0].ruleID }
    canary = match.canary.map { detector.canaries[$0].label }
    provenance = match.provenance
    label = match.label
    self.path = path
    self.container = container
    self.isNamedOnlyByDevice = isNamedOnlyByDevice
  }
}
