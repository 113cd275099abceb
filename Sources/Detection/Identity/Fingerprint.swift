import ResidueFormats
import ResidueModel

/// A finding's stable id: a hash of its rule, canary label, app, path and key path.
///
/// Ids, numbers and dates are replaced by placeholders first, so `tmp/<one UUID>.json` and
/// `tmp/<another UUID>.json` give the same fingerprint. Baselines store fingerprints, so the way they are
/// computed must never change.
package struct Fingerprint {
  /// The path, location steps and app that go into the hash. Found values must be masked in them before the
  /// fingerprint is printed, since a hash could confirm a guess at a secret.
  package struct Components: Hashable {
    package var path: String
    package var steps: [String]
    /// The app's id. Nil outside any container, and in a container whose app is unknown.
    package var app: String?

    package init(path: String, steps: [String], app: String?) {
      self.path = path
      self.steps = steps
      self.app = app
    }
  }

  /// The hash of everything except the app's id.
  package let withoutApp: String
  /// The complete fingerprint, which includes the app's id.
  package let whole: String

  package init(rule: RuleID, canary: String?, _ components: Components) {
    let path = LocationTemplate.of(
      path: LocationTemplate.replacingMasksWithIDs(components.path), app: components.app)
    let steps = components.steps.map {
      LocationTemplate.of(LocationTemplate.replacingMasksWithIDs($0), app: components.app)
    }
    withoutApp = Self.digest([rule.text, canary ?? "", path] + steps)
    whole = Self.digest([components.app ?? "", withoutApp])
  }

  private static func digest(_ parts: [String]) -> String {
    HashFunction.sha256.hash(Bytes(utf8: parts.joined(separator: "\0"))).slice(upTo: 16).hex
  }
}

extension Fingerprint.Components {
  /// Creates the components of a match's location as the current release writes them, with found values
  /// masked. `app` is the id of the match's container, if known.
  package init(path: String, provenance: Provenance, app: String?, by scrubber: Scrubber) {
    self.init(
      path: scrubber.scrub(path),
      steps: (scrubber.scrubSteps(provenance.identity.map(LocationStep.part))
        + scrubber.scrubSteps(provenance.keyPath))
        .map(\.text),
      app: (provenance.owner ?? app).map(scrubber.scrub(appID:)))
  }
}
