import ResidueEssentials
import ResidueFormats
import ResidueModel

/// A value that a scan found, which must be masked wherever it appears in the report's paths and keys.
package struct FoundValue {
  package enum Kind {
    /// An id or a false alarm. It is masked too, but not where it has other separators or accents.
    case identifier
    /// A secret or personal data, which is also masked with another case or other separators.
    case sensitive
    /// A single word that the user wrote, such as a search term. It is masked only where it is a whole key,
    /// folder name or file name, as in `herpes.json`.
    case word
  }

  let bytes: Bytes
  let kind: Kind

  package init(_ bytes: Bytes, _ kind: Kind) {
    self.bytes = bytes
    self.kind = kind
  }
}

/// Finds a scan's values and canaries in paths and keys, including their encoded, hashed and respelled forms.
struct FoundValues {
  /// A value of at least this many bytes is masked wherever it appears, ignoring case. A shorter value must
  /// have the same case and pass ``isDistinctive(_:in:)``.
  private static let long: Int = 8
  /// Only values of these lengths also have their other spellings masked. See ``ValueSpelling``.
  private static let respelled: ClosedRange<Int> = 4...64

  private var longValues: ValueIndex = .init(shortest: long)
  private var shortValues: ValueIndex = .init(shortest: 3)
  private let hashes: HashedValues
  private let foldedValues: FoldedValues
  private let foldedCanaries: FoldedValues
  /// The values that consist of a single word, in lower case and without accents.
  private let words: Set<Bytes>
  private let canaries: CanarySet

  init(_ all: [FoundValue], canaries: CanarySet) {
    var seen = HashSet()
    let values = all.filter { $0.kind != .word && seen.insert($0.bytes.quickHash()) }.flatMap {
      Self.respelled.contains($0.bytes.count) ? ValueSpelling.all(of: $0.bytes) : [$0.bytes]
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

  /// Returns the ranges of `name` that contain a value literally, as a hash or in base64.
  func valueRanges(in name: Bytes) -> [Range<Int>] {
    plainRanges(in: name) + Runs.encoded(in: name).filter { holdsValue(base64: name.slice($0)) }
  }

  /// Returns the ranges of `name` that contain a value with another case or other separators, in hex, or as a
  /// base64 hash.
  func respelledRanges(in name: Bytes) -> [Range<Int>] {
    foldedRanges(in: name) + foldedCanaries.ranges(in: name) + hexRanges(in: name) + base64OfHashes(in: name)
  }

  func foldedRanges(in name: Bytes) -> [Range<Int>] { foldedValues.ranges(in: name) }

  func canaryRanges(in name: Bytes) -> [Range<Int>] {
    exactCanaryRanges(in: name) + foldedCanaries.ranges(in: name)
  }

  private func exactCanaryRanges(in text: Bytes) -> [Range<Int>] {
    canaries.hits(inText: text, hasDigits: true, allowingShort: true).map(\.range)
  }

  /// Returns the path components and file stems that equal a found word, such as `herpes` in `herpes.json`.
  func wordRanges(in name: Bytes) -> [Range<Int>] {
    guard !words.isEmpty else { return [] }
    return name.split(separator: UInt8(ascii: "/")).flatMap { segment in
      [segment.indices, segment.prefix { !$0.is(".") }.indices]
    }.filter { words.contains(FoldedValues.folded(name.slice($0))) }
  }

  private func plainRanges(in text: Bytes) -> [Range<Int>] {
    shortValues.ranges(in: text).filter { Self.isDistinctive($0, in: text) } + longRanges(in: text)
      + hashes.ranges(in: text) + exactCanaryRanges(in: text)
  }

  private func longRanges(in text: Bytes) -> [Range<Int>] {
    longValues.isEmpty ? [] : longValues.ranges(in: text.lowered)
  }

  /// Returns whether a short value at `range` is unlikely to be a coincidence. The PIN 4821 is masked in
  /// `user4821`, but not inside a longer number or a hash.
  private static func isDistinctive(_ range: Range<Int>, in text: Bytes) -> Bool {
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
      // The hex may have an extra letter in front, such as the `e` of `file4a616e65`, so both alignments are
      // tried.
      [0, 1].contains { shift in
        let start = run.lowerBound + shift
        let decoded = Hex.decode(name.slice(start..<start + (run.count - shift) / 2 * 2)) ?? Bytes()
        return plainRanges(in: decoded).contains { $0.count >= 4 }
      }
    }
  }

  /// Returns the ranges of `name` that are the base64 of a value's MD5, SHA-1 or SHA-256 hash. A hash may
  /// start after any separator, as in `avatar_<hash>`, because `-` and `_` are base64 characters and do not
  /// end a run.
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
