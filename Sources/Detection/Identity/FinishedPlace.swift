import ResidueModel

/// All that is known of where a match lies, once the passes have run. It is not yet redacted.
package struct FinishedPlace {
  package let rule: RuleID
  /// See ``Match/fittingRules``.
  package let fittingRules: [RuleID]
  package let canary: String?
  package let path: String
  package let site: Match.Site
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

  /// `keyPath` may stand in for the site's own.
  package func spelling(by scrubber: Scrubber, with masks: Masks = .standard, keyPath: [Step]? = nil)
    -> Fingerprint.Spelling
  {
    let steps =
      scrubber.scrub(site.identity.map(Step.part), with: masks)
      + scrubber.scrub(keyPath ?? site.keyPath, with: masks)
    let app = (site.owner ?? container).map { masks.contains(.respellings) ? scrubber.scrub(appID: $0) : $0 }
    return Fingerprint.Spelling(path: scrubber.scrub(path, with: masks), steps: steps.map(\.text), app: app)
  }
}
