import ResidueFormats
import ResidueModel

/// A hash of the exact wording around a value. A diff goes by it where a report has no ``StatementWords``.
enum LogStatement {
  private static let reach: Int = 240
  private static let words: (before: Int, after: Int) = (8, 3)

  /// A hash, since the words are the evidence's and may be anything.
  static func name(around range: Range<Int>, in text: Bytes, canaries: CanarySet) -> String {
    let before = text.slice(max(range.lowerBound - reach, 0)..<range.lowerBound)
    let after = text.slice(from: range.upperBound).slice(upTo: reach)
    let lead = fixedWords(
      in: before.slice(from: before.lastIndex(of: "\n").map { $0 + 1 } ?? 0), canaries: canaries)
    let tail = fixedWords(in: after.slice(upTo: after.find("\n") ?? after.count), canaries: canaries)
    let all = lead.suffix(words.before) + ["*"] + tail.prefix(words.after)
    return HashFunction.sha256.hash(Bytes(joining: all.flatMap { [$0, " "] })).slice(upTo: 4).hex
  }

  private static func fixedWords(in text: Bytes, canaries: CanarySet) -> [Bytes] {
    // Other canaries change with each run too.
    let typed =
      canaries.matches(inText: text, hasDigits: true, allowingShort: true).map(\.range)
      + canaries.loose.matches(in: text, allowingShort: true).hits.map(\.range)
    return text.split { $0.isSpace || "[](){}<>,;:=\"'/?&|".utf8.contains($0) }
      .filter { word in !typed.contains { $0.overlaps(word.indices) } }.map { Bytes($0) }.filter(isFixed)
  }

  private static func isFixed(_ word: Bytes) -> Bool {
    guard word.count <= 40, word.contains(where: { $0.isLetter || $0 >= 0x80 }),
      !word.contains(where: { $0.isDigit || $0.is("@") }),
      !PlaceTemplate.of(word.string).contains("*")
    else { return false }
    // A short random id has more capitals than a word, or cannot be spoken.
    return word.count < 6 || GeneratedText.readsAsName(word) || word.contains { $0 >= 0x80 }
  }
}
