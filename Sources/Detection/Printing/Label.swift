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
    let text = PlaceTemplate.masking(PlaceTemplate.coveringUUIDs(ids, in: bytes), in: bytes) ?? label
    let words = Lexicon.split(PlaceTemplate.unmasked(text))
    let known = words.count(where: Vocabulary.knows)
    // `Mara_Green` and `s3cr3t_pw` are words with no space too, so most of theirs must be a programmer's.
    let isCapitalised = bytes.first?.isUpper == true && bytes.count(where: \.isUpper) == words.count
    if isCapitalised || isInsideWord(\.isDigit, of: text) {
      return known * 2 > words.count(where: { $0.count > 1 }) ? text : nil
    }
    // `mara.kowalczyk` and `mara77` need one such word, and `mara@corp` is an address.
    let mayBeName = !bytes.holds("_") && (bytes.holds(".") || bytes.contains(where: \.isDigit))
    return words.isEmpty || mayBeName && known == 0 || isInsideWord({ $0.is("@") }, of: text) ? nil : text
  }

  private static func isInsideWord(_ test: (UInt8) -> Bool, of label: String) -> Bool {
    let bytes = Bytes(utf8: label)
    return bytes.indices.dropFirst().dropLast().contains {
      test(bytes[$0]) && bytes[$0 - 1].isLetter && bytes[$0 + 1].isLower
    }
  }

  private static func isID(_ part: Bytes) -> Bool {
    part.count > 1 && GeneratedText.isGenerated(part) || part.count >= 8 && Randomness(of: part).margin < -4
  }
}
