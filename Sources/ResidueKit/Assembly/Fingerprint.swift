import ResidueEssentials
import ResidueFormats

/// Names a finding by its place. Baselines store these, so the recipe must never change.
enum Fingerprint {
  /// All parts are already scrubbed of found values.
  static func place(rule: String, canary: String?, path: String, steps: [String], app: String?) -> String {
    // A mask stands where an id could, so that scrubbing one by chance changes nothing.
    func unmasked(_ text: String) -> String { text.replacing(Scrubber.mask, with: "00") }
    return digest(
      [rule, canary ?? "", PlaceTemplate.of(path: unmasked(path), app: app)]
        + steps.map { PlaceTemplate.of(unmasked($0), app: app) })
  }

  /// `app` is nil outside any container, and for one that is known only by its folder's name.
  static func whole(place: String, app: String?) -> String { digest([app ?? "", place]) }

  /// Every pairing of a rule and a spelling of the place but the first of each, which is today's.
  static func formerNames(
    rules: [RuleID], canary: String?, spellings: [(path: String, steps: [String])], app: String?
  ) -> [FormerName] {
    rules.flatMap { rule in spellings.map { (rule, $0) } }.dropFirst().map { rule, spelling in
      let place = place(rule: rule.text, canary: canary, path: spelling.path, steps: spelling.steps, app: app)
      return FormerName(rule: rule, fingerprint: whole(place: place, app: app), placeFingerprint: place)
    }
  }

  private static func digest(_ parts: [String]) -> String {
    HashFunction.sha256.hash(Bytes(utf8: parts.joined(separator: "\0"))).slice(upTo: 16).hex
  }
}
