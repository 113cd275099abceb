import ResidueModel

/// All that is known of where a match lies, once the passes have run. It is not yet redacted.
package struct FinishedPlace {
  package let rule: RuleID
  /// See ``Match/fittingRules``.
  package let fittingRules: [RuleID]
  package let canary: String?
  package let path: String
  package let site: Site
  /// The id of its container, if that has one.
  package var container: String?
  /// Whether nothing but the device's list of apps gives that id.
  package var isNamedOnlyByDevice: Bool = false

  package init(of match: Match, at path: String, by detector: Detector) {
    rule = detector.rules[match.rule].ruleID
    fittingRules = match.fittingRules.map { detector.rules[$0].ruleID }
    canary = match.canary.map { detector.canaries[$0].label }
    (self.path, site) = (path, match.site)
  }

  package func spelling(by scrubber: Scrubber) -> Fingerprint.Spelling {
    Fingerprint.Spelling(
      path: scrubber.scrub(path),
      steps: (scrubber.scrub(site.identity.map(Step.part)) + scrubber.scrub(site.keyPath)).map(\.text),
      app: (site.owner ?? container).map(scrubber.scrub(appID:)))
  }
}
