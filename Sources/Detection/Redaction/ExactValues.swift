import ResidueEssentials
import ResidueFormats
import ResidueModel

/// Finds values and canaries in names, as they are or escaped, in base64 or hashed.
struct ExactValues {
  /// A shorter value counts only in its own case, and where it stands out.
  private static let long: Int = 8

  let hashes: HashedValues
  private var longValues: ValueIndex = .init(shortest: long)
  private var shortValues: ValueIndex = .init(shortest: 3)
  private let canaries: CanarySet

  init(_ all: some Sequence<Bytes>, canaries: CanarySet) {
    var seen = HashSet()
    let values = all.filter { seen.insert($0.quickHash()) }
    hashes = HashedValues(values)
    self.canaries = canaries
    for canary in canaries.canaries { insert(Bytes(utf8: canary.value)) }
    for value in values {
      insert(value)
      guard (4...40).contains(value.count) else { continue }
      // File systems keep names decomposed.
      if value.contains(where: { $0 >= 0x80 }) {
        for form in [value.string.decomposed, value.string.composed] { insert(Bytes(utf8: form)) }
      }
      if !value[0].isLetter, let digits = CanaryForm.digits(of: value.string) { insert(Bytes(utf8: digits)) }
    }
  }

  private mutating func insert(_ form: Bytes) {
    if form.count < Self.long { shortValues.insert(form) } else { longValues.insert(Self.lowered(form)) }
  }

  func ranges(inName name: Bytes) -> [Range<Int>] {
    var found = ranges(in: name)
    if name.contains(where: { "%&\\".utf8.contains($0) }) { found += wordsWithEscapedValues(in: name) }
    return found + Runs.encoded(in: name).filter { holdsValue(base64: name.slice($0)) }
  }

  /// Without decoding anything.
  func ranges(in text: Bytes) -> [Range<Int>] {
    let short = shortValues.ranges(in: text).filter { Self.standsOut($0, in: text) }
    return short + longRanges(in: text) + hashes.ranges(in: text) + canaryRanges(in: text)
  }

  func canaryRanges(in text: Bytes) -> [Range<Int>] {
    canaries.matches(inText: text, hasDigits: true, allowingShort: true).map(\.range)
  }

  private func longRanges(in text: Bytes) -> [Range<Int>] {
    longValues.isEmpty ? [] : longValues.ranges(in: Self.lowered(text))
  }

  private static func lowered(_ text: Bytes) -> Bytes {
    text.contains(where: \.isUpper) ? text.lowered : text
  }

  /// A short value counts in `user4821`, but not where chance put it into a longer number or a hash.
  private static func standsOut(_ range: Range<Int>, in text: Bytes) -> Bool {
    guard !CanarySet.isWholeWord(range, in: text), range.count < 6 else { return true }
    let before = text[..<range.lowerBound].reversed().prefix(while: \.isAlphanumeric)
    let after = text[range.upperBound...].prefix(while: \.isAlphanumeric)
    let around = Array(before) + Array(after)
    return text[range].allSatisfy(\.isDigit) && around.allSatisfy(\.isLetter)
      && !around.allSatisfy(\.isHexDigit)
  }

  private func holdsValue(base64 run: Bytes) -> Bool {
    (0...3).contains { shift in
      let decoded = Base64.decode(run.slice(from: shift))
      return TextTraits(of: decoded).isDisjoint(with: [.control, .nonASCII])
        ? !ranges(in: decoded).isEmpty : !longRanges(in: decoded).isEmpty
    }
  }

  /// An encoded value has no edges to find, so the fewest words that hold it go whole.
  private func wordsWithEscapedValues(in text: Bytes) -> [Range<Int>] {
    guard holdsEscapedValue(text) else { return [] }
    var words = text.split { $0.is("/") || $0.is(" ") }.map(\.indices)[...]
    guard words.count <= 64 else { return [text.indices] }
    var found: [Range<Int>] = []
    while let start = words.first?.lowerBound,
      let last = words.firstIndex(where: { holdsEscapedValue(text.slice(start..<$0.upperBound)) })
    {
      let end = words[last].upperBound
      let first = words[...last].last { holdsEscapedValue(text.slice($0.lowerBound..<end)) }
      found.append((first?.lowerBound ?? start)..<end)
      words = words[(last + 1)...]
    }
    return found
  }

  private func holdsEscapedValue(_ word: Bytes, depth: Int = 0) -> Bool {
    depth < 3
      && [
        Escapes.percentDecoded(word, plusIsSpace: false), Escapes.percentDecoded(word, plusIsSpace: true),
        Escapes.backslashDecoded(word), Escapes.entitiesDecoded(word),
      ].contains {
        $0 != word
          && (ranges(in: $0).count > ranges(in: word).count || holdsEscapedValue($0, depth: depth + 1))
      }
  }
}
