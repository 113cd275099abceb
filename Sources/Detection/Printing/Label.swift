import ResidueModel

/// A label is a stored value that names a record: a row's key, an event, or the name in `{"name": …, "value": …}`.
/// It is printed only if a programmer chose it, since it may as well be `Check-up with Dr Fake`.
enum Label {
  private static let longest: Int = 200

  /// The label with its ids masked, if the rest reads like an identifier.
  ///
  /// `lastSession` and `ad_click` stay, `user_48213` gives `user_‹redacted›`, and `Jane Fake` gives nil.
  static func identifier(in label: String) -> String? {
    let (bytes, plain) = (Bytes(utf8: label), PlaceTemplate.unmasked(label).utf8)
    guard plain.count <= longest, plain.allSatisfy({ $0.isAlphanumeric || "_-.:/@$#[]|".utf8.contains($0) })
    else {
      return nil
    }
    let ids = bytes.split { !$0.isAlphanumeric }.map(\.indices).filter { isID(bytes.slice($0)) }
    let text = PlaceTemplate.masking(ids, in: bytes) ?? label
    let words = Lexicon.split(PlaceTemplate.unmasked(text))
    // `MaraKowalczyk`, `mara.kowalczyk` and `mara77` are words with no space too, so they need a known word.
    let isCapitalised = bytes.first?.isUpper == true && bytes.count(where: \.isUpper) == words.count
    let mayBeName =
      !bytes.holds("_") && (isCapitalised || bytes.holds(".") || bytes.contains(where: \.isDigit))
    return !words.isEmpty && (!mayBeName || words.contains(where: Vocabulary.knows)) ? text : nil
  }

  private static func isID(_ part: Bytes) -> Bool {
    part.count > 1 && GeneratedText.isGenerated(part) || part.count >= 8 && Randomness(of: part).margin < -4
  }
}
