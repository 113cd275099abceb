import ResidueEssentials
import ResidueFormats
import ResidueModel

/// A value that a scan found, and that no name in its report may show.
package struct FoundValue {
  package enum Kind {
    /// An id or a false alarm, which is masked only as it is written.
    case identifier
    /// A secret or personal data, which is also masked with another case or other separators.
    case sensitive
    /// One word that the user wrote, such as a search. It is masked only where it is a whole name.
    case word
  }

  let bytes: Bytes
  let kind: Kind

  package init(_ bytes: Bytes, _ kind: Kind) {
    self.bytes = bytes
    self.kind = kind
  }
}

/// Finds a scan's values and canaries in names, in every form that apps make of them.
struct FoundValues {
  /// A shorter value counts only in its own case, and where it stands out.
  private static let long: Int = 8
  /// The lengths of the values that an app may make a name of in another spelling.
  private static let respelled: ClosedRange<Int> = 4...64

  private var longValues: ValueIndex = .init(shortest: long)
  private var shortValues: ValueIndex = .init(shortest: 3)
  private let hashes: HashedValues
  private let foldedValues: FoldedValues
  private let foldedCanaries: FoldedValues
  /// The values that are one word, folded.
  private let words: Set<Bytes>
  private let canaries: CanarySet

  init(_ all: [FoundValue], canaries: CanarySet) {
    var seen = HashSet()
    let values = all.filter { $0.kind != .word && seen.insert($0.bytes.quickHash()) }.flatMap {
      Self.respelled.contains($0.bytes.count) ? Spelling.all(of: $0.bytes) : [$0.bytes]
    }
    let typed = canaries.canaries.map { Bytes(utf8: $0.value) }
    let oneWord = all.filter { $0.kind == .word || $0.kind == .sensitive && $0.bytes.allSatisfy(\.isLetter) }
    self.canaries = canaries
    hashes = HashedValues(values + oneWord.map(\.bytes))
    foldedValues = FoldedValues(all.lazy.filter { $0.kind == .sensitive }.map(\.bytes))
    foldedCanaries = FoldedValues(typed)
    words = Set(oneWord.map { FoldedValues.folded($0.bytes.slice(upTo: 256)) }.filter { $0.count >= 3 })
    for value in typed + values { insert(value) }
  }

  private mutating func insert(_ form: Bytes) {
    if form.count < Self.long { shortValues.insert(form) } else { longValues.insert(form.lowered) }
  }

  /// The values as they stand, hashed or in base64.
  func valueRanges(in name: Bytes) -> [Range<Int>] {
    plainRanges(in: name) + Runs.encoded(in: name).filter { holdsValue(base64: name.slice($0)) }
  }

  /// The values with another case or other separators, in hex, or as a hash in base64.
  func respelledRanges(in name: Bytes) -> [Range<Int>] {
    foldedRanges(in: name) + foldedCanaries.ranges(in: name) + hexRanges(in: name) + base64OfHashes(in: name)
  }

  func foldedRanges(in name: Bytes) -> [Range<Int>] { foldedValues.ranges(in: name) }

  func canaryRanges(in name: Bytes) -> [Range<Int>] {
    canaries.matches(inText: name, hasDigits: true, allowingShort: true).map(\.range)
      + foldedCanaries.ranges(in: name)
  }

  /// The folders, files and keys that are named after one found word, as `herpes.json` is.
  func wordRanges(in name: Bytes) -> [Range<Int>] {
    guard !words.isEmpty else { return [] }
    return name.split(separator: UInt8(ascii: "/")).flatMap { segment in
      [segment.indices, segment.prefix { !$0.is(".") }.indices]
    }.filter { words.contains(FoldedValues.folded(name.slice($0))) }
  }

  private func plainRanges(in text: Bytes) -> [Range<Int>] {
    shortValues.ranges(in: text).filter { Self.standsOut($0, in: text) } + longRanges(in: text)
      + hashes.ranges(in: text)
      + canaries.matches(inText: text, hasDigits: true, allowingShort: true).map(\.range)
  }

  private func longRanges(in text: Bytes) -> [Range<Int>] {
    longValues.isEmpty ? [] : longValues.ranges(in: text.lowered)
  }

  /// A short value counts in `user4821`, but not where chance put it into a longer number or a hash.
  private static func standsOut(_ range: Range<Int>, in text: Bytes) -> Bool {
    guard !CanarySet.isWholeWord(range, in: text), range.count < 6 else { return true }
    let before = text[..<range.lowerBound].suffix(64).reversed().prefix(while: \.isAlphanumeric)
    let after = text[range.upperBound...].prefix(64).prefix(while: \.isAlphanumeric)
    let around = Array(before) + Array(after)
    return text[range].allSatisfy(\.isDigit) && around.allSatisfy(\.isLetter)
      && !around.allSatisfy(\.isHexDigit)
  }

  private func holdsValue(base64 run: Bytes) -> Bool {
    (0...3).contains { shift in
      let decoded = Base64.decode(run.slice(from: shift))
      return TextTraits(of: decoded).isDisjoint(with: [.control, .nonASCII])
        ? !plainRanges(in: decoded).isEmpty : !longRanges(in: decoded).isEmpty
    }
  }

  private func hexRanges(in name: Bytes) -> [Range<Int>] {
    name.split { !$0.isHexDigit }.filter { $0.count >= 8 }.map(\.indices).filter { run in
      // A letter of the name before it may be a hex digit too.
      [0, 1].contains { shift in
        let start = run.lowerBound + shift
        let decoded = Hex.decode(name.slice(start..<start + (run.count - shift) / 2 * 2)) ?? Bytes()
        return plainRanges(in: decoded).contains { $0.count >= 4 }
      }
    }
  }

  /// The separators around such a hash are in its own alphabet too, so each is tried as its start.
  private func base64OfHashes(in name: Bytes) -> [Range<Int>] {
    Runs.encoded(in: name).filter { $0.count <= 256 }.flatMap { run in
      run.filter { $0 == run.lowerBound || !name[$0 - 1].isAlphanumeric }
        .flatMap { start in [22, 27, 43].map { start..<start + $0 } }
        .filter { range in
          guard range.upperBound <= run.upperBound,
            name.slice(from: range.upperBound).first?.isAlphanumeric != true
          else { return false }
          return name[range].count(where: \.isUpper) >= 3 && hashes.holds(Base64.decode(name.slice(range)))
        }
    }
  }
}
