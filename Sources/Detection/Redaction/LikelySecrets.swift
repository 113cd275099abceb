import ResidueModel

/// Hides what no rule reported but a ticket should still not show: the token in a reset link's path.
package enum LikelySecrets {
  package static func hidden(in step: String) -> String {
    let text = Bytes(utf8: step)
    guard text.find("://") != nil else { return step }
    return text.parts(separatedBy: "/").map { isToken($0) ? Scrubber.mask : $0.string }.joined(separator: "/")
  }

  private static func isToken(_ segment: Bytes) -> Bool {
    segment.count >= 20 && !PlaceTemplate.isUUID(segment) && segment.contains(where: \.isLetter)
      && segment.allSatisfy { $0.isBase64 || $0.is("-") || $0.is("_") } && Randomness.looksRandom(segment)
  }
}
