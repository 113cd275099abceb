import ResidueModel

/// Separates the words that a programmer chose from the ids and addresses in a name, and splits words that
/// are run together.
extension Lexicon {
  private static let uuidLength: Int = 36
  private static let shortestID: Int = 8

  /// Splits a name into words, leaving out those that the letters of a UUID, hash or random id spell by
  /// chance.
  ///
  /// `isTerm` says whether a rule looks for a word, such as `pw`. Such a word is usually kept even inside an
  /// apparent id, since a terse name can look random.
  static func split(withoutIDs name: Bytes, isTerm: (String) -> Bool) -> (words: [String], hasID: Bool) {
    var words: [String] = []
    var hasID = false
    var start = 0
    while start < name.count {
      if LocationTemplate.isUUID(name.slice(from: start).slice(upTo: uuidLength)) {
        hasID = true
        start += uuidLength
        continue
      }
      let end: Int = name[start...].firstIndex(where: { !$0.isAlphanumeric && $0 < 0x80 }) ?? name.count
      let part = name.slice(start..<end)
      let pieces = split(part)
      start = end + 1
      guard isID(part, pieces: pieces.count) else {
        words += pieces
        continue
      }
      hasID = true
      let trustsShortTerms = !Randomness(of: part).isCertain
      words += pieces.filter { piece in
        piece.count >= 5
          ? isTerm(piece) || !Randomness.looksRandom(Bytes(utf8: piece)) : trustsShortTerms && isTerm(piece)
      }
    }
    return (words, hasID)
  }

  private static func isID(_ part: Bytes, pieces: Int) -> Bool {
    guard part.count >= shortestID, part.allSatisfy(\.isAlphanumeric) else { return false }
    if part.allSatisfy(\.isHexDigit) { return true }
    let hasManyPieces = pieces >= (part.contains(where: \.isDigit) ? 2 : 4)
    return hasManyPieces && Randomness.looksRandom(part)
  }

  /// Returns the e-mail address, URL or host that ends a name: `password_jane@example.at` gives
  /// `jane@example.at`. The result is empty if there is none.
  static func address(ending name: Bytes) -> Bytes {
    let scheme = name.find("://")
    let end = scheme ?? name.lastIndex(of: "@") ?? name.count
    let start = name[..<end].lastIndex {
      "_:|/ ".utf8.contains($0) || end < name.count && "-.".utf8.contains($0)
    }
    let address = name.slice(from: start.map { $0 + 1 } ?? 0)
    let ending = address.lastIndex(of: ".").map { address.slice(from: $0 + 1).string } ?? ""
    // Accept only usual top-level domains, since `password@2x.png` and `reset_token.js` are file names.
    let isHost =
      ending.count == 2 && !["js", "ts"].contains(ending) || ["com", "net", "org"].contains(ending)
    let isEmail =
      scheme == nil
      && PersonalText.ranges(in: address).contains { $0.contains(end - (name.count - address.count)) }
    return scheme != nil || isEmail || isHost ? address : Bytes()
  }

  /// The endings at which a run-together word is split, with the length of the part to split off. With
  /// `needsOwner`, the rest of the word must say whose value it is: `userpin` is split, but `spin` is not.
  private static let runTogether: SuffixIndex<(length: Int, needsOwner: Bool)> = {
    var endings = SuffixIndex<(length: Int, needsOwner: Bool)>()
    for term in list("pin pwd pass cvv cvc") { endings.add(term, (term.count, true)) }
    for term in list("password token secret") {
      for ending in list("text string value data") {
        endings.add(Bytes(joining: [term, ending]), (ending.count, false))
      }
    }
    return endings
  }()

  /// Splits a word such as `userpin` or `passwordtext` in two, and returns any other word whole. Core Data's
  /// upper-case column names, such as `ZUSERPIN`, hide where words end.
  static func parts(ofRunTogether word: String) -> [String] {
    var parts = [word]
    Bytes.borrowing(word) { word in
      runTogether.forEach(of: word) { _, ending in
        let lead = word.slice(upTo: word.count - ending.length).string
        if !ending.needsOwner || Tag.owner.contains(lead) {
          parts = [lead, word.slice(from: word.count - ending.length).string]
        }
      }
    }
    return parts
  }
}
