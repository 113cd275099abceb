import ResidueModel

/// Decides whether a record's label may be printed.
///
/// A label is a stored value that names a record: a row's key, an event's name, or the name in
/// `{"name": …, "value": …}`. A label may be user data such as `Check-up with Dr Fake`, so it is printed only
/// if it looks like a programmer's identifier.
enum LabelMasking {
  private static let longest: Int = 200

  /// Returns `label` with its ids masked, or nil if the rest does not look like an identifier.
  ///
  /// `lastSession` and `ad_click` are unchanged, `user_48213` gives `user_‹redacted›`, and `Jane Fake` gives
  /// nil.
  static func identifier(in label: String) -> String? {
    let bytes = Bytes(utf8: label)
    let plain = LocationTemplate.replacingMasksWithIDs(label).utf8
    guard plain.count <= longest, plain.allSatisfy({ $0.isAlphanumeric || "_-.:/@$#[]|".utf8.contains($0) })
    else {
      return nil
    }
    let ids = bytes.split { !$0.isAlphanumeric }.map(\.indices).filter { isID(bytes.slice($0)) }
    let text = LocationTemplate.masking(LocationTemplate.coveringUUIDs(ids, in: bytes), in: bytes) ?? label
    let words = Lexicon.split(LocationTemplate.replacingMasksWithIDs(text))
    let known = words.count(where: Vocabulary.knows)
    // A name like `Mara_Green` or a password like `s3cr3t_pw` has the form of an identifier, so most words of
    // such a label must be in the programming vocabulary.
    let isCapitalised = bytes.first?.isUpper == true && bytes.count(where: \.isUpper) == words.count
    if isCapitalised || isInsideWord(\.isDigit, of: text) {
      return known * 2 > words.count(where: { $0.count > 1 }) ? text : nil
    }
    // A possible user name like `mara.kowalczyk` or `mara77` needs at least one word from the vocabulary. An
    // address like `mara@corp` is never printed.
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
