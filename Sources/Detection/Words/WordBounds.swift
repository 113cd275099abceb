import ResidueModel

/// Finds word boundaries in text and identifiers, so that a canary is not matched inside a longer word.
enum WordBounds {
  /// Returns whether there is a word boundary before `index`. There is one at a separator, after an escape
  /// such as `%20`, and inside `userName` or `pin4829`. There is none inside `a4`, which may be hex.
  static func isBetweenWords(_ index: Int, in text: Bytes) -> Bool {
    guard index > 0, index < text.count else { return true }
    let before = text[index - 1]
    let after = text[index]
    let isAfterEscape = text.has("%", at: index - 3)
    return !before.isAlphanumeric || !after.isAlphanumeric || isAfterEscape
      || (before.isLower && after.isUpper)
      || (before.isDigit != after.isDigit && !(before.isHexDigit && after.isHexDigit))
  }

  /// Returns whether `range` consists of whole words, and is not part of a longer number or of random text.
  static func standsAlone(_ range: Range<Int>, in text: Bytes) -> Bool {
    guard isBetweenWords(range.lowerBound, in: text), isBetweenWords(range.upperBound, in: text) else {
      return false
    }
    guard range.count < 8 || text[range].allSatisfy({ !$0.isLetter }) else { return true }
    let isGroup =
      text.has(",", at: range.lowerBound - 1) && text.slice(upTo: range.lowerBound - 1).last?.isDigit == true
    let hasTime = text.has("T", at: range.upperBound)
    return !(isGroup && text[range].contains { $0.is(",") })
      && CanarySet.isWholeWord(range, in: hasTime ? text.slice(upTo: range.upperBound) : text)
  }
}
