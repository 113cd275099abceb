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

  private static func digest(_ parts: [String]) -> String {
    HashFunction.sha256.hash(Bytes(utf8: parts.joined(separator: "\0"))).slice(upTo: 16).hex
  }
}
