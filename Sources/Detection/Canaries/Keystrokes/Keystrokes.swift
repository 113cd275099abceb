import ResidueModel

/// Finds canaries that an app logged one key at a time, such as a PIN in the lines `key 7`, `key 3`, `key 9`…
///
/// A long column of digits contains any short PIN, so a hit counts only where it is unlikely to be chance.
final class Keystrokes: Sendable {
  /// The keystrokes that type a canary. Spaces are left out, because a log does not show them.
  private struct KeySequence {
    let canary: Int
    let keys: Bytes

    /// A cautious estimate of how many different sequences of this length exist.
    var possibilities: Double { keys.reduce(1) { $0 * ($1.isDigit ? 10 : 16) } }

    /// Whether the keys rise or fall in equal steps, as in `1234` or `0000`. Counters and constants print
    /// these.
    var isRegular: Bool {
      func step(from first: UInt8, to second: UInt8) -> UInt8 { (second &- first &+ 10) % 10 }
      return Set(zip(keys, keys.dropFirst()).map(step)).count == 1
    }

    /// Whether the keys could be logged flags or states: at most two distinct characters, as in `7177`, or
    /// only the digits 0 to 3.
    var isLikeFlags: Bool { Set(keys).count <= 2 || keys.allSatisfy { "0123".utf8.contains($0) } }
  }

  private static let shortest: Int = 4
  /// The highest acceptable probability that a column contains a canary by accident. The limit is looser for
  /// a column whose heading mentions typing.
  private static let greatestChance: (anywhere: Double, aboutTyping: Double) = (1e-5, 1e-2)

  private let sequences: [KeySequence]
  private let matcher: LiteralMatcher
  private let symbols: Bytes
  private let firstBytes: Bytes
  /// The indices of the canaries of five keys or more, keyed by all but their last character.
  private let unfinished: [Bytes: [Int]]

  init(_ canaries: [Canary]) {
    sequences = canaries.enumerated().flatMap { index, canary in
      let typed = Set(
        [canary.value.filter { !$0.isWhitespace }, ValueSpelling.digits(of: canary.value)].compactMap(\.self))
      return typed.filter { $0.count >= Self.shortest && canary.isFragment != true }.sorted().map {
        KeySequence(canary: index, keys: Bytes(utf8: $0))
      }
    }
    matcher = LiteralMatcher(sequences.map(\.keys))
    symbols = KeystrokeColumn.table(of: Bytes(Set(sequences.flatMap(\.keys))))
    let long = sequences.filter { $0.keys.count > Self.shortest && !$0.isRegular }
    firstBytes = KeystrokeColumn.table(of: Bytes(Set(long.map { $0.keys[0] })))
    unfinished = Dictionary(grouping: long) { Bytes(utf8: String($0.keys.string.dropLast())) }
      .mapValues { $0.map(\.canary) }
  }

  /// Returns the canaries that were typed into a log, each with the range of its first key.
  ///
  /// A log of a field's growing text usually ends with the whole canary, which the plain search finds. An app
  /// that logs before each change stops at `48291` for the PIN `482913`, so that is found here too.
  func hits(inLinesOf text: Bytes) -> [(canary: Int, range: Range<Int>)] {
    guard !sequences.isEmpty else { return [] }
    var found: [(canary: Int, range: Range<Int>)] = []
    var seen: Set<[Int]> = []
    var grown: Set<Int> = []
    for column in KeystrokeColumn.all(inLinesOf: text, symbols: symbols) {
      found += plausibleHits(in: column)
      for origin in column.origins
      where firstBytes[Int(text[origin.lowerBound])] != 0 && grown.insert(origin.lowerBound).inserted {
        found += (unfinished[KeystrokeColumn.finalText(growingFrom: origin, in: text)] ?? []).map {
          ($0, origin)
        }
      }
    }
    return found.filter { seen.insert([$0.canary, $0.range.lowerBound]).inserted }
      .sorted { ($0.range.lowerBound, $0.canary) < ($1.range.lowerBound, $1.canary) }
  }

  /// Returns the canaries that a list holds one keystroke at a time, as in `[{"key": "4"}, …]` or in the JSON
  /// log `[{"msg": "pressed 4"}, …]`.
  func canaries(inItems items: [Value]) -> [Int] {
    guard !sequences.isEmpty, items.count >= Self.shortest else { return [] }
    // A JSON log has one item for each line, so join the messages and search them as text.
    var lines: [Bytes] = []
    for item in items {
      if let message = (item["msg"] ?? item["message"])?.bytes { lines += [message, "\n"] }
    }
    let logged = lines.isEmpty ? [] : hits(inLinesOf: Bytes(joining: lines))
    return (KeystrokeColumn.all(inItems: items).flatMap(plausibleHits) + logged).map(\.canary)
  }

  private func plausibleHits(in column: KeystrokeColumn) -> [(canary: Int, range: Range<Int>)] {
    guard column.characters.count >= Self.shortest,
      case let hits = matcher.matches(in: Bytes(column.characters)), !hits.isEmpty
    else { return [] }
    let isAboutTyping = column.isAboutTyping
    return Dictionary(grouping: hits, by: \.literal).sorted { $0.key < $1.key }.flatMap { index, hits in
      let sequence = sequences[index]
      let otherKeys = column.characters.count - hits.count * sequence.keys.count
      let isFound =
        // A sequence such as `1234` or `0110` counts only if the column is about typing and contains nothing
        // else.
        if sequence.isRegular || sequence.isLikeFlags && sequence.keys.count < 8 {
          isAboutTyping && otherKeys == 0
        } else {
          otherKeys == 0
            || Double(otherKeys + 1) / sequence.possibilities
              <= (isAboutTyping ? Self.greatestChance.aboutTyping : Self.greatestChance.anywhere)
        }
      return isFound ? hits.map { (sequence.canary, column.origins[$0.range.lowerBound]) } : []
    }
  }
}
