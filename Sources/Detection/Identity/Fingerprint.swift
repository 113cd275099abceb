import ResidueFormats
import ResidueModel

/// Names a finding by its place. Baselines store these, so the recipe must never change.
package struct Fingerprint {
  /// One way to write a finding's place. Only one that is scrubbed of found values may be printed.
  package struct Spelling: Hashable {
    package var path: String
    package var steps: [String]
    /// Nil outside any container, and for a nameless one.
    package var app: String?

    package init(path: String, steps: [String], app: String?) {
      (self.path, self.steps, self.app) = (path, steps, app)
    }
  }

  /// Without the app.
  package let place: String
  package let whole: String

  package init(rule: RuleID, canary: String?, _ spelling: Spelling) {
    let path = PlaceTemplate.of(path: PlaceTemplate.unmasked(spelling.path), app: spelling.app)
    let steps = spelling.steps.map { PlaceTemplate.of(PlaceTemplate.unmasked($0), app: spelling.app) }
    place = Self.digest([rule.text, canary ?? "", path] + steps)
    whole = Self.digest([spelling.app ?? "", place])
  }

  private static func digest(_ parts: [String]) -> String {
    HashFunction.sha256.hash(Bytes(utf8: parts.joined(separator: "\0"))).slice(upTo: 16).hex
  }
}

extension Fingerprint.Spelling {
  /// Today's spelling of a match's place. `app` is the id of its container, if that has one.
  package init(path: String, site: Site, app: String?, by scrubber: Scrubber) {
    self.init(
      path: scrubber.scrub(path),
      steps: (scrubber.scrub(site.identity.map(Step.part)) + scrubber.scrub(site.keyPath)).map(\.text),
      app: (site.owner ?? app).map(scrubber.scrub(appID:)))
  }
}
