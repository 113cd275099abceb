import ResidueModel

/// Finds text in paths and keys that looks private even though no rule reported it, such as the token in a
/// password reset link.
struct PrivatePatterns {
  private static let uuid: String = #"[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}"#
  private static let day: String =
    #"(?:(?:19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d|[0-3]\d[-_.][0-3]\d[-_.]20\d\d)"#
  private static let time: String = #"[0-2]?\d[-_.:]?[0-5]\d(?:[-_.:]?[0-5]\d(?:[-_.]\d{1,6})?)?"#

  /// Matches runs of digits with any separators between them, such as `202-555-0143`. It skips UUIDs, dates,
  /// times and IP addresses, which programs often put into names.
  private let groupedDigits: CompiledRegex? = CompiledRegex(
    #"(?:\#(uuid)|(?:\#(day)(?:(?:[-_ T]+| at )\#(time))?|\d\d:\d\d:\d\d(?:\.\d+)?|1\d{9}(?:\d{3})*(?:\.\d+)?"#
      + #"|[1-9]\d{0,2}(?:\.\d{1,3}){3}(?!\.\d))(?!\d))(*SKIP)(*F)|\d++(?:[ ._,;+()-]{1,3}\d++)*+"#)
  private let tokens: CompiledRegex? = CompiledRegex(#"\#(uuid)(*SKIP)(*F)|(?:(?!\#(uuid))[\w+=-]){20,}+"#)

  /// Matches coordinates written as two path components, the query of a URL inside a name, and the arguments
  /// in a GraphQL cache key such as `search(text:…)`.
  private let arguments: CompiledRegex? = CompiledRegex(
    #"(?<![\d.])-?\d{1,3}\.\d{3,}/-?\d{1,3}\.\d{3,}|://[^?\s]{0,2000}+\?\K[^=/\s]{1,100}+=[^/]++"#
      + #"|\w\(\K(?=[{"$]*+\w{1,60}+"?:[^()]{1,2000}+(?<!:)\))[^()]{1,2000}+(?=\))"#)

  /// Returns the ranges of `name` to mask.
  ///
  /// Files are often named after a hash, and a reader needs the name to find the file. So hex is masked only
  /// if `inKey` is true or the hex follows a word such as `token`.
  func ranges(in name: Bytes, inKey: Bool) -> [Range<Int>] {
    let numbers = ((try? groupedDigits?.ranges(in: name)) ?? []).filter {
      Self.isPrivate(number: name.slice($0))
    }
    let runs = ((try? tokens?.ranges(in: name)) ?? []).map { Self.withoutWordsAtEnds($0, of: name) }
    let isURL = inKey && (name.hasPrefix("/") || name.find("://") != nil)
    return numbers + Self.bankAccounts(in: name) + ((try? arguments?.ranges(in: name)) ?? [])
      + runs.filter { run in
        let lead = name.slice(upTo: run.lowerBound).slice(from: run.lowerBound - 16)
        let isNamed = !lead.hasSuffix("/") && Lexicon.split(lead).ends(with: .credential)
        return Self.isToken(name.slice(run), orHex: inKey || isNamed, isLenient: isURL || isNamed)
      }
  }

  /// Returns whether `number` has at least nine digits in groups, like a card or phone number, or is a
  /// coordinate such as `48.1298`.
  private static func isPrivate(number: Bytes) -> Bool {
    let groups = number.split { !$0.isDigit }.map(\.count)
    let isCoordinate = groups.count == 2 && groups[0] <= 3 && groups[1] >= 4 && number.holds(".")
    return isCoordinate || groups.count > 1 && groups.reduce(0, +) >= 9
  }

  /// Trims ordinary words from both ends of `run`, so that the `session` in `session_x8Kq…` stays readable.
  private static func withoutWordsAtEnds(_ run: Range<Int>, of name: Bytes) -> Range<Int> {
    let parts: [Slice<Bytes>] = name[run].split { !$0.isAlphanumeric }
    func isWord(_ part: Slice<Bytes>) -> Bool {
      (4...12).contains(part.count) && part.dropFirst().allSatisfy(\.isLower)
        && (part.count >= 7 || Vocabulary.knows(Bytes(part).lowered.string))
    }
    let start = parts.prefix(while: isWord).last.map { $0.endIndex + 1 } ?? run.lowerBound
    let end = parts.reversed().prefix(while: isWord).last.map { $0.startIndex - 1 } ?? run.upperBound
    guard start < end else { return run.prefix(0) }
    // A constant id prefix such as `cus_` is left unmasked. Fingerprints keep such a prefix, so masking it
    // would change them.
    let rest = parts.filter { $0.startIndex >= start && $0.endIndex <= end }
    let hasPrefix =
      rest.count == 2 && rest[0].count <= 5 && rest[0].allSatisfy(\.isLower) && name[rest[0].endIndex].is("_")
    return (hasPrefix ? rest[1].startIndex : start)..<end
  }

  /// Returns whether `text` looks like a random token. Hex counts only with `orHex`. `isLenient` accepts less
  /// random text, and is for places where long identifiers are rare, such as a URL's path.
  private static func isToken(_ text: Bytes, orHex: Bool, isLenient: Bool) -> Bool {
    guard text.count >= 16, text.contains(where: \.isLetter), Randomness.looksRandom(text) else {
      return false
    }
    let longest = text.split { !$0.isAlphanumeric }.max { $0.count < $1.count }
    return (orHex || longest?.allSatisfy(\.isHexDigit) == false)
      && (isLenient || Randomness(of: text).margin < -8)
  }

  private static func bankAccounts(in name: Bytes) -> [Range<Int>] {
    name.indices.dropLast(14).compactMap { start in
      guard name[start + 2].isDigit, name[start + 3].isDigit, name[start].isLetter, name[start + 1].isLetter,
        WordBounds.isBetweenWords(start, in: name)
      else { return nil }
      let text = Bytes(name.slice(from: start).prefix(44).map { $0.isLower ? $0 - 32 : $0 })
      guard let length = Checksums.ibanLength(startingAs: text) else { return nil }
      return text.indices.dropFirst(length - 1).first {
        text[$0].isAlphanumeric && Checksums.isIBAN(text.slice(upTo: $0 + 1))
      }
      .map { start..<start + $0 + 1 }
    }
  }
}
