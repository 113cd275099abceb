import ResidueModel

extension NameWords {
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
}
