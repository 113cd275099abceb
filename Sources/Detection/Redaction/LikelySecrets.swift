import ResidueFormats
import ResidueModel

/// Hides what no rule reported but a ticket should still not show: a reset link's token, an address in a
/// URL's path, a card number in a key.
package enum LikelySecrets {
  package static func hidden(in step: String) -> String {
    let text = Bytes(utf8: step)
    let isAddress = text.find("://") != nil
    return text.parts(separatedBy: "/").map { segment in
      guard isAddress, isToken(segment) || isMailAddress(segment) else {
        return hidingCardNumbers(in: segment)
      }
      return Scrubber.mask
    }.joined(separator: "/")
  }

  private static func isToken(_ segment: Bytes) -> Bool {
    segment.count >= 20 && !PlaceTemplate.isUUID(segment) && segment.contains(where: \.isLetter)
      && segment.allSatisfy { $0.isBase64 || $0.is("-") || $0.is("_") } && Randomness.looksRandom(segment)
  }

  private static func isMailAddress(_ segment: Bytes) -> Bool {
    let decoded = Escapes.percentDecoded(segment, plusIsSpace: false)
    guard let at = decoded.find(byte: UInt8(ascii: "@")), at > 0, at + 1 < decoded.count else { return false }
    return decoded[at + 1].isLetter && decoded.find(byte: UInt8(ascii: "."), from: at) != nil
  }

  private static func hidingCardNumbers(in text: Bytes) -> String {
    var (output, position) = ("", 0)
    for digits in text.split(whereSeparator: { !$0.isDigit })
    where (15...16).contains(digits.count) && Checksums.cardIssuer(Bytes(digits)) != nil {
      output += text.slice(position..<digits.startIndex).string + Scrubber.mask
      position = digits.endIndex
    }
    return output + text.slice(from: position).string
  }
}
