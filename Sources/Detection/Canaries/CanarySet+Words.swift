import ResidueEssentials
import ResidueModel

/// Searches for canaries in the keyboard's lexicon, in full-text indexes and in OCR text, none of which keeps
/// a value's exact bytes.
extension CanarySet {
  /// Returns the canaries whose words are all in the keyboard's lexicon, which stores single words in no
  /// order. `list` has one word on each line.
  func canaries(inKeyboardLexicon list: Bytes) -> [Int] {
    func fold(_ text: String) -> String { text.lowercased().replacing("’", with: "'") }
    let known = Set(fold(list.string).split(separator: "\n"))
    return canaries.indices.filter { index in
      fold(canaries[index].value).split(whereSeparator: \.isWhitespace).allSatisfy { word in
        let parts = word.split { !$0.isLetter && !$0.isNumber && $0 != "'" }
        // The keyboard never learns punctuation alone, so the `&` of `Jane & Jo` need not be in the lexicon.
        return known.contains(word)
          || (parts.isEmpty ? word.count < canaries[index].value.count : parts.allSatisfy(known.contains))
      }
    }
  }

  /// Returns the canaries whose words are all terms of a full-text index. `list` has one term on each line.
  ///
  /// An index splits text at everything but letters and digits. Depending on its tokenizer, it folds case and
  /// accents or only ASCII case, so case and accents are ignored in both the canaries and the terms.
  func canaries(inFullTextIndex list: Bytes) -> [Int] {
    guard !canaries.isEmpty else { return [] }
    func fold(_ text: String) -> Bytes { Bytes(utf8: text.withoutDiacritics.lowercased()) }
    let words = canaries.map { $0.value.split { !$0.isLetter && !$0.isNumber }.map { fold(String($0)) } }
    var missing = Set(words.joined())
    var numbers = IndexedNumbers()
    for term in list.parts(separatedBy: "\n") {
      numbers.add(term)
      missing.remove(term.allSatisfy { $0 < 0x80 } ? term : fold(term.string))
    }
    return canaries.indices.filter {
      !words[$0].isEmpty && missing.isDisjoint(with: words[$0]) && !numbers.mayHaveByChance(words[$0])
    }
  }

  /// Returns the first hit of each canary in OCR text. OCR confuses 0 with O and 1 with l or I, and drops or
  /// adds spaces, dashes and accents, so those differences are ignored.
  func hits(inOCRText text: Bytes) -> [Hit] {
    let (screen, origins) = Self.foldForOCR(text.string)
    return canaries.indices.compactMap { index in
      let needle = Self.foldForOCR(canaries[index].value).folded
      var next = 0
      while let start = screen.find(needle, from: next) {
        let range = origins[start].lowerBound..<origins[start + needle.count - 1].upperBound
        if range.upperBound <= text.count, needle.count >= 8 || Self.isWholeWord(range, in: text) {
          return Hit(canary: index, range: range, encodings: [])
        }
        next = start + 1
      }
      return nil
    }
  }

  /// Removes the differences that OCR introduces. `origins` gives each folded byte's range in `text`.
  private static func foldForOCR(_ text: String) -> (folded: Bytes, origins: [Range<Int>]) {
    var folded: [UInt8] = []
    var origins: [Range<Int>] = []
    var offset: Int = 0
    for character in text {
      let origin = offset..<offset + character.utf8.count
      offset = origin.upperBound
      guard !character.isWhitespace, character != "-" else { continue }
      let base =
        character.isASCII
        ? String(character) : String(character).withoutDiacritics
      for byte in base.lowercased().utf8 {
        switch byte {
        case "o": folded.append(0x30)
        case "l", "i", "|": folded.append(0x31)
        default: folded.append(byte)
        }
        origins.append(origin)
      }
    }
    return (Bytes(folded), origins)
  }
}
