import ResidueEssentials
import ResidueFormats
import ResidueModel

/// Takes found values and canaries out of paths, keys and messages, in whatever encoding they stand there.
package struct Scrubber {
  package static let mask: String = PlaceTemplate.mask

  private let values: [Bytes]
  private let matcher: LiteralMatcher
  private let canaries: CanarySet

  package init(values: Set<Bytes>, detector: Detector) {
    var forms = values.union(detector.canaries.map { Bytes(utf8: $0.value) })
    // Apps name files and keys after a value's digits or its hash, and a short value's hash gives it away.
    for value in values.filter({ (4...40).contains($0.count) }).sorted(by: { $0.count < $1.count }).prefix(
      5000)
    {
      forms.formUnion(HashFunction.allCases.map { Bytes(utf8: $0.hash(value).hex) })
      // File systems keep names decomposed.
      forms.formUnion(
        [
          value.string.decomposed,
          value.string.composed,
        ].map(Bytes.init(utf8:)))
      if let digits = CanaryForm.digits(of: value.string) { forms.insert(Bytes(utf8: digits)) }
    }
    self.values = forms.filter { $0.count >= 3 }
    matcher = LiteralMatcher(self.values)
    canaries = detector.canarySet
  }

  package func scrub(_ text: String) -> String {
    let bytes = Bytes(utf8: text)
    var hidden = ranges(in: bytes)
    if bytes.contains(where: { "%&\\".utf8.contains($0) }) { hidden += wordsWithEscapedValues(in: bytes) }
    hidden += Runs.encoded(in: bytes).filter { holdsValue(base64: bytes.slice($0)) }
    guard !hidden.isEmpty else { return text }
    var (output, position) = ("", 0)
    for range in hidden.sorted(by: { $0.lowerBound < $1.lowerBound }) {
      if range.lowerBound >= position {
        output += bytes.slice(position..<range.lowerBound).string + Self.mask
      }
      position = max(position, range.upperBound)
    }
    return output + bytes.slice(from: position).string
  }

  /// As ``scrub(_:)``, for a key or label, which may be a URL with credentials or a query in it.
  package func scrub(step: String) -> String { scrub(Self.withoutSecretsOfURL(step)) }

  package func scrub(_ step: Step) -> Step { Step(step.kind, scrub(step: step.text)) }

  /// Without a user, a password, a query or a fragment.
  package static func withoutSecretsOfURL(_ text: String) -> String {
    let bytes = Bytes(utf8: text)
    guard let scheme = bytes.find("://") else {
      let query = bytes.find("?").flatMap { bytes.find("=", from: $0) == nil ? nil : $0 }
      return query.map { bytes.slice(upTo: $0).string } ?? text
    }
    let rest = bytes.slice(from: scheme + 3)
    let address = rest.slice(upTo: rest.firstIndex { $0.is("?") || $0.is("#") } ?? rest.count)
    let userEnd = address.slice(upTo: address.find("/") ?? address.count).lastIndex(of: "@")
    return bytes.slice(upTo: scheme + 3).string + address.slice(from: userEnd.map { $0 + 1 } ?? 0).string
  }

  private func ranges(in text: Bytes) -> [Range<Int>] {
    matcher.matches(in: text).filter {
      $1.count >= 8 || (text.has(values[$0], at: $1.lowerBound) && Self.standsOut($1, in: text))
    }.map(\.range) + canaries.matches(inText: text, hasDigits: true, allowingShort: true).map(\.range)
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
        ? !ranges(in: decoded).isEmpty : matcher.matches(in: decoded).contains { $0.range.count >= 8 }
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
