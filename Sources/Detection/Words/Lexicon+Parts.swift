import ResidueModel

/// Tells the words that a programmer chose from the ids and addresses in a name, and parts those that are run together.
extension Lexicon {
  private static let uuidLength: Int = 36
  private static let shortestID: Int = 8

  /// The words that a programmer chose, without those that the letters of a UUID, hash or random id make.
  /// `isTerm` says which words a rule looks for, since a terse name can look like an id.
  static func split(withoutIDs name: Bytes, isTerm: (String) -> Bool) -> (words: [String], hasID: Bool) {
    var (words, hasID): ([String], Bool) = ([], false)
    var start = 0
    while start < name.count {
      if PlaceTemplate.isUUID(name.slice(from: start).slice(upTo: uuidLength)) {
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
    let isChoppy = pieces >= (part.contains(where: \.isDigit) ? 2 : 4)
    return isChoppy && Randomness.looksRandom(part)
  }

  /// The e-mail address, URL or host with which a name ends, as `password_jane@example.at` does. It may be empty.
  static func address(ending name: Bytes) -> Bytes {
    let scheme = name.find("://")
    let end = scheme ?? name.lastIndex(of: "@") ?? name.count
    let start = name[..<end].lastIndex {
      "_:|/ ".utf8.contains($0) || end < name.count && "-.".utf8.contains($0)
    }
    let address = name.slice(from: start.map { $0 + 1 } ?? 0)
    let ending = address.lastIndex(of: ".").map { address.slice(from: $0 + 1).string } ?? ""
    // `password@2x.png` and `reset_token.js` are files.
    let isHost =
      ending.count == 2 && !["js", "ts"].contains(ending) || ["com", "net", "org"].contains(ending)
    let isEmail =
      scheme == nil
      && PersonalText.ranges(in: address).contains { $0.contains(end - (name.count - address.count)) }
    return scheme != nil || isEmail || isHost ? address : Bytes()
  }

  /// Short terms that part from their owner, and endings that part from their term, each with its own length.
  private static let runTogether: Endings<(length: Int, needsOwner: Bool)> = {
    var endings = Endings<(length: Int, needsOwner: Bool)>()
    for term in list("pin pwd pass cvv cvc") { endings.add(term, (term.count, true)) }
    for term in list("password token secret") {
      for ending in list("text string value data") {
        endings.add(Bytes(joining: [term, ending]), (ending.count, false))
      }
    }
    return endings
  }()

  /// Core Data's capitals hide where words part, as in `ZUSERPIN` and `ZPASSWORDTEXT`.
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
