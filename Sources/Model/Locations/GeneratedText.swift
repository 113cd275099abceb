/// Distinguishes generated text (ids, hashes and dates) from names that a programmer chose. For example,
/// `3fa91c07` is generated and `userPwdV2` is a name.
///
/// Fingerprints depend on these functions, so any change to their results invalidates users' baselines.
package enum GeneratedText {
  private static let calendarWords: Set<Bytes> = Set(
    Bytes(
      utf8: "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec January February March April June July August "
        + "September October November December Mon Tue Wed Thu Fri Sat Sun AM PM "
        + "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
    ).parts(separatedBy: " "))

  /// Returns whether `word` is a number, a month or weekday, a hash or a random id, rather than a name.
  package static func isGenerated(_ word: Bytes) -> Bool {
    let digits = word.count { $0.isDigit }
    if digits == word.count || word[0].isUpper && calendarWords.contains(word) { return true }
    if word.allSatisfy(\.isHexDigit), word.count >= (digits > 0 ? 6 : 8) { return true }
    guard word.count >= 8, word.count >= 16 || !readsAsName(word) else { return false }
    let pairs = zip(word, word.dropFirst())
    let switches = pairs.count { $0.isDigit != $1.isDigit || ($0.isLower && $1.isUpper) }
    let isSyllabic = pairs.count { $0.isLower && $1.isLower } * 2 >= word.count
    return digits > 0 && switches >= 3 && (word.count >= 16 || !isSyllabic)
      || looksRandom(word, lowerPairsBelow: word.count >= 16 ? 40 : digits > 0 ? 35 : 25)
  }

  /// Returns the length of the random id at `start`, or nil if there is none. This finds the names of
  /// Foundation's temporary files, and base64url ids whose pieces between `-` or `_` could each pass for a
  /// word.
  static func randomIDLength(in text: Bytes, at start: Int) -> Int? {
    // Foundation ends the names of its temporary files with a few random characters.
    let isTemporary =
      text.has("CFNetworkDownload_", at: start) || text.has("NSIRD_", at: start)
      || text.has(".plist.", at: start - 7) && text.count - start == 7
    let run = text.slice(from: start).prefix { $0.isAlphanumeric || $0.is("-") || $0.is("_") }
    guard !isTemporary else { return run.count }
    guard run.count >= 18, case let words = run.split(whereSeparator: { !$0.isAlphanumeric }),
      words.first?.count != run.count, words.count * 5 <= run.count
    else { return nil }
    // 43 characters are 32 bytes in base64url, as in the names of WebKit's salted folders.
    let isRandom = looksRandom(Bytes(words.joined()), lowerPairsBelow: run.count == 43 ? 50 : 35)
    return isRandom && (run.count == 43 || !words.contains(where: isName)) ? run.count : nil
  }

  /// Returns whether `text` is mostly camel-case words of which at least one is pronounceable, as `b2bLogin`
  /// and `userPwdV2` are.
  package static func readsAsName(_ text: Bytes) -> Bool {
    var covered = 0
    var hasWord = false
    var position = 0
    while position < text.count {
      let end = text[(position + 1)...].firstIndex { !$0.isLower } ?? text.count
      let hump = text.slice(position..<end).drop { !$0.isLetter }
      if hump.count >= 3 { covered += hump.count }
      hasWord = hasWord || hump.count >= 4 && isPronounceable(hump)
      position = end
    }
    return hasWord && covered * 5 >= text.count(where: \.isAlphanumeric) * 3
  }

  private static func isPronounceable(_ word: Slice<Bytes>) -> Bool {
    let letters = word.map(\.lowered)
    let consonants = letters.split(omittingEmptySubsequences: false, whereSeparator: "aeiouy".utf8.contains)
    let rare = letters.count(where: "jqxz".utf8.contains)
    return consonants.count > 1 && consonants.allSatisfy { $0.count <= 3 } && rare * 5 <= letters.count
  }

  /// Returns whether a piece of an id is a real word, such as `session` in `session_x8Kq…`. It is taken for
  /// one if it is a long run of lower-case letters, which is rare in random text.
  private static func isName(_ word: Slice<Bytes>) -> Bool {
    word.count >= 4 && word.dropFirst().allSatisfy(\.isLower) && (word.count >= 7 || word.startIndex == 0)
  }

  /// Returns whether `word` keeps switching between upper and lower case and has few adjacent lower-case
  /// letters, which is typical of random text.
  private static func looksRandom(_ word: Bytes, lowerPairsBelow percent: Int) -> Bool {
    let pairs = zip(word, word.dropFirst())
    let switches = pairs.count { $0.isLetter && $1.isLetter && $0.isUpper != $1.isUpper }
    return switches >= 4 && pairs.count { $0.isLower && $1.isLower } * 100 < word.count * percent
  }
}
